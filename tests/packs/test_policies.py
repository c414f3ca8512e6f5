import json
from collections import Counter

import pytest

from closer_cms.core.refusals import NotAllowed, Refused
from closer_cms.library.actions.restore import restore_item
from closer_cms.library.models import Shelf
from closer_cms.releases.actions.freeze import Label
from closer_cms.releases.actions.roll_back import roll_back
from closer_cms.review.actions.submit import submit
from closer_cms.review.actions.verdicts import Objection, Seen, withdraw
from packs.actions.sample_gate import draw_sample, find_fun, find_not_fun
from packs.actions.save_question import remove_question, save_question
from packs.actions.unlock_rewrite import unlock_rewrite
from packs.gate import Status, gates
from packs.report import standings
from packs.rules.questions import DAY_TAGS, on_day
from tests.packs.made_up import daily_pack, daily_question, new_question
from tests.packs.steps import edit, replan
from tests.support import contents_of, import_json, item_of, mark_item, pass_review, release_all

FIRST = "daily_monday_001"
OPTIONS = [{"id": f"new_{n}", "text": f"New {n}"} for n in range(4)]
CHANGES = {"prompt": {"text": "Reworded?"}, "options": {"options": OPTIONS}, "metadata": {"depth": "deep"}}


@pytest.fixture
def daily(lead):
    return import_json(lead, daily_pack(), shipped=True)


def statuses(pack):
    return {gate.day: gate.status for gate in gates(contents_of(pack))}


def judge(reviewer, draw, not_fun=0):
    drawn = [Seen.now(question.item) for question in draw.questions.all()]
    for seen in drawn[not_fun:]:
        find_fun(reviewer, draw, seen)
    return [find_not_fun(reviewer, draw, seen, Objection(["not_fun"])) for seen in drawn[:not_fun]]


def test_the_daily_pack_refuses_other_types(editor):
    draft = import_json(editor, daily_pack(7, 0))
    with pytest.raises(Refused, match="The daily pack holds no “scale” questions"):
        save_question(editor, draft, on_day(new_question(kind="scale"), "monday"))


def test_a_batch_holds_one_weekday_and_at_most_fifty(editor):
    batches = submit(editor, import_json(editor, daily_pack())).batches
    days = [
        set(batch.entries.filter(item__position__gt=0).values_list("item__group", flat=True))
        for batch in batches
    ]
    assert days == [{batch.group} for batch in batches]
    assert Counter(batch.group for batch in batches) == dict.fromkeys(DAY_TAGS, 2) | {"wildcard": 1}
    # The header rides in the first.
    assert [batch.entries.count() for batch in batches[:4]] == [51, 22, 50, 22]


def test_a_question_that_changes_day_leaves_its_batch(editor):
    draft = import_json(editor, daily_pack(8, 0))
    monday = submit(editor, draft).batches[0]
    edit(editor, draft, FIRST, tags=[DAY_TAGS["friday"]])
    assert [entry.item.key for entry in monday.entries.waiting()][1:] == ["daily_monday_002"]


