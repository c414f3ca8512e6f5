"""Fill from the bench, Trim to the plan, and the next step that leads to them."""

from collections import Counter

import pytest
from django.urls import reverse

from closer_cms.library.actions.edit import editing
from closer_cms.library.models import Shelf
from closer_cms.review.actions.submit import submit
from packs.format import FORMAT
from packs.proposals import propose_fill, propose_trim
from tests.markup import Markup
from tests.packs.made_up import daily_pack, daily_question, pack, pack_of, question
from tests.packs.steps import edit, live_keys, replan
from tests.support import approve_batch, contents_of, import_json, item_of, mark_item


@pytest.fixture
def client(client_of, lead):
    return client_of(lead)


def bench(actor, document, questions):
    with editing(actor, document, "Benched") as draft:
        for each in questions:
            draft.add(each, shelf=Shelf.BENCH)


def spare(key, kind, *lacking):
    return {name: value for name, value in question(key, kind).items() if name not in lacking}


def proposal(propose, document, sent_back=()):
    """The last of the pack is taken for its worst."""
    contents = contents_of(document)
    return propose(contents, contents.items[:0:-1], sent_back)


def confirm(client, name, document, page=None, **typed):
    url = reverse(name, args=[document.pk])
    return client.post(url, Markup((page or client.get(url)).text).values_for(url) | typed)


def keys(items):
    return [item.key for item in items]


class TestFill:
    def test_the_best_of_each_lacking_type_come_in_and_the_rest_only_fill_gaps(self, lead):
        treats = import_json(lead, pack(30, free=9))
        bench(lead, treats, [question("single"), *(question(f"w{n}", "written") for n in range(7))])
        seats = proposal(propose_fill, treats).seats
        assert {item.key: seat.is_wanted for item, seat in seats.items()} == {
            "single": False,
            **{f"w{number}": True for number in range(5)},
        }

    def test_access_is_given_where_there_is_room(self, lead):
        treats = import_json(lead, pack(45, free=45))
        bench(lead, treats, [question("was_free", "scale", "free"), spare("none", "scale", "access")])
        assert [seat.access for seat in proposal(propose_fill, treats).seats.values()] == ["premium"] * 2

    def test_the_daily_pack_takes_the_weekday_that_it_lacks(self, lead):
        data = daily_pack()
        data["questions"] = [each for each in data["questions"] if each["id"] != "daily_friday_030"]
        daily = import_json(lead, data, repair=True)
        bench(lead, daily, [daily_question(day, 900) for day in ("monday", "wildcard", "friday")])
        assert keys(proposal(propose_fill, daily).seats) == ["daily_friday_900"]

    def test_what_is_faulty_sent_back_or_a_repeat_is_passed_over_and_counted(self, lead):
        treats = import_json(lead, pack_of([question("in"), question("bad", options=[])]), repair=True)
        edit(lead, treats, "bad", shelf=Shelf.BENCH)
        bench(
            lead,
            treats,
            [question("twin", text=question("in")["text"]), question("marked"), question("good")],
        )
        fill = proposal(propose_fill, treats, {item_of(treats, "marked").pk})
        assert (keys(fill.seats), fill.passed_over.total(), len(fill.passed_over)) == (["good"], 3, 3)

    def test_a_person_gives_the_depth_and_confirms(self, client, lead):
        treats = import_json(lead, pack(1))
        bench(lead, treats, [spare(f"m{n}", "multi_choice", "access", "depth") for n in range(59)])
        refused = confirm(client, "packs:fill", treats)
        assert refused.context["refusals"] == ["59 of these lack a depth. Choose the one to give them."]
        confirm(client, "packs:fill", treats, refused, depth="deep")
        assert Counter((q.facets["access"], q.facets["depth"]) for q in contents_of(treats).live[1:]) == {
            ("free", "deep"): 17,
            ("premium", "deep"): 42,
        }


class TestTrim:
    def test_errors_go_first_then_marks_then_the_most_doubtful(self, lead):
        data = pack(153, free=45)
        data["questions"][60]["options"].pop()
        treats = import_json(lead, data, repair=True)
        surplus = proposal(propose_trim, treats, {item_of(treats, "treats_070").pk}).surplus
        assert keys(surplus) == ["treats_061", "treats_070", "treats_153"]

    def test_a_rare_type_stays_however_doubtful_and_a_sixth_written_goes(self, lead):
        rare = [*(question(f"w{n}", "written") for n in range(6)), question("rate", "scale")]
        treats = import_json(lead, pack_of([*pack(145, free=45)["questions"], *rare]), repair=True)
        assert keys(proposal(propose_trim, treats).surplus) == ["w5", "treats_145"]

    def test_a_sound_question_is_not_benched_for_its_access(self, lead):
        assert proposal(propose_trim, import_json(lead, pack(150, free=0), repair=True)).surplus == []

    def test_room_for_variety_is_offered_as_far_as_the_bench_can_use_it(self, lead):
        treats = import_json(lead, pack(149, free=45))
        bench(lead, treats, [question("single"), *(question(f"s{n}", "scale") for n in range(3))])
        trim = proposal(propose_trim, treats)
        assert (trim.surplus, keys(trim.for_variety)) == ([], ["treats_149", "treats_148"])

    def test_a_question_that_changed_after_the_proposal_is_not_benched(self, client, lead):
        treats = import_json(lead, pack(151, free=45), repair=True)
        page = client.get(reverse("packs:trim", args=[treats.pk]))
        edit(lead, treats, page.context["proposed"][0].row.item.key, text="Mended meanwhile?")
        assert "was changed after you opened it" in confirm(client, "packs:trim", treats, page).text
        assert len(live_keys(treats)) == 151
        confirm(client, "packs:trim", treats)
        assert [fault for fault in FORMAT.faults(contents_of(treats)) if fault.is_error] == []


def test_the_pack_page_offers_one_next_step_from_import_to_release(client, client_of, lead, editor, reviewer):
    def step(client=client):
        offered = client.get(treats.get_absolute_url()).context["next_step"]
        return offered.url and offered.label

    data = pack(5, free=0)
    for each in data["questions"][:2]:
        each["options"].pop()
    treats = import_json(editor, data, repair=True)
    replan(lead, treats, total=4, free=2, premium=2, types=("single_choice",), reason="A taster")
    assert step() == "Trim to the plan"
    confirm(client, "packs:trim", treats)
    assert step() == "Mend them in a grid"
    [faulty] = [item for item in contents_of(treats).live if len(item.content["options"]) == 3]
    edit(editor, treats, faulty.key, options=question(faulty.key)["options"])
    assert step() == "Balance the split"
    confirm(client, "packs:balance", treats)
    assert step() == "Submit for review"
    [batch] = submit(editor, treats).batches
    assert (step(client_of(editor)), step(client_of(reviewer))) == ("", "Review")
    approve_batch(reviewer, batch)
    assert step() == "Prepare a release"
    mark_item(reviewer, item_of(treats, "treats_005"))
    assert step() == "Start fixing"


def test_deleting_a_pack_asks_first(client, lead):
    treats = import_json(lead, pack())
    url = reverse("library:delete_document", args=[treats.pk])
    assert url in Markup(client.get(treats.get_absolute_url()).text).links
    assert ("Delete “Treats”?" in client.get(url).text, contents_of(treats).document.is_deleted) == (
        True,
        False,
    )
    confirm(client, "library:delete_document", treats)
    assert contents_of(treats).document.is_deleted
