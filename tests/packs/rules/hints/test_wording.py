from packs.rules.hints.wording import NEIGHBOURS, WordingIndex


def test_the_nearest_come_first_and_the_unlike_are_left_out():
    texts = ["Pancakes or waffles today?", "Waffles or pancakes, todday?", "Pancakes or a long run?"]
    assert [text for text, _ in WordingIndex(reversed(texts)).near(texts[0], limit=5)] == texts[:2]


def test_a_twin_is_found_among_many_texts_that_share_its_words():
    crowd = [f"Question number {number}" for number in range(NEIGHBOURS * 10)]
    assert WordingIndex(crowd).near("Number 777, question", limit=1) == [("Question number 777", 1)]


def test_texts_of_framing_words_alone_are_still_compared():
    assert WordingIndex(["You or me?", "This or that?"]).near("Me or you?", limit=5) == [("You or me?", 1)]