class TestPatches:
    def test_a_replacement_that_came_in_first_is_still_held_to_the_weekday(self, editor, reviewer, daily):
        mark_item(reviewer, item_of(daily, FIRST), "delete_or_replace")
        data = daily_pack()
        data["questions"].append(daily_question("friday", 99, "free"))
        import_json(editor, data, repair=True)
        remove_question(editor, item_of(daily, FIRST))
        faults = daily.format.faults(contents_of(daily))
        assert [(fault.rule, fault.item.key) for fault in faults] == [
            ("pack.patch-policy", "daily_friday_099")
        ]

    def test_the_policy_outlasts_a_withdrawal(self, editor, lead, daily):
        release_all(lead)
        release_all(lead, "v2", withdraw=[daily], accept_breaking=True)
        with pytest.raises(Refused, match="changes only marked questions"):
            edit(editor, daily, FIRST, text="Reworded?")

    def test_an_unmarked_question_does_not_change_by_any_road(self, editor, daily):
        with pytest.raises(Refused, match="changes only marked questions"):
            edit(editor, daily, FIRST, text="Reworded?")
        with pytest.raises(Refused, match="changes only marked questions"):
            remove_question(editor, item_of(daily, FIRST))
        data = daily_pack()
        data["questions"][0]["text"] = "Reworded?"
        with pytest.raises(Refused) as refusal:
            import_json(editor, data, repair=True, overwrite=True)
        assert "changes only marked questions" in refusal.value.report.files[0].refusals[0]

    @pytest.mark.parametrize(
        ("scope", "allowed"),
        [
            ("prompt_only", ["prompt"]),
            ("options_only", ["options"]),
            ("prompt_and_options", ["prompt", "options"]),
            ("metadata_only", ["metadata"]),
            ("delete_or_replace", []),
        ],
    )
    def test_a_mark_allows_its_scope_and_no_more(self, editor, reviewer, daily, scope, allowed):
        mark_item(reviewer, item_of(daily, FIRST), scope)
        for name, change in CHANGES.items():
            if name in allowed:
                assert change.items() <= edit(editor, daily, FIRST, **change).content.items()
            else:
                with pytest.raises(Refused, match=f"changes its {name}"):
                    edit(editor, daily, FIRST, **change)

    def test_going_back_to_what_shipped_needs_no_mark(self, editor, reviewer, daily):
        mark = mark_item(reviewer, item_of(daily, FIRST))
        item = edit(editor, daily, FIRST, text="Reworded?")
        withdraw(reviewer, mark)
        restore_item(editor, item.revisions.last())
        assert item_of(daily, FIRST).has_shipped_words

    def test_a_replacement_takes_a_new_id_and_the_same_weekday_and_access(self, editor, reviewer, daily):
        old = item_of(daily, FIRST)
        mark_item(reviewer, old, "delete_or_replace")
        for day, access in [("friday", "free"), ("monday", "premium")]:
            with pytest.raises(Refused, match="Make this one free Monday"):
                save_question(editor, daily, on_day(new_question(access=access), day), replacing=old)
        new = save_question(editor, daily, on_day(new_question(access="free"), "monday"), replacing=old)
        assert (new.key, new.position, item_of(daily, FIRST).shelf) == ("daily_monday_073", 1, Shelf.REMOVED)
        with pytest.raises(Refused, match="Make this one free Monday"):
            save_question(editor, daily, on_day(new.content, "friday"), item=new)


class TestMassRewrite:
    @pytest.fixture
    def ten_a_day(self, lead):
        return import_json(lead, daily_pack(70, 1), shipped=True, repair=True)

    def mark_mondays(self, reviewer, pack, reasons):
        for number, reason in enumerate(reasons, 1):
            mark_item(reviewer, item_of(pack, f"daily_monday_{number:03}"), reason=reason)

    @pytest.mark.parametrize(
        "reasons", [["chores"] * 6, ["chores"] * 5 + ["not_fun"] * 5], ids=["60%", "two reasons"]
    )
    def test_is_refused_up_to_sixty_percent_for_one_reason(self, reviewer, lead, ten_a_day, reasons):
        self.mark_mondays(reviewer, ten_a_day, reasons)
        with pytest.raises(Refused, match="more than 60%"):
            unlock_rewrite(lead, ten_a_day, "monday", "Dreary")

    def test_frees_that_day_alone_until_the_next_release(self, editor, reviewer, lead, ten_a_day):
        self.mark_mondays(reviewer, ten_a_day, ["chores"] * 7)
        with pytest.raises(NotAllowed):
            unlock_rewrite(editor, ten_a_day, "monday", "Dreary")
        with pytest.raises(Refused, match="Write down why"):
            unlock_rewrite(lead, ten_a_day, "monday", " ")
        assert unlock_rewrite(lead, ten_a_day, "monday", "Dreary").reason == "chores"
        edit(editor, ten_a_day, "daily_monday_010", text="Reworded?")
        with pytest.raises(Refused, match="only marked"):
            edit(editor, ten_a_day, "daily_friday_010", text="Reworded too?")

        replan(lead, ten_a_day, exact=False, reason="A small one")
        pass_review(ten_a_day, editor, reviewer)
        for mark in ten_a_day.items.get(key=FIRST).verdicts.filter(is_mark=True):
            withdraw(reviewer, mark)
        judge(reviewer, draw_sample(reviewer, ten_a_day, "monday"))
        release_all(lead)
        with pytest.raises(Refused, match="only marked"):
            edit(editor, ten_a_day, "daily_monday_009", text="Too late?")

    def test_the_report_counts_each_question_once(self, editor, reviewer, ten_a_day):
        self.mark_mondays(reviewer, ten_a_day, ["chores", "chores", "shaming"])
        mark_item(reviewer, item_of(ten_a_day, FIRST), reason="chores")
        edit(editor, ten_a_day, FIRST, text="Reworded?")
        save_question(editor, ten_a_day, on_day(new_question(), "monday"))
        monday = standings(contents_of(ten_a_day))[1]
        assert (monday.approved, monday.marked, monday.patched, monday.remaining) == (7, 2, 1, 1)
        assert monday.reasons == {"chores": 2, "shaming": 1}


