from importlib import import_module
from pkgutil import resolve_name

import pytest

from closer_cms.moved import NEW_NAMES


@pytest.mark.parametrize(("old", "new"), NEW_NAMES.items())
def test_a_moved_module_is_the_same_module_under_its_old_name(old, new):
    assert import_module(old) is import_module(new)


def test_names_that_left_a_module_are_still_found_there():
    from closer_cms.library.admin.documents import DocumentMixin, trail_to

    from closer_cms.library.draft import Edit

    assert {DocumentMixin.__module__, trail_to.__module__} == {"closer_cms.library.pages"}
    assert Edit.__module__ == "closer_cms.library.edits"
    assert import_module("questionnaires.cuddler.admin.arranging").DeletePage.__module__.endswith("deleting")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "closer_cms.library.templatetags.closer:marked_up",
            "closer_cms.workspace.templatetags.changes:as_markup",
        ),
        (
            "closer_cms.library.templatetags.closer:SPAN_TAGS",
            "closer_cms.workspace.templatetags.changes:SPAN_TAGS",
        ),
        ("closer_cms.site.home:MOST_SHOWN", "closer_cms.workspace.next_work:MOST_SHOWN"),
        (
            "closer_cms.site.management.commands.serve:REQUEST_BYTES",
            "closer_cms.workspace.server:REQUEST_BYTES",
        ),
        ("packs.admin.question_form:NOT_SET", "packs.admin.field_text:NOT_SET"),
        ("packs.admin.question_form:NUMERIC_DEPTHS", "packs.admin.field_text:NUMERIC_DEPTHS"),
        ("packs.sheets.columns:TYPE_OF_PART", "packs.intake.completing:TYPE_OF_PART"),
        ("packs.urls:SheetExtension", "packs.urls.sheets:SheetExtension"),
    ],
)
def test_a_moved_name_is_the_same_object_in_its_old_place(old, new):
    assert resolve_name(old) is resolve_name(new)
