import pytest

from questionnaires.decisions.rules.policy import check_rules
from questionnaires.decisions.rules.ranges import split_range
from questionnaires.decisions.rules.rules_file import rules_file
from questionnaires.decisions.rules.wording import in_notation, range_words
from tests.questionnaires.decisions.sets import question, table


@pytest.mark.parametrize(
    ("typed", "notation"),
    [
        ("0 to 600", "[0..600]"),
        ("5-10", "[5..10]"),
        ("5 – 10", "[5..10]"),
        ("-10--5", "[-10..-5]"),
        ("1..2.5", "[1..2.5]"),
        ("Between 1 and 3", "[1..3]"),
        ("over 600 to 700", "(600..700]"),
        ("0 to under 5", "[0..5)"),
        ("under 5", "< 5"),
        ("At  least 3", ">= 3"),
        ("3+", ">= 3"),
        ("3 or fewer", "<= 3"),
        ("≥3", ">= 3"),
        ("= 4", "4"),
        ("at most limit", "<= limit"),
        ("on or before 2027-03-09", "<= 2027-03-09"),
        ("2027-03-01 to 2027-03-31", "[2027-03-01..2027-03-31]"),
        *(
            (same, same)
            for same in ["-5", "2027-03-09", "[0..5)", "> 5", "max 5", "under way", "1,000-2,000"]
        ),
    ],
)
def test_a_range_can_be_typed_in_words(typed, notation):
    assert in_notation(typed, {"limit", "max 5"}) == notation


@pytest.mark.parametrize("notation", ["[0..6]", "(0..6)", "[0..6)", "<= -1.5", "(2027-03-01..2027-03-31]"])
def test_the_words_for_a_range_read_back(notation):
    assert in_notation(range_words(split_range(notation))) == notation


def complaints(type, when, then):
    rules = rules_file({"amount": question("number")}, {}, {"q": table((when, then), otherwise=then)})
    return [
        finding.message
        for finding in check_rules({"q": question(type, ["a"] if type == "choice" else None)}, rules)
    ]


@pytest.mark.parametrize(
    ("type", "when", "then", "message"),
    [
        (
            "noul",
            {},
            {"input": "amount"},
            "The value of the input “amount” is neither yes nor no. Choose Yes or No.",
        ),
        ("number", {}, True, "“Yes” is not a number. Write digits only, as in 1200 or -0.5."),
        ("choice", {}, False, "“No” is no option of “q”. Choose “a”."),
        ("noul", {"amount": "0 to 600"}, True, "“0 to 600” is a range in words. Write it as [0..600]."),
        (
            "noul",
            {"amount": "about 5"},
            True,
            "“about 5” is not a number or a range. Write one such as 5, 0 to 600, under 5 or at least 3.",
        ),
    ],
)
def test_a_cells_complaint_is_in_an_editors_words(type, when, then, message):
    assert complaints(type, when, then)[0] == message
