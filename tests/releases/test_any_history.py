"""Whatever several people do, in whatever order, every release keeps the promise."""

import json
import random
from contextlib import suppress

import pytest

from closer_cms.accounts.roles import Role
from closer_cms.core.canonical import compact
from closer_cms.core.refusals import Refused
from closer_cms.core.writing import zipped
from closer_cms.library.actions.restore import restore_document, restore_item
from closer_cms.library.files import read_uploads
from closer_cms.library.models import Item, Revision, Shelf
from closer_cms.releases.actions.freeze import Label
from closer_cms.releases.actions.roll_back import roll_back
from closer_cms.releases.models import Release
from closer_cms.review.actions.submit import submit
from closer_cms.review.actions.verdicts import Seen, approve_each, withdraw
from closer_cms.review.models import Batch, Verdict
from packs.actions.save_question import remove_question, save_question
from tests.packs.made_up import new_question, pack
from tests.packs.steps import replan
from tests.support import contents_of, exported, import_json, make_actor, mark_item, release_all

STEPS = 150
PATH = "packs/treats.json"


def words(question):
    return compact([question[key] for key in ("type", "text", "options")])


class Team:
    """Does one random thing at a time, and keeps its own account of who wrote and approved what."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.lead = make_actor("lead", Role.LEAD)
        self.people = [self.lead, *(make_actor(name, Role.EDITOR, Role.REVIEWER) for name in ("ada", "bo"))]
        self.pack = import_json(self.lead, pack(4, free=2), shipped=True)
        replan(self.lead, self.pack, total=6, free=2, premium=4, reason="Small, so that it is often full")
        self.files = [exported(self.pack)["treats.json"]]
        self.cleared = {(item.pk, words(item.content)) for item in self.questions()}
        self.writer = {}
        self.released = {}
        self.shipped_as = {}

    def questions(self):
        return list(self.pack.items.filter(position__gt=0))

    def pick(self, rows):
        if not (rows := list(rows)):
            raise Refused("Nothing to do that to.")
        return self.chance.choice(rows)

    def text(self):
        return f"Fig or plum, take {self.chance.randrange(12)}?"

    def reword(self, actor):
        item = self.pick(self.questions())
        save_question(actor, self.pack, item.content | {"text": self.text()}, item=item)

    def write(self, actor):
        key = self.pick(["", "", *(item.key for item in self.questions())])
        other = self.pick([None, *self.questions()])
        question = new_question(self.text(), access=self.pick(["free", "premium"]), id=key)
        save_question(actor, self.pack, question, replacing=other)

    def swap(self, actor):
        item, other = self.pick(self.questions()), self.pick([None, *self.questions()])
        save_question(actor, self.pack, item.content | {"access": "free"}, item=item, swap_with=other)

    def shelve(self, actor):
        item = self.pick(self.questions())
        save_question(actor, self.pack, item.content, item=item, shelf=self.pick([Shelf.LIVE, Shelf.BENCH]))

    def remove(self, actor):
        remove_question(actor, self.pick(self.questions()))

    def reimport(self, actor):
        self.files.append(exported(self.pack)["treats.json"])
        data = json.loads(self.pick(self.files))
        self.pick(data["questions"])["text"] = self.text()
        import_json(actor, data, overwrite=True, repair=self.pick([True, False]))

    def restore(self, actor):
        restore_item(actor, self.pick(Revision.objects.filter(item__position__gt=0)))

    def restore_all(self, actor):
        restore_document(actor, self.pick(list(self.pack.changes.all())[:-1]))

    def submit(self, actor):
        submit(actor, self.pack, only=self.questions())

    def approve(self, actor):
        with suppress(Refused):
            self.submit(actor)
        for batch in Batch.objects.filter(entries__verdict=None).distinct():
            shown = [Seen.now(entry.item) for entry in batch.entries.waiting()]
            for verdict in approve_each(actor, batch, shown).given:
                assert self.writer.get(verdict.item_id) != actor
                self.cleared.add((verdict.item_id, words(verdict.item.content)))

    def mark(self, actor):
        mark_item(actor, self.pick(self.questions()))

    def withdraw(self, actor):
        withdraw(actor, self.pick(Verdict.objects.all()))

    def release(self, actor):
        made = release_all(self.lead, f"v{len(self.released)}", accept_breaking=True)
        for item in contents_of(self.pack).live:
            assert self.shipped_as.setdefault(item.key, item.pk) == item.pk
        self.check(made)

    def roll_back(self, actor):
        label = Label(f"v{len(self.released)}")
        self.check(roll_back(self.lead, self.pick(Release.objects.all()), label, accept_breaking=True))

    def check(self, made):
        files = self.released[made] = made.read_files()
        for reading in read_uploads({"release.zip": zipped(files)}):
            findings = [
                *reading.findings,
                *(reading.format.check_file(reading.source) if reading.format else ()),
            ]
            assert [finding for finding in findings if finding.is_error] == []
        for question in json.loads(files[PATH])["questions"]:
            assert (self.shipped_as[question["id"]], words(question)) in self.cleared

    def step(self):
        edits = [self.reword, self.write, self.swap, self.shelve, self.remove, self.reimport, self.restore]
        rarely = [self.restore_all, self.submit, self.mark, self.withdraw, self.roll_back]
        actor, deed = self.pick(self.people), self.pick([*edits, *rarely, *[self.approve, self.release] * 5])
        stored, before = (
            list(Item.objects.values()),
            {item.pk: words(item.content) for item in self.questions()},
        )
        try:
            deed(actor)
        except Refused:
            assert list(Item.objects.values()) == stored
        self.writer |= {
            item.pk: actor for item in self.questions() if before.get(item.pk) != words(item.content)
        }


@pytest.mark.parametrize("seed", range(4))
def test_no_release_has_a_broken_rule_unapproved_words_a_reused_id_or_changing_bytes(db, seed):
    team = Team(seed)
    for _ in range(STEPS):
        team.step()
    assert len(team.released) >= 3
    assert {made: made.read_files() for made in Release.objects.all()} == team.released
