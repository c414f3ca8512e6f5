"""The form for one question. Whatever the editor leaves untouched is stored exactly as it was."""

from typing import Any

from django import forms

from closer_cms.core.canonical import JsonObject
from closer_cms.core.diff import in_words
from closer_cms.core.findings import Finding, Place, errors
from closer_cms.core.values import as_text
from closer_cms.site.forms import SchemaField, TextField, with_stored
from closer_cms.workspace.admin.items import ItemForm
from packs.admin import editor_parts
from packs.rules import book, questions
from packs.rules.plan import Plan
from packs.rules.question_checks import check_question

NUMERIC_DEPTHS = "12345"
NOT_SET = [("", "Not set")]


class QuestionForm(ItemForm):
    type = forms.ChoiceField(widget=forms.RadioSelect, required=False)
    text = TextField(label="Question", rows=2)
    options = SchemaField(editor_parts.OPTIONS, help_text="Four to six. An empty id is made from the text.")
    scale = SchemaField(editor_parts.SCALE)
    answer = SchemaField(editor_parts.ANSWER)
    drop_unused = forms.BooleanField(required=False)
    day = forms.ChoiceField(label="Weekday", required=False)
    access = forms.ChoiceField(required=False)
    depth = forms.ChoiceField(required=False)
    tags = TextField(help_text="Separated by commas.")
    sex = TextField()
    id = TextField(help_text="Left empty, it is proposed.")

    def __init__(self, *args: Any, plan: Plan, start: JsonObject, **kwargs: Any) -> None:
        """`start` is the stored content, or what a new question begins with."""
        super().__init__(*args, **kwargs)
        self.start = start
        self.has_days = plan.daily or plan.enforces("review_policy")
        faults = errors(check_question(start, plan, on_bench=True))
        self.faulty = {finding.place[0] for finding in faults}
        self.unused = [p for p in questions.PARTS if p in start and p != self._part_of(start)]

        self.initial |= {name: self._shown(name) for name in ("type", "text", "access", "depth", "sex", "id")}
        self.initial |= {part: editor_parts.to_editor(part, start.get(part)) for part in questions.PARTS}
        self.initial |= {"day": questions.day_of(start), "tags": ", ".join(self._other_tags())}

        accesses = questions.ACCESSES if plan.access == "mixed" else [plan.access]
        depths = [*questions.DEPTHS, *(NUMERIC_DEPTHS if plan.numeric_depth else "")]
        self._offer("type", [(kind, questions.TYPES[kind]) for kind in plan.allowed_types])
        self._offer("access", NOT_SET + [(access, access.title()) for access in accesses])
        self._offer("depth", NOT_SET + [(depth, depth.title()) for depth in depths])
        self._offer("day", NOT_SET + [(day, day.title()) for day in questions.DAY_TAGS])
        self.fields["drop_unused"].label = f"Remove the unused {' and '.join(self.unused)}"
        self.fields["id"].disabled = bool(self.item and self.item.has_shipped)

    def content(self) -> JsonObject:
        typed, content = self.cleaned_data, dict(self.start)
        for name in ("id", "text", "sex", "type", "access", "depth"):
            is_mended_by_saving = name in self.faulty and isinstance(self.fields[name], TextField)
            if typed[name] != self.initial[name] or is_mended_by_saving:
                content[name] = (
                    int(typed[name]) if name == "depth" and typed[name].isdecimal() else typed[name]
                )
                if not typed[name]:
                    del content[name]
        if (
            typed["tags"] != self.initial["tags"]
            or self._day() != self.initial["day"]
            or "tags" in self.faulty
        ):
            content["tags"] = questions.split_tags(typed["tags"])
            content = questions.on_day(content, self._day()) if self.has_days else content
        return self._with_parts(content)

    def locate(self, finding: Finding) -> tuple[str, Place] | None:
        if finding.rule == book.WEEKDAY_TAG.id:
            return "day", ()
        match finding.place:
            case ("options", int(index), *inside):
                rows = editor_parts.filled_rows(self.cleaned_data["options"])
                return (
                    ("options", (rows[index], *inside)) if inside and index < len(rows) else ("options", ())
                )
        return super().locate(finding)

    def _with_parts(self, content: JsonObject) -> JsonObject:
        """The part that the type needs, as typed. The part of a type that was left goes."""
        needed = self._part_of(content)
        dropped = {self._part_of(self.start), *(self.unused if self.cleaned_data["drop_unused"] else ())}
        content = {key: value for key, value in content.items() if key == needed or key not in dropped}
        if needed:
            typed = self.cleaned_data[needed]
            if typed != self.initial[needed] or needed in self.faulty or needed != self._part_of(self.start):
                content[needed] = editor_parts.from_editor(needed, typed, self.start.get(needed))
            content.setdefault(needed, editor_parts.from_editor(needed, typed, None))
        return content

    @staticmethod
    def _part_of(question: JsonObject) -> str | None:
        return questions.TYPE_PART.get(as_text(question.get("type")))

    def _day(self) -> str:
        return self.cleaned_data["day"] if self.has_days else self.initial["day"]

    def _shown(self, name: str) -> str:
        return "" if self.start.get(name) is None else in_words(self.start[name])

    def _other_tags(self) -> list[str]:
        tags = self.start.get("tags") or []
        shown = {"tags": [in_words(tag) for tag in (tags if isinstance(tags, list) else [tags])]}
        return questions.on_day(shown, "")["tags"] if self.has_days else shown["tags"]

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = with_stored(choices, self.initial[name])
