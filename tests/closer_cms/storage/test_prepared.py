from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from closer_cms.library.models import Item
from closer_cms.storage.prepared import prepared
from tests.packs.made_up import pack
from tests.support import import_json


def questions(document, keys):
    rows = Item.objects.filter(kind="question", document=document, key__in=keys)
    return rows.select_related("document").order_by("-position")


def test_it_is_built_once_and_gives_the_rows_of_each_calls_arguments(editor, django_assert_num_queries):
    first, second = (import_json(editor, pack(3, 0, name)) for name in ("first", "second"))
    built = []
    read = prepared(lambda *slots: built.append(slots) or questions(*slots))

    for document, keys in [(first, ["first_001", "first_003"]), (second, {"second_002", "first_001", "'%s"})]:
        expected = [(item.pk, item.content, item.document.key) for item in questions(document, keys)]
        with django_assert_num_queries(1):
            assert [(i.pk, i.content, i.document.key) for i in read(document.pk, keys)] == expected
        assert expected
    assert len(built) == 1


def test_an_empty_collection_needs_no_query(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert prepared(questions)(1, iter([])) == []


@pytest.mark.django_db(transaction=True)
def test_each_thread_asks_over_its_own_connection(editor):
    document, read = import_json(editor, pack(3, 0, "first")), prepared(questions)

    def keys(number):
        try:
            return [item.key for item in read(document.pk, [f"first_00{number}"])]
        finally:
            connection.close()

    assert read(document.pk, ["none"]) == []
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(keys, [1, 2, 3] * 5)) == [["first_001"], ["first_002"], ["first_003"]] * 5


def test_an_item_that_was_read_is_like_one_that_django_made(editor):
    read = import_json(editor, pack(1, 0)).items.last()
    names = [field.attname for field in Item._meta.concrete_fields]
    stock = super(Item, Item).from_db("default", names, [getattr(read, name) for name in names])

    assert vars(stock) | {"_state": None} == vars(read) | {"_state": None}
    assert (read._state.adding, read._state.db) == (stock._state.adding, stock._state.db)
    assert Item.objects.only("key").get(pk=read.pk).label == read.label
