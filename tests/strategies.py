import copy
from functools import reduce
from operator import getitem

from hypothesis import strategies as st

ODD_VALUES = [None, True, 0, -1, 2.5, "", " ", "odd", "<b>", [], [1], [{}], [[]], {}, {"id": []}, ...]


def places_in(value, place=()):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield (*place, key)
        yield from places_in(member, (*place, key))


def set_at(document, place, value):
    """With `...` for a value, take out what is there."""
    holder = reduce(getitem, place[:-1], document)
    holder[place[-1]] = value
    if value is ...:
        holder.pop(place[-1])


@st.composite
def damaged(draw, document):
    """The document with one value replaced by an odd one, or taken out."""
    document, odd = copy.deepcopy((document, draw(st.sampled_from(ODD_VALUES))))
    set_at(document, draw(st.sampled_from(list(places_in(document)))), odd)
    return document
