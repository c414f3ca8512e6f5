from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.text import Truncator

from closer_cms.core.canonical import JsonObject
from closer_cms.core.findings import Finding, Place
from closer_cms.library.contents import Contents
from closer_cms.library.models import Item
from closer_cms.site.forms import ActionForm, SchemaField, TextField, with_stored
from closer_cms.workspace.admin.items import ItemForm
from questionnaires.cuddler.rules import editor_schemas
from questionnaires.cuddler.rules.answers import EXPECTED
from questionnaires.cuddler.rules.editor import from_editor, texts, to_editor, without_empty
from questionnaires.cuddler.rules.routing import FINISH
from questionnaires.cuddler.rules.schema import SCHEMA_URL
from questionnaires.cuddler.rules.vocabulary import ANSWER_TYPES, SELECTS, operators_for

FROM_THE_TITLE = "Left empty, it is made from the title."


def label_of(question: Item) -> str:
    return f"{Truncator(question.label).chars(60)} ({question.key})"


def choices_of(questions: Iterable[Item]) -> dict[str, str]:
    return {question.key: label_of(question) for question in questions if question.key}


class Choice(forms.CharField):
    """A select that leaves it to the rules to say what is wrong with a value."""

    widget = forms.Select

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, strip=False, **kwargs)


def offer(field: forms.BoundField, choices: dict[str, str], blank: str = "") -> None:
    value = field.value()
    nothing = [("", blank or "Choose…")] if blank or not value else []
    field.field.widget.choices = with_stored([*nothing, *choices.items()], value)


class HeaderForm(ItemForm):
    title = TextField()
    questionnaireId = TextField(
        label="Id", help_text=f"The id of its step in the workflow, such as plan-a-date. {FROM_THE_TITLE}"
    )
    summary = TextField(label="Summary (optional)", rows=2)
    entryQuestionId = Choice(label="First question")
    instructions = TextField(
        label="Instructions (optional)", rows=10, help_text="Notes for whoever runs the step, in Markdown."
    )

    class Media:
        js = [forms.Script("cuddler/header.js", type="module")]

    def __init__(self, *args: Any, questions: list[Item], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.item:
            self.initial.update(texts(self.item.content, *self.fields.keys() - {"stamp"}))
            self.fields["questionnaireId"].help_text = "The id of its step in the workflow."
            self.fields["questionnaireId"].widget.attrs["readonly"] = self.item.has_shipped
        if questions:
            offer(self["entryQuestionId"], choices_of(questions))
        else:
            del self.fields["entryQuestionId"]

    def content(self) -> JsonObject:
        typed = texts(
            self.cleaned_data, "questionnaireId", "title", "summary", "instructions", "entryQuestionId"
        )
        # Markdown is the only format. New instructions say so; a file that left it unsaid stays as it is.
        stored = self.item.content if self.item else {}
        says_format = "format" in stored or (typed["instructions"] and "instructions" not in stored)
        format = {"format": "markdown"} if says_format else {}
        return {
            "$schema": SCHEMA_URL,
            **format,
            **without_empty(typed, "summary", "instructions", "entryQuestionId"),
        }


class QuestionForm(ItemForm):
    title = TextField()
    summary = TextField(label="Summary (optional)", rows=1)
    answerType = Choice(label="Answer type", initial="short-text")
    questionId = TextField(label="Id", help_text="Routes follow when you change it.")
    outputKey = TextField(label="Output key", help_text="The name that the answer is stored under.")
    options = SchemaField(
        {}, help_text="An empty stored value takes the label. Rules follow when you change one."
    )
    rules = SchemaField({}, label="Rules", help_text="They are tried from the top. The first that fits wins.")
    default = Choice(label="If no rule fits, go to")
    conversation = SchemaField(
        {}, label="Conversations", help_text="How the question is asked, and typical replies."
    )
    guidance = SchemaField(
        editor_schemas.guidance_schema(),
        label="AI guidance",
        help_text="How to get the answer out of a conversation.",
    )

    answer_types = {
        name: {"operators": operators_for(name), "expected": EXPECTED[name], "isSelect": name in SELECTS}
        for name in ANSWER_TYPES
    }
    """For static/cuddler/question.js."""

    class Media:
        js = [forms.Script("cuddler/question.js", type="module")]

    def __init__(self, *args: Any, contents: Contents, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(to_editor(self.item.content if self.item else {"answerType": "short-text"}))
        self.targets = {FINISH: "Finish", **choices_of(contents.live)}
        self.fields["questionId"].widget.attrs["readonly"] = bool(self.item and self.item.has_shipped)
        offer(self["answerType"], ANSWER_TYPES)
        offer(self["default"], self.targets)
        self._draw("options", editor_schemas.options_schema(self._rows("options")))
        self._draw("rules", editor_schemas.rules_schema(self._rows("rules"), self.targets))
        self._draw("conversation", editor_schemas.conversation_schema(self._rows("conversation")))

    def _rows(self, name: str) -> Any:
        return self.fields[name].bound_data(self[name].data, None) if self.is_bound else self.initial[name]

    def _draw(self, name: str, schema: JsonObject) -> None:
        self.fields[name].widget.schema = schema

    def content(self) -> JsonObject:
        return from_editor(self.cleaned_data)

    def locate(self, finding: Finding) -> tuple[str, Place] | None:
        match finding.place:
            case ("routing", "rules", row, "target", *_):
                return "rules", (row, "target")
            case ("routing", "rules", row, "condition", "operator"):
                return "rules", (row, "operator")
            case ("routing", "rules", row, *_):
                return "rules", (row, "options" if self.cleaned_data["answerType"] in SELECTS else "value")
            case ("routing", "default", *_):
                return "default", ()
            case ("for-ai", *inside):
                return "guidance", tuple(inside)
        return super().locate(finding)


class NewQuestionForm(QuestionForm):
    after = forms.TypedChoiceField(label="Ask it", coerce=int, empty_value=None, required=False)

    def __init__(self, *args: Any, contents: Contents, **kwargs: Any) -> None:
        super().__init__(*args, contents=contents, **kwargs)
        for name in ("questionId", "outputKey", "conversation", "guidance"):
            self.fields[name].help_text = FROM_THE_TITLE
        offer(self["default"], self.targets, blank="Where the question before it led")
        self.places = {item.pk: item for item in [contents.header, *contents.live]}
        self.initial.setdefault("after", list(self.places)[-1])
        self.fields["after"].choices = [  # type: ignore[attr-defined]
            (contents.header.pk, "First"),
            *((question.pk, f"After: {label_of(question)}") for question in contents.live),
            ("", "On a branch: I will add the rule that leads to it"),
        ]


class DeleteForm(ActionForm):
    stamp = forms.CharField(widget=forms.HiddenInput, required=False)
    send_to = Choice(label="Send them instead to")

    def __init__(self, *args: Any, targets: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if targets:
            offer(self["send_to"], targets)
        else:
            del self.fields["send_to"]
