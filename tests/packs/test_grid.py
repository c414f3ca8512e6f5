import pytest
from django.urls import reverse

from closer_cms.library.models import Change
from tests.packs import made_up
from tests.packs.steps import edit
from tests.support import import_json, item_of


@pytest.fixture
def client(client_of, editor):
    return client_of(editor)


def opened(client, pack, **query):
    """What a browser would post back from the untouched grid."""
    posted = {}
    for row in client.get(reverse("packs:grid"), {"pack": pack.pk, **query}).context["rows"]:
        for field in row:
            posted[field.html_name] = posted[field.html_initial_name] = field.value() or ""
    return {
        name: value for name, value in posted.items() if not name.startswith("initial") or "stamp" not in name
    }


def save(client, pack, posted, **edits):
    typed = {
        f"{item_of(pack, key).pk}-{name}": value
        for key, cells in edits.items()
        for name, value in cells.items()
    }
    return client.post(f"{reverse('packs:grid')}?pack={pack.pk}", posted | typed)


def test_an_untouched_grid_changes_nothing(client, editor):
    odd = made_up.question("odd", text=" Two\nlines? ", depth=3, access="gratis")
    pack = import_json(editor, made_up.pack_of([odd]), repair=True)
    assert (save(client, pack, opened(client, pack)).status_code, Change.objects.count()) == (302, 1)


def test_a_page_is_judged_as_a_whole_and_a_refusal_keeps_what_was_typed(client, editor):
    pack = import_json(editor, made_up.pack(150, free=45))
    posted, freed = opened(client, pack), {"text": "Typed with care?", "access": "free"}
    refused = save(client, pack, posted, treats_050=freed).text
    assert "already has 45 of 45 free questions" in refused
    assert "Typed with care?" in refused
    save(client, pack, posted, treats_050=freed, treats_001={"access": "premium"})
    assert item_of(pack, "treats_050").content == made_up.question("treats_050") | freed


def test_an_error_stands_in_its_row(client, editor):
    pack = import_json(editor, made_up.pack())
    rows = save(client, pack, opened(client, pack), treats_002={"depth": ""}).context["rows"]
    assert [list(row.errors) for row in rows] == [[], ["depth"], [], []]


def test_a_stale_row_shows_both_versions_and_an_untouched_one_is_left_alone(client, editor):
    pack = import_json(editor, made_up.pack())
    posted = opened(client, pack)
    edit(editor, pack, "treats_001", text="Theirs?", depth="deep")
    edit(editor, pack, "treats_002", text="Theirs too?")

    page = save(client, pack, posted, treats_001={"text": "Mine?"})
    assert "It now reads “Theirs?” (free, deep)" in page.text
    assert item_of(pack, "treats_001").label == "Theirs?"

    save(client, pack, page.context["rows"][0].data.dict())
    first, second = (item_of(pack, key) for key in ("treats_001", "treats_002"))
    assert (first.label, first.facets["depth"], second.label) == ("Mine?", "deep", "Theirs too?")


def test_the_grid_has_the_lists_pages_and_filters(client, editor):
    pack = import_json(editor, made_up.pack(60, free=5))
    rows = client.get(reverse("packs:grid"), {"pack": pack.pk, "access": "premium", "p": 2}).context["rows"]
    assert [row.item.key for row in rows] == [f"treats_{number:03}" for number in range(56, 61)]
