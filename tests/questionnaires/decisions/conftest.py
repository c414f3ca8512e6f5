import pytest

from tests.questionnaires.decisions.sets import import_sample


@pytest.fixture
def refunds(editor):
    """The sample set, with its rules, as a draft."""
    return import_sample(editor)
