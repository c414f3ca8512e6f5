"""Lets tables follow when a name, an option or a level that they use is renamed."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.likeness import match_answers
from closer_cms.core.values import as_object
from questionnaires.decisions.rules.content import content_text
from questionnaires.decisions.rules.questions import criteria_of
from questionnaires.decisions.rules.ranges import Unfit, split_range
from questionnaires.decisions.rules.variables import Variable


def renamed_options(old: Variable, new: Variable) -> dict[str, str]:
    """For a caller that does not say: the options that keep their description, or are lightly reworded."""
    if old.type != new.type or old.type not in ("choice", "score"):
        return {}
    gone, come = (
        [str(name) for name in a.options if name not in b.options] for a, b in [(old, new), (new, old)]
    )
    was, now = _by_description(old, gone), _by_description(new, come)
    renamed = {was[text]: now[text] for text in was.keys() & now.keys()}
    gone, come = (
        [name for name in gone if name not in renamed],
        [n for n in come if n not in renamed.values()],
    )
    pairs = zip(match_answers(gone, come), come, strict=True)
    return renamed | {gone[origin]: name for origin, name in pairs if origin is not None}


def _by_description(variable: Variable, names: list[str]) -> dict[str, str]:
    """Only descriptions that tell one option from the others."""
    described = as_object(criteria_of(variable.declaration))
    texts = {name: content_text(described[name]) for name in names if described.get(name)}
    uses = Counter(texts.values())
    return {text: name for name, text in texts.items() if uses[text] == 1}


@dataclass(frozen=True)
class Renaming:
    old_name: str
    new_name: str
    options: Mapping[str, str]
    quantities: Collection[str]
    """The numbers and dates, under their old names. Only their conditions can name something."""

    def applied_to(self, decision: str, table: Json) -> Json:
        """The table of `decision`, given by its old name. Misshapen parts pass through."""
        if not isinstance(table, dict):
            return table
        table = self._with_outcome(decision, table, "otherwise")
        if isinstance(table.get("rows"), list):
            table = table | {"rows": [self._row(decision, row) for row in table["rows"]]}
        return table

    def _row(self, decision: str, row: Json) -> Json:
        if not isinstance(row, dict):
            return row
        if isinstance(when := row.get("when"), dict):
            row = row | {"when": {self._name(name): self._test(name, test) for name, test in when.items()}}
        return self._with_outcome(decision, row, "then")

    def _with_outcome(self, decision: str, holder: JsonObject, key: str) -> JsonObject:
        outcome = holder.get(key)
        if isinstance(outcome, dict) and outcome.get("input") == self.old_name:
            return holder | {key: outcome | {"input": self.new_name}}
        return holder | {key: self._option(outcome)} if decision == self.old_name and outcome else holder

    def _test(self, tested: str, test: Json) -> Json:
        if tested in self.quantities and isinstance(test, str):
            with suppress(Unfit):
                split = split_range(test)
                if self.old_name in (split.bounds if split else [test.strip()]):
                    return test.replace(self.old_name, self.new_name)
        elif tested == self.old_name:
            return list(map(self._option, test)) if isinstance(test, list) else self._option(test)
        return test

    def _name(self, name: str) -> str:
        return self.new_name if name == self.old_name else name

    def _option(self, value: Json) -> Json:
        return self.options.get(content_text(value), value)
