from importlib import import_module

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
