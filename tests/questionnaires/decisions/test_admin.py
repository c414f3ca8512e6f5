import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from closer_cms.core.canonical import compact
from closer_cms.review.actions.submit import submit
from questionnaires.decisions.rules.editor import to_editor
from questionnaires.decisions.rules.rules_file import rules_file
from tests.questionnaires.decisions.sets import REQUEST, decide, import_set, question, sample, table
from tests.support import exported, import_json, item_of

MARKUP = "<img src=x>"


def url(name, *objects):
    return reverse(f"decisions:{name}", args=[each.pk for each in objects])


def query(**changes):
    typed = {
        f"input-{name.replace(' ', '.')}": value if isinstance(value, str) else compact(value)
        for name, value in REQUEST.items()
    }
    return typed | {f"input-{name.replace('_', '-')}": value for name, value in changes.items()}


def test_trying_shows_each_distribution_and_the_rows_that_fired(client_of, reviewer, refunds):
    typed = query(mood=["calm", "annoyed", "furious"], mood_chance=["", "20%", ""])

    page = client_of(reviewer).get(url("try", refunds), typed)

    spread = {"mood": {"calm": 0.4, "annoyed": 0.2, "furious": 0.4}}
    assert json.loads(page.context["response"]) == {"answers": decide(*sample(), REQUEST | spread)}
    assert [bar[:2] for bar in page.context["answers"][2].bars] == [
        ("routine", "40%"),
        ("soon", "20%"),
        ("today", "40%"),
    ]
    assert page.text.count('class="fired"') == 10


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"amount": ""}, "Give this input a value."),
        ({"amount": "9,99"}, "“9,99” is not a number"),
        ({"amount_chance": "most"}, "“most” is not a number"),
        ({"amount": ["1", "2"], "amount_chance": ["60", "60"]}, "add up to 120.00%"),
    ],
)
def test_an_input_that_does_not_fit_is_marked(client_of, editor, refunds, changes, reason):
    page = client_of(editor).get(url("try", refunds), query(**changes))

    assert reason in page.context["form"].errors["amount"][0]
    assert "answers" not in page.context


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (lambda text: text, "The response fits the set."),
        (lambda text: text.replace("9.99", "99"), "99 is outside the range of “refund”"),
        (lambda text: text[:-1], "This is not JSON"),
        (lambda text: "[]", "There is no “answers” object."),
    ],
)
def test_a_pasted_response_gets_a_verdict(client_of, reviewer, refunds, change, verdict):
    pasted = change(json.dumps({"answers": decide(*sample(), REQUEST)}))

    assert verdict in client_of(reviewer).post(url("response", refunds), {"response": pasted}).text


def test_a_refused_definition_is_marked_at_its_field(client_of, editor, refunds):
    refund = item_of(refunds, "refund")
    typed = to_editor(refund.content["definition"]) | {"range": "up to 80"}

    page = client_of(editor).post(
        url("item", refund), {"id": "refund", "definition": json.dumps(typed), "stamp": refund.stamp}
    )

    assert list(page.context["form"].fields["definition"].widget.error_map) == ["range"]
    assert item_of(refunds, "refund").content == refund.content


@pytest.mark.parametrize(
    "typed", ["", "5", "[[]]", '{"type": [], "options": 1}', '[{"when": {"mood": {}}, "then": 1}, 2]', "{"]
)
def test_a_garbled_post_is_no_crash(client_of, editor, refunds, typed):
    desk, client = item_of(refunds, "desk"), client_of(editor)

    client.post(url("item", desk), {"id": "desk", "definition": typed, "stamp": desk.stamp})
    client.post(url("table", desk), {"grid": typed, "stamp": desk.stamp})

    assert item_of(refunds, "desk").content == desk.content


def test_the_header_wraps_and_unwraps_the_file(client_of, editor):
    document, client = import_json(editor, {"q": question("noul")}, "a.json"), client_of(editor)

    def saved(**fields):
        header = document.items.first()
        client.post(url("item", header), {"id": "a", "stamp": header.stamp, **fields})
        return json.loads(exported(document)["a.questions.json"])

    assert saved(state='{"paid": true}') == {"state": {"paid": True}, "questions": {"q": question("noul")}}
    assert saved() == {"q": question("noul")}


def test_every_page_of_a_faulty_set_opens(client_of, editor):
    questions = {
        "a": 5,
        "b": question("boolean", [1]),
        "c": question("choice", [{}]),
        "d": question("noul"),
        "": {},
    }
    tables = {"a": [], "d": {"rows": [1, {"when": {"x": {}, "y": [[]]}, "then": {"input": 1, "days": "x"}}]}}
    rules = rules_file({"x": None}, {"h": question("date", 3)}, tables)
    document = import_set(editor, {"f.questions.json": questions, "f.rules.json": rules}, repair=True)
    items, client = list(document.items.all()), client_of(editor)
    urls = [url(name, document) for name in ("document", "try", "response")] + [
        url("item", item) for item in items
    ]
    urls += [url("table", item) for item in items if item.kind in ("question", "helper")]
    urls += [reverse("library:item_history", args=[item.pk]) for item in items]

    assert {client.get(each, follow=True).status_code for each in urls} == {200}


def test_markup_stays_text_on_every_page(client_of, editor, lead):
    choice = question("choice", {MARKUP: MARKUP}) | {"instructions": MARKUP}
    rows = {"rows": [{"when": {"x": [MARKUP]}, "then": MARKUP, "note": MARKUP}], "otherwise": MARKUP}
    document = import_set(
        editor, {"m.json": {"q": choice}, "m.rules.json": rules_file({"x": choice}, {}, {"q": rows})}
    )
    item, client = item_of(document, "q"), client_of(lead)
    [batch] = submit(editor, document).batches

    pages = [
        client.get(each)
        for each in (
            url("document", document),
            url("item", item),
            url("table", item),
            batch.get_absolute_url(),
        )
    ]
    pages.append(client.get(url("try", document), {"input-x": MARKUP}))
    pages.append(client.post(url("response", document), {"response": json.dumps({"answers": {MARKUP: 1}})}))

    assert [(MARKUP in page.text, "&lt;img src=x&gt;" in page.text) for page in pages] == [(False, True)] * 6


def test_no_page_asks_more_of_the_database_for_a_larger_set(client_of, editor):
    client = client_of(editor)

    def query_counts(size):
        names = [f"q{number}" for number in range(size)]
        rules = rules_file({}, {}, dict.fromkeys(names, table(otherwise=True)))
        files = {f"s{size}.json": dict.fromkeys(names, question("noul")), f"s{size}.rules.json": rules}
        document = import_set(editor, files)
        item = item_of(document, "q0")
        for each in (
            url("document", document),
            url("try", document) + "?run",
            url("item", item),
            url("table", item),
        ):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(each).status_code == 200
            yield len(queries)

    assert list(query_counts(2)) == list(query_counts(60))
