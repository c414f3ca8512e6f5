import pytest
from django.urls import reverse

from closer_cms.core.refusals import NotAllowed, Refused
from closer_cms.library.actions.edit import editing
from closer_cms.library.actions.restore import delete_document, restore_document, restore_item
from closer_cms.library.history import moves
from closer_cms.library.models import Document
from packs.actions.save_question import remove_question, save_question
from tests.packs.made_up import new_question, pack
from tests.packs.steps import edit, live_keys, replan
from tests.support import contents_of, exported, import_json, item_of


@pytest.fixture
def treats(editor):
    return import_json(editor, pack())


def move_last_to_front(editor, document):
    with editing(editor, document, "Reordered") as draft:
        draft.reorder([draft.live[-1], *draft.live[:-1]])


def test_an_items_history_says_who_changed_which_words(editor, lead, client_of, treats):
    item = edit(lead, treats, "treats_001", text="Tea or pie in round treats_001?")
    page = client_of(editor).get(reverse("library:item_history", args=[item.pk])).text
    assert "Edited by lead" in page
    assert "<del>cake </del><ins>pie </ins>" in page


def test_a_reordering_names_the_one_question_that_moved(editor, treats):
    move_last_to_front(editor, treats)
    assert moves(treats.changes.first()) == [(item_of(treats, "treats_004"), 4, 1)]


def test_a_whole_document_goes_back_and_forth(editor, treats):
    first, at_first = treats.changes.get(), exported(treats)
    edit(editor, treats, "treats_001", text="Other?")
    remove_question(editor, item_of(treats, "treats_002"))
    save_question(editor, treats, new_question())
    move_last_to_front(editor, treats)
    last, at_last = treats.changes.first(), exported(treats)
    restore_document(editor, first)
    assert exported(treats) == at_first
    restore_document(editor, last)
    assert exported(treats) == at_last


def test_undoing_a_deletion_passes_the_counts(editor):
    full = import_json(editor, pack(46, free=45))
    item = item_of(full, "treats_001")
    remove_question(editor, item)
    edit(editor, full, "treats_046", access="free")
    with pytest.raises(Refused, match="already has 45 of 45"):
        restore_item(editor, item.revisions.last())
    edit(editor, full, "treats_046", access="premium")
    restore_item(editor, item.revisions.last())
    assert live_keys(full)[0] == "treats_001"


def test_an_editor_cannot_change_a_plan_by_restoring(editor, lead, treats):
    replan(lead, treats, free=50, reason="Launch")
    with pytest.raises(NotAllowed):
        restore_document(editor, treats.changes.last())


def test_a_deleted_document_frees_its_id_and_can_come_back(editor, treats):
    before, revision = exported(treats), contents_of(treats).header.revisions.get()
    delete_document(editor, treats)
    with pytest.raises(Refused, match="has been deleted"):
        edit(editor, treats, "treats_001", text="Other?")
    twin = import_json(editor, pack())
    with pytest.raises(Refused, match="already has the id"):
        restore_item(editor, revision)
    delete_document(editor, twin)
    restore_item(editor, revision)
    assert (list(Document.objects.filter(is_deleted=False)), exported(treats)) == ([treats], before)
