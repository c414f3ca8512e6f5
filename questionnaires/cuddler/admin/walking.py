"""Trying a questionnaire out. A walk lives in its page's address, so that it can be shared."""

from functools import cached_property
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from closer_cms.core.canonical import Json, compact, to_bytes
from closer_cms.core.diff import in_words
from closer_cms.core.reading import parse_json
from closer_cms.core.refusals import Refused
from closer_cms.core.values import as_list
from closer_cms.library.pages import DocumentMixin
from closer_cms.site.forms import ActionForm
from closer_cms.site.pages import Page, download
from questionnaires.cuddler.format import FORMAT
from questionnaires.cuddler.rules.answers import EXPECTED, members, number_from
from questionnaires.cuddler.rules.examples import Examples, example_paths
from questionnaires.cuddler.rules.routing import Question, Questionnaire
from questionnaires.cuddler.rules.vocabulary import NUMERIC, SELECTS
from questionnaires.cuddler.rules.walk import Walk
from questionnaires.cuddler.stored import questionnaire_of

EXAMPLES_PER_PAGE = 20


class AnswerForm(ActionForm):
    """The input for one question. Options go by their numbers, since a browser rewrites line breaks."""

    def __init__(self, *args: Any, question: Question, earlier: Json = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.question = question
        self.values = {str(number): value for number, value in enumerate(question.options)}
        field = self.fields["answer"] = self._field()
        field.label = question.title
        if question.answer_type in SELECTS:
            field.initial = [number for number, value in self.values.items() if value in members(earlier)]
        else:
            field.initial = earlier
            field.help_text = f"Give {EXPECTED.get(question.answer_type, 'nothing')}, or leave it empty."
            field.widget.attrs["autofocus"] = True

    def _field(self) -> forms.Field:
        choices = [(number, self.question.options[value]) for number, value in self.values.items()]
        widget: forms.Widget
        match self.question.answer_type:
            case "select-one":
                choices.append(("", "No answer"))
                return forms.ChoiceField(choices=choices, widget=forms.RadioSelect, required=False)
            case "select-many":
                return forms.MultipleChoiceField(
                    choices=choices, widget=forms.CheckboxSelectMultiple, required=False
                )
            case "number":
                widget = forms.NumberInput({"step": "any"})
            case "percentage":
                widget = forms.NumberInput({"step": "any", "min": 0, "max": 100})
            case "date":
                widget = forms.DateInput({"type": "date"})
            case "long-text":
                widget = forms.Textarea({"rows": 4})
            case _:
                widget = forms.TextInput()
        return forms.CharField(widget=widget, strip=False, required=False)

    def clean_answer(self) -> Json:
        given = self.cleaned_data["answer"]
        if not given:
            return None
        if self.question.answer_type in SELECTS:
            return [self.values[n] for n in given] if isinstance(given, list) else self.values[given]
        return number_from(given) if self.question.answer_type in NUMERIC else given.replace("\r\n", "\n")


class QuestionnaireMixin(DocumentMixin):
    format = FORMAT

    @cached_property
    def questionnaire(self) -> Questionnaire:
        return questionnaire_of(self.contents)

    @cached_property
    def examples(self) -> Examples:
        return example_paths(self.questionnaire)


class WalkPage(QuestionnaireMixin, Page):
    """Replays `?so_far=` or `?example=`, and then takes the `next` answer or goes `back` to a step."""

    template_name = "cuddler/walk.html"

    def get_title(self) -> str:
        return "Walk-through"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        query, walk = self.request.GET, Walk(self.questionnaire)
        notice, earlier, form = "", None, None
        try:
            answers = self._answers_so_far()
            if (step := number_from(query.get("back", ""))) in range(len(answers)):
                answers, earlier = answers[: int(step)], answers[int(step)]
            for answer in answers:
                walk.answer(answer)
        except Refused as refusal:
            notice = f"The walk stops here; perhaps the questionnaire has changed. {refusal.message}"
        if "next" in query and not notice:
            form = self._take_answer(walk)
        if walk.question and not form:
            form = AnswerForm(question=walk.question, earlier=earlier)
        return super().get_context_data(
            walk=walk,
            answer_form=form,
            notice=notice,
            so_far=compact([step.answer for step in walk.steps]),
            outputs=[(key, in_words(answer)) for key, answer in walk.outputs.items()],
            item=walk.question and self.contents.live[walk.question.index],
            **kwargs,
        )

    def _answers_so_far(self) -> list[Json]:
        if "example" not in self.request.GET:
            return as_list(parse_json(self.request.GET.get("so_far", "[]")))
        numbered = {str(number): walk for number, walk in enumerate(self.examples.walks, start=1)}
        if example := numbered.get(self.request.GET["example"]):
            return [step.answer for step in example.steps]
        raise Refused("That example is gone. Choose one from the example paths again.")

    def _take_answer(self, walk: Walk) -> AnswerForm | None:
        """The form comes back only if its answer was refused."""
        if not walk.question:
            return None
        form = AnswerForm(self.request.GET, question=walk.question)
        if form.is_valid():
            try:
                walk.answer(form.cleaned_data["answer"])
            except Refused as refusal:
                form.add_error("answer", refusal.message)
        return form if form.errors else None


class ExamplesPage(QuestionnaireMixin, Page):
    template_name = "cuddler/examples.html"

    def get_title(self) -> str:
        return "Example paths"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        numbered = list(enumerate(self.examples.walks, start=1))
        page = Paginator(numbered, EXAMPLES_PER_PAGE).get_page(self.request.GET.get("page"))
        return super().get_context_data(examples=self.examples, page=page, **kwargs)


class DownloadExamples(QuestionnaireMixin):
    def get(self, request: HttpRequest, pk: int) -> HttpResponse:
        examples = {"questionnaireId": self.document.key, **self.examples.as_json()}
        return download(f"{self.document.key}.examples.json", to_bytes(examples), "application/json")
