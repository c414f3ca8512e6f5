import copy

from hypothesis import strategies as st

ODD_VALUES = [None, True, 0, -1, 2.5, "", " ", "odd", "<b>", [], [1], [{}], [[]], {}, {"id": []}, ...]


def places_in(value, place=()):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield (*place, key)
        yield from places_in(member, (*place, key))


@st.composite
def damaged(draw, document):
    """The document with one value replaced by an odd one, or taken out."""
    document = holder = copy.deepcopy(document)
    *parents, last = draw(st.sampled_from(list(places_in(document))))
    for key in parents:
        holder = holder[key]
    holder[last] = copy.deepcopy(draw(st.sampled_from(ODD_VALUES)))
    if holder[last] is ...:
        del holder[last]
    return document
