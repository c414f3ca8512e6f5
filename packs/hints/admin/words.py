from dataclasses import asdict
from typing import Any

from django import forms
from django.urls import reverse

from closer_cms.accounts.roles import Role
from closer_cms.core.refusals import Refused, Stale
from closer_cms.site.forms import ActionForm, TextField
from closer_cms.site.pages import FormPage
from packs.hints.actions.set_words import set_words, stamp_of
from packs.hints.admin.trail import trail_to_packs
from packs.hints.models import current_words
from packs.rules.hints import DEFAULT_WORDS


def phrases(label: str, help_text: str) -> TextField:
    return TextField(rows=10, label=label, help_text=help_text)


class WordsForm(ActionForm):
    stamp = forms.CharField(widget=forms.HiddenInput, required=False)
    chores = phrases("Chores", "Flagged in the options of a daily question.")
    not_chores = phrases("Not a chore after all", "These excuse an option, as in “Laundry basket race”.")
    one_answer = phrases("Asks for one answer", "Flagged in the text of a multiple choice.")
    many_answers = phrases("Allows several answers", "These excuse that text, as in “Pick all that fit”.")
    therapy = phrases("Worksheet phrases", "Flagged in any text or option.")
    shaming = phrases("Shaming words", "Flagged in the low label of a scale.")


class WordsPage(FormPage):
    role = Role.LEAD
    form_class = WordsForm
    template_name = "hints/words.html"
    lede = (
        "Hints look for these phrases as whole words, whatever their case. "
        "Write one to a line. An empty list finds nothing."
    )

    def get_title(self) -> str:
        return "Word lists"

    def get_trail(self) -> list[tuple[str, str]]:
        return trail_to_packs()

    def get_initial(self) -> dict[str, Any]:
        words = current_words()
        shown = DEFAULT_WORDS if "built-in" in self.request.GET else words
        return {name: "\n".join(lines) for name, lines in asdict(shown).items()} | {"stamp": stamp_of(words)}

    def act(self, form: WordsForm) -> str:
        lists = {name: form.cleaned_data[name].splitlines() for name in asdict(DEFAULT_WORDS)}
        set_words(self.actor, lists, form.cleaned_data["stamp"])
        self.succeed("Saved the word lists. Hints use them from now on.")
        return reverse("hints:words")

    def refused(self, form: WordsForm, refusal: Refused) -> None:
        super().refused(form, refusal)
        if isinstance(refusal, Stale):
            form.data = {**self.request.POST.dict(), "stamp": stamp_of(current_words())}
