"""A question as the editor's rows, and back. A valid question comes back exactly as it went in.

A rule's row names an option by a reference, not by its value, so that it follows when the value is retyped:
"=cat" is the option whose value was `cat` when the form opened, and "+cat" one that was added since.
static/cuddler/question.js offers the references as the options change.
"""

from collections.abc import Iterator, Mapping

from closer_cms.core.canonical import Json, JsonObject, compact
from closer_cms.core.values import as_list, as_object, as_text
from questionnaires.cuddler.rules.answers import Condition, has_type, members, number_from
from questionnaires.cuddler.rules.routing import NEW, Question, Route, target_json
from questionnaires.cuddler.rules.vocabulary import NUMERIC, SELECTS, TEXTS, VALUELESS
from questionnaires.renaming import complete

OPTION_KEYS = ("value", "label", "description")
MESSAGE_KEYS = ("role", "content")
GUIDANCE_KEYS = ("instruction", "input", "output")


def to_editor(content: JsonObject) -> JsonObject:
    question = Question(content)
    return {
        **texts(content, "questionId", "title", "summary", "answerType", "outputKey"),
        "options": [row | {"was": row["value"]} for row in _rows(content.get("options"), *OPTION_KEYS)],
        "rules": [_rule_row(rule) for rule in question.rules],
        "default": question.routes[-1].target,
        "conversation": _conversation(content.get("conversation")),
        "guidance": _rows(content.get("for-ai"), *GUIDANCE_KEYS),
    }


def from_editor(fields: JsonObject) -> JsonObject:
    answer_type = fields["answerType"]
    content = without_empty(
        texts(fields, "questionId", "title", "summary", "answerType", "outputKey"), "summary"
    )
    options, kept = option_rows(fields), origins(fields)
    values = {f"={was}": value for was, value in complete(kept, kept.values()).items()}
    labels = {row["value"]: row["label"] for row in options}
    if options or answer_type in SELECTS:
        content["options"] = [without_empty(texts(row, *OPTION_KEYS), "description") for row in options]
    rules = [
        {
            "condition": dict(_condition(row, answer_type, values, labels)),
            "target": _target(row.get("target"), row.get("asks")),
        }
        for row in map(as_object, as_list(fields["rules"]))
    ]
    return content | {
        "conversation": _conversation(fields["conversation"]),
        "routing": without_empty(
            {"default": _target(fields["default"], fields.get("default_asks")), "rules": rules}, "rules"
        ),
        "for-ai": _rows(fields["guidance"], *GUIDANCE_KEYS),
    }


def option_rows(fields: JsonObject) -> list[dict[str, str]]:
    rows = _rows(fields["options"], *OPTION_KEYS, "was")
    return [row | {"value": row["value"] or row["label"]} for row in rows]


def origins(fields: JsonObject) -> dict[str, str]:
    """The present value of each option that was there when the form opened, and still is."""
    return {row["was"]: row["value"] for row in reversed(option_rows(fields)) if row["was"]}


def _target(target: Json, new_title: Json) -> Json:
    return target_json(NEW + as_text(new_title) if target == NEW else as_text(target))


def texts(content: Json, *keys: str) -> dict[str, str]:
    return {key: _typed(as_object(content).get(key)) for key in keys}


def without_empty(content: JsonObject, *optional: str) -> JsonObject:
    return {key: value for key, value in content.items() if value or key not in optional}


def _typed(value: Json) -> str:
    """What an input shows for a value, even one of the wrong type."""
    return "" if value is None else value if isinstance(value, str) else compact(value)


def _rows(rows: Json, *keys: str) -> list[dict[str, str]]:
    return [texts(row, *keys) for row in as_list(rows)]


def _conversation(records: Json) -> list[JsonObject]:
    return [
        {"messages": _rows(as_object(record).get("messages"), *MESSAGE_KEYS)} for record in as_list(records)
    ]


def _rule_row(rule: Route) -> JsonObject:
    value = rule.condition.value
    names_options = rule.source.answer_type in SELECTS and value is not None
    return {
        "operator": rule.condition.operator,
        "value": "" if names_options else _typed(value),
        "options": [f"={_typed(member)}" for member in members(value)] if names_options else [],
        "target": rule.target,
        # A save must not turn "cat" into ["cat"], nor take a rule on "" for one that lacks its value.
        "bare": "yes" if names_options and not isinstance(value, list) else "empty" if value == "" else "",
    }


def _condition(
    row: JsonObject, answer_type: str, values: Mapping[str, str], labels: Mapping[str, str]
) -> Iterator[tuple[str, Json]]:
    """After a change of type, a value is carried over where it fits. Otherwise the rules ask for one."""
    operator, text = as_text(row.get("operator")), as_text(row.get("value"))
    yield "operator", operator
    if operator in VALUELESS:
        return
    references = filter(None, map(as_text, as_list(row.get("options"))))
    chosen = [values.get(reference, reference[1:]) for reference in references]
    if answer_type in SELECTS:
        typed = text.strip().casefold()
        named = [value for value, label in labels.items() if typed in (value.casefold(), label.casefold())]
        chosen = chosen or (named if typed and len(named) == 1 else [])
        is_bare = row.get("bare") == "yes" or Condition(answer_type, operator).value_type == "select-one"
        if chosen:
            yield "value", chosen[0] if is_bare and len(chosen) == 1 else chosen
    elif text or (answer_type in TEXTS and row.get("bare") == "empty"):
        yield "value", _as_value(text, answer_type)
    elif len(chosen) == 1:
        carried = (_as_value(words, answer_type) for words in (chosen[0], labels.get(chosen[0], chosen[0])))
        if fitting := [value for value in carried if has_type(value, answer_type)]:
            yield "value", fitting[0]


def _as_value(text: str, answer_type: str) -> Json:
    return number_from(text) if answer_type in NUMERIC else text
