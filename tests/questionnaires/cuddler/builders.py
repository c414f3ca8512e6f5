"""Small questionnaires for tests to start from."""

import json
from pathlib import Path

from questionnaires.cuddler.rules.routing import FINISH, target_json
from questionnaires.cuddler.rules.schema import SCHEMA_URL, in_order

ROOT = Path(__file__).parents[3]
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "questionnaires/cuddler/samples/plan-a-date.process.json"


def sample():
    return json.loads(SAMPLE.read_bytes())


def rule(operator, value=None, to=FINISH):
    condition = {"operator": operator} if value is None else {"operator": operator, "value": value}
    return {"condition": condition, "target": target_json(to)}


def question(id, answer_type="short-text", *rules, to=FINISH, options=(), **fields):
    return {
        "questionId": id,
        "title": f"What about {id}?",
        "answerType": answer_type,
        "outputKey": id,
        **({"options": [{"value": value, "label": value.title()} for value in options]} if options else {}),
        "conversation": [{"messages": [{"role": "assistant", "content": f"What about {id}?"}]}],
        "routing": {"default": target_json(to), **({"rules": list(rules)} if rules else {})},
        "for-ai": [{"instruction": "Read the reply.", "input": "", "output": "The answer."}],
        **fields,
    }


def questionnaire(*questions, **fields):
    header = {"$schema": SCHEMA_URL, "questionnaireId": "survey", "title": "Survey"}
    entry = questions[0]["questionId"]
    return in_order({**header, "entryQuestionId": entry, "questions": list(questions), **fields})


def chain(length):
    """Each question leads to the next, and has a rule that skips one."""
    ids = [f"q{number}" for number in range(length)] + [FINISH, FINISH]
    return questionnaire(
        *(
            question(ids[n], "number", rule("greater-than", 5, ids[n + 2]), to=ids[n + 1])
            for n in range(length)
        )
    )


def every_operator():
    """All operators, and the values and texts that a careless editor would change."""
    return questionnaire(
        question(
            "amount",
            "number",
            rule("equals", 5, "word"),
            rule("equals", 5.0, "pets"),
            rule("greater-than", 1e30, "day"),
            rule("greater-than-or-equal", 12345678901234567890, "share"),
            rule("less-than", -0.5),
            rule("less-than-or-equal", 0),
            to="word",
            title="Two\nlines ",
            summary=" Windows\r\nline ends\n",
        ),
        question(
            "word", "short-text", rule("equals", "5"), rule("equals", ""), rule("equals", "a\nb"), to="pets"
        ),
        question(
            "pets",
            "select-many",
            rule("includes-all", ["dog", "cat", "dog"]),
            rule("equals", "cat"),
            rule("includes-any", "two\nlines"),
            rule("not-equals", ["dog"], "pet"),
            to="day",
            options=["cat", "dog", "two\nlines"],
        ),
        question("pet", "select-one", rule("equals", "5"), rule("includes-any", ["=a"]), options=["5", "=a"]),
        question("day", "date", rule("less-than", "2030-01-01"), rule("is-empty", to="share"), to="story"),
        question("share", "percentage", rule("greater-than", 99.5), rule("is-not-empty", to="story")),
        question("story", "long-text", rule("always"), options=["unused"]),
        instructions="# Notes\n\n<b>Two</b>  \nlines\r\n",
    )