class TestSampleGate:
    @pytest.fixture
    def patched(self, editor, reviewer, daily):
        mark_item(reviewer, item_of(daily, FIRST))
        edit(editor, daily, FIRST, text="Reworded?")
        pass_review(daily, editor, reviewer)
        return daily

    def test_only_a_changed_day_needs_it_and_the_release_waits(self, lead, patched):
        assert statuses(patched) == {"monday": Status.DUE}
        with pytest.raises(Refused, match="still to be passed for Monday"):
            release_all(lead)

    def test_an_open_draw_is_not_drawn_again(self, reviewer, patched):
        draw = draw_sample(reviewer, patched, "monday")
        assert draw_sample(reviewer, patched, "monday") == draw
        assert [question.item.group for question in draw.questions.all()] == ["monday"] * 10

    def test_eight_of_ten_pass_and_their_marks_can_be_patched(self, editor, reviewer, patched):
        marks = judge(reviewer, draw_sample(reviewer, patched, "monday"), not_fun=2)
        edit(editor, patched, marks[0].item.key, text="Funnier?")
        assert statuses(patched) == {"monday": Status.PASSED}

    def test_seven_of_ten_fail_until_the_marks_are_closed(self, reviewer, patched):
        failed = draw_sample(reviewer, patched, "monday")
        for mark in judge(reviewer, failed, not_fun=3):
            with pytest.raises(Refused, match="marks are still open"):
                draw_sample(reviewer, patched, "monday")
            withdraw(reviewer, mark)
        assert draw_sample(reviewer, patched, "monday") != failed

    def test_a_later_change_needs_a_new_draw(self, editor, reviewer, patched):
        judge(reviewer, draw_sample(reviewer, patched, "monday"))
        mark_item(reviewer, item_of(patched, "daily_monday_002"))
        edit(editor, patched, "daily_monday_002", text="Later?")
        assert statuses(patched) == {"monday": Status.DUE}
        with pytest.raises(Refused, match="must pass review before the draw"):
            draw_sample(reviewer, patched, "monday")

    def test_a_pass_outlasts_a_rollback_but_covers_no_patch_after_its_release(
        self, editor, reviewer, lead, daily
    ):
        first = release_all(lead, "v1")
        mark_item(reviewer, item_of(daily, FIRST))
        edit(editor, daily, FIRST, text="Reworded?")
        pass_review(daily, editor, reviewer)
        draw = draw_sample(reviewer, daily, "monday")
        dull = next(drawn.item for drawn in draw.questions.all() if drawn.item.key != FIRST)
        find_not_fun(reviewer, draw, Seen.now(dull), Objection(["not_fun"]))
        for drawn in draw.questions.filter(is_fun=None):
            find_fun(reviewer, draw, Seen.now(drawn.item))
        release_all(lead, "v2")
        roll_back(lead, first, Label("v3"))
        assert statuses(daily) == {"monday": Status.PASSED}
        edit(editor, daily, dull.key, text="Funnier?")
        assert statuses(daily) == {"monday": Status.DUE}

    def test_an_answer_stands(self, reviewer, patched):
        draw = draw_sample(reviewer, patched, "monday")
        [mark] = judge(reviewer, draw, not_fun=1)
        with pytest.raises(Refused, match="judged already"):
            find_fun(reviewer, draw, Seen.now(mark.item))


def test_thirty_patches_to_the_real_daily_pack_leave_the_other_481_alone(editor, reviewer, lead, shared):
    original = (shared / "samples/daily_fun_multiple_choice_v3.json").read_bytes()
    path = "packs/daily_fun_multiple_choice_v3.json"
    daily = import_json(lead, original, shipped=True)
    assert release_all(lead, "v1").read_files()[path] == original

    marked = contents_of(daily).live[::17][:30]
    for item in marked:
        mark_item(reviewer, item, "prompt_only")
        edit(editor, daily, item.key, text=f"Just for fun: {item.label}")
    pass_review(daily, editor, reviewer)
    for day in statuses(daily):
        judge(reviewer, draw_sample(reviewer, daily, day))
    released = release_all(lead, "v2").read_files()[path]

    pairs = zip(json.loads(original)["questions"], json.loads(released)["questions"], strict=True)
    assert [old["id"] for old, new in pairs if old != new] == [item.key for item in marked]
    assert sum(a != b for a, b in zip(original.splitlines(), released.splitlines(), strict=True)) == 30
