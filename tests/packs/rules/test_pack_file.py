import copy
import json

import jsonschema_rs
import pytest
from hypothesis import given, settings

from closer_cms.core.canonical import to_bytes
from closer_cms.core.sources import Source
from packs.rules import schemas
from packs.rules.pack_checks import check_header, in_canonical_order
from packs.rules.pack_file import check_file
from packs.rules.plan import Plan
from packs.rules.questions import TYPES, plain_text
from tests.packs.made_up import daily_pack, daily_question, pack, pack_of, question
from tests.strategies import damaged


def found(document, severity="error"):
    findings = check_file(Source("pack.json", document))
    return [
        (f.rule, f.pointer) for f in findings if f.severity == severity and not f.rule.startswith("content.")
    ]


def one_of_each():
    return pack_of([question(kind, kind) for kind in TYPES])


@pytest.mark.parametrize(
    "document", [one_of_each(), pack(150, free=45), daily_pack()], ids=["types", "full", "daily"]
)
def test_a_valid_pack_has_no_error_and_meets_the_published_schema(document):
    assert found(document) == []
    assert jsonschema_rs.is_valid(schemas.PACK, document)


FIGS = question("q")["options"]


@pytest.mark.parametrize(
    ("fields", "rule", "place"),
    [
        ({"text": "  "}, "pack.required", "text"),
        ({"text": 7}, "pack.required", "text"),
        ({"id": None}, "pack.required", "id"),
        ({"tags": "cosy"}, "pack.required", "tags"),
        ({"type": "poll"}, "pack.question-type", "type"),
        ({"depth": 2}, "pack.depth", "depth"),
        ({"depth": "Light"}, "pack.depth", "depth"),
        ({"access": "mixed"}, "pack.access", "access"),
        ({"options": FIGS[:3]}, "pack.option-count", "options"),
        ({"options": [*FIGS, {"id": "fig", "text": "Other"}]}, "pack.duplicate-option", "options/4/id"),
        ({"options": [*FIGS, {"id": "other", "text": "FIG  q!"}]}, "pack.duplicate-option", "options/4/text"),
        ({"options": [*FIGS, "Pear"]}, "pack.required", "options/4"),
        ({"type": "scale"}, "pack.scale", "scale"),
        (
            {"type": "scale", "scale": {"min": 3, "max": 3, "min_label": "a", "max_label": "b"}},
            "pack.scale",
            "scale/max",
        ),
        (
            {"type": "scale", "scale": {"min": True, "max": 3, "min_label": "a", "max_label": "b"}},
            "pack.scale",
            "scale/min",
        ),
        ({"type": "written", "answer": {"max_length": 0}}, "pack.written-answer", "answer/max_length"),
    ],
)
def test_a_fault_in_a_question_is_found_at_its_place(fields, rule, place):
    assert found(pack_of([question("q") | fields])) == [(rule, f"/questions/0/{place}")]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (pack() | {"count": 5}, [("pack.metadata-count", "/count")]),
        (pack() | {"access": "free"}, [("pack.access", f"/questions/{n}/access") for n in (1, 2, 3)]),
        (pack(150, free=44), [("pack.split", "/questions")]),
        (pack(151, free=151, access="free"), [("pack.too-many", "/questions")]),
        (
            pack_of([question(f"q{n}", "written") for n in range(6)]),
            [("pack.too-many-written", "/questions")],
        ),
        (pack_of([question("q"), question("q", text="Other?")]), [("pack.duplicate-id", "/questions/1/id")]),
        (
            pack_of([question("q", "scale")], question_type_policy="single_choice_only"),
            [("pack.question-type", "/questions/0/type")],
        ),
        (pack() | {"questions": "none"}, [("pack.required", "/questions")]),
        (daily_pack(wildcards=10), [("daily.counts", "/questions"), ("daily.wildcard-pool", "/questions")]),
        (daily_pack(weekdays=499), [("daily.counts", "/questions")]),
        ({"id": "a", "title": "A", "questions": [{}] * 20_001}, [("file.unreadable", "/questions")]),
    ],
)
def test_a_fault_of_the_whole_is_found(document, expected):
    assert found(document) == expected


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (["cosy", "daily_monday_mood_check"], []),
        ([], ["daily.weekday-tag"]),
        (["daily_friday_flirty"], ["daily.weekday-tag"]),
        (["daily_monday_mood_check", "daily_friday_flirty"], ["daily.weekday-tag"]),
    ],
)
def test_a_weekday_question_has_the_one_tag_that_its_id_names(tags, expected):
    document = daily_pack()
    document["questions"][0] = daily_question("monday", 1, "free") | {"tags": tags}
    assert [rule for rule, _ in found(document)] == expected


