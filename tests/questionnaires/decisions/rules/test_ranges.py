from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questionnaires.decisions.rules.ranges import Range, Unfit, parse_range
from questionnaires.decisions.rules.variables import value_text

numbers = st.decimals(-1000, 1000, places=2)
spaces = st.sampled_from(["", " ", "\t "])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[0..365]", Range(0, 365, True, True)),
        ("(0..1]", Range(0, 1, False, True)),
        ("]0..1[", Range(0, 1, False, False)),
        ("[5..5]", Range(5, 5, True, True)),
        ("[-2..-.5)", Range(-2, Decimal("-0.5"), True, False)),
        ("> 0", Range(low=0)),
        (" <=-1.5\n", Range(high=Decimal("-1.5"), includes_high=True)),
    ],
)
def test_reads_intervals_and_comparisons(text, expected):
    assert parse_range(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *[
            "",
            "5",
            "up to 200",
            "0..1",
            "[0..1",
            "[..]",
            "[0..]",
            "[0...5]",
            "[0..1..2]",
            ">",
            "=> 1",
            "> 1, < 5",
        ],
        *["[2..1]", "(1..1]", "]1..1[", "> NaN", "< Infinity", "> 1e3", "> 1_000", "> 1,5", "> ٣", "> 2**9"],
        *["> __import__('os')", "(" * 100_000, "> " + "9" * 400],
    ],
    ids=lambda text: text[:20],
)
def test_refuses_what_is_no_range_or_holds_no_number(text):
    with pytest.raises(Unfit):
        parse_range(text)


def test_a_range_of_the_longest_length_is_read_exactly():
    digits = "1" * 497

    assert parse_range(f"> .{digits}").low == Decimal(f"0.{digits}")
    with pytest.raises(Unfit, match="longer than 500 characters"):
        parse_range(f"> 0.{digits}")


@settings(derandomize=True)
@given(numbers, numbers, st.sampled_from("[(]"), st.sampled_from("])["), spaces, st.data())
def test_an_interval_holds_exactly_the_numbers_between_its_ends(low, high, opening, closing, space, data):
    text = space.join([opening, str(low), "..", str(high), closing])
    number = data.draw(st.sampled_from([low, high]) | numbers)

    if low > high or (low == high and opening + closing != "[]"):
        with pytest.raises(Unfit, match="No number"):
            parse_range(text)
    else:
        on_an_end = (number == low and opening == "[") or (number == high and closing == "]")
        assert (number in parse_range(text)) == (low < number < high or on_an_end)


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from([*"[]()<>=.- 019e", "..", "[0..", "9]", "> "]), max_size=5).map("".join))
def test_any_text_is_refused_or_reads_back_the_same(text):
    try:
        read = parse_range(text)
    except Unfit:
        return
    assert read.low == read.high or parse_range(str(read.map(value_text))) == read
