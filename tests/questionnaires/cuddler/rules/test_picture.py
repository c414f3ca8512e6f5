import random
from itertools import combinations

from questionnaires.cuddler.rules.checks import check
from questionnaires.cuddler.rules.picture import draw, parts
from questionnaires.cuddler.rules.routing import Questionnaire
from tests.questionnaires.cuddler.builders import chain, question, questionnaire, rule
from tests.questionnaires.cuddler.rules.strategies import damaged


def pictures(document):
    read = Questionnaire(document)
    found = check(document)
    faults = {q.index: [f for f in found if f.place[:2] == q.place] for q in read.questions}
    return [draw(read, part, faults) for part in parts(read)]


def test_marks_the_entry_ends_dead_routes_and_faults():
    rules = rule("less-than", 5), rule("less-than", 1, "b"), rule("equals", 7)
    [picture] = pictures(questionnaire(question("a", "number", *rules, to="gone"), question("b")))
    assert [(a.tail.kind, a.kind, a.label and a.label.lines, a.head.kind) for a in picture.arrows] == [
        ("start", "live", None, "question faulty"),
        ("question faulty", "live", ["1. is less than 5", "3. is 7"], "end"),
        ("question faulty", "dead", ["2. is less than 1", "(never taken)"], "question unreached"),
        ("question faulty", "broken", ["otherwise"], "missing"),
        ("question unreached", "live", None, "end"),
    ]


def test_a_long_questionnaire_is_drawn_in_parts_that_point_to_each_other():
    first, second = pictures(chain(50))
    assert [box.question.id for box in first.boxes if box.kind == "elsewhere"] == ["q40", "q41"]
    assert [box.question.index for box in second.boxes if box.question][:1] == [40]


def test_boxes_never_overlap_however_damaged_the_document():
    chance = random.Random(7)
    for picture in (picture for _ in range(100) for picture in pictures(damaged(chance))):
        for one, other in combinations((box.text for box in picture.boxes), 2):
            apart = abs(one.x - other.x) * 2 >= one.width + other.width
            assert apart or abs(one.y - other.y) * 2 >= one.height + other.height