def test_a_small_loose_pack_is_only_warned_about_its_split():
    document = pack_of(
        [question(f"q{n}", "multi_choice" if n % 3 else "single_choice", "free") for n in range(60)]
    )
    assert (found(document), found(document, "warning")) == ([], [("pack.split", "/questions")])


def test_warnings():
    assert found(pack(150, free=45), "warning") == [("pack.type-mix", "/questions")]
    assert found(pack_of([question("q", "this_or_that", options=FIGS)]), "warning") == [
        ("pack.misplaced-field", "/questions/0/options")
    ]
    bare = {key: value for key, value in daily_pack().items() if key != "patch_policy"}
    assert found(bare, "warning") == [("daily.policy", "/patch_policy")]


@pytest.mark.parametrize(
    "twin", ["WHO’S  the “cook”", 'who\'s the "cook"?!', "Ｗho's the «cook»…", " Who's the 'cook?'"]
)
def test_texts_are_the_same_whatever_their_case_spacing_form_quotes_and_ending(twin):
    assert plain_text(twin) == plain_text("Who's the “cook”?")


def test_texts_of_nothing_but_signs_stay_apart():
    assert len({plain_text(text) for text in ("?", "!", "🍕?", "🍔?")}) == 4


def test_undescribed_keys_follow_the_known_ones_sorted_but_ahead_of_the_questions():
    document = {"questions": [{"z": {"b": 1, "a": 2}, "text": "?", "id": "q"}], "x": 1, "b": 2, "id": "p"}
    expected = {"id": "p", "b": 2, "x": 1, "questions": [{"id": "q", "text": "?", "z": {"a": 2, "b": 1}}]}
    assert to_bytes(in_canonical_order(document)) == to_bytes(expected)


@settings(max_examples=300)
@given(damaged(one_of_each()) | damaged(daily_pack(2, 1)))
def test_a_wrong_value_anywhere_gives_findings_and_is_left_as_it_is(document):
    before = copy.deepcopy(document)
    findings = check_file(Source("pack.json", document))
    assert jsonschema_rs.is_valid(schemas.PACK, document) or any(finding.is_error for finding in findings)
    assert in_canonical_order(document) == before == document


def test_whole_numbers_with_a_point_give_the_same_file_as_clean_ones():
    clean = one_of_each()
    pointed = json.loads(to_bytes(clean), parse_int=float)
    assert (found(pointed), to_bytes(in_canonical_order(pointed))) == ([], to_bytes(clean))


def test_a_count_in_quotes_is_told_from_a_wrong_count():
    findings = check_file(Source("pack.json", pack() | {"count": "4", "free_count": 2}))
    assert [f.message.partition(".")[0] for f in findings if f.is_error] == [
        "“count” needs the number 4, not the text “4”",
        "“free_count” says 2, but there are 1",
    ]


def test_a_misspelt_policy_is_said_to_switch_no_rule_on():
    data = pack(patch_policy="fix_marked_id_only", content_policy="in our own words")
    [finding] = check_header(data, Plan().updated_by(data))
    assert (finding.rule, finding.place) == ("daily.policy", ("patch_policy",))
    assert "“fix_marked_ids_only”" in finding.message
