"""Following the routes, one answer at a time."""

from collections.abc import Iterable
from dataclasses import dataclass

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.refusals import Refused
from closer_cms.core.values import listed, quoted
from questionnaires.cuddler.rules.answers import EXPECTED, fits, is_empty, members
from questionnaires.cuddler.rules.routing import FINISH, Question, Questionnaire, Route
from questionnaires.cuddler.rules.vocabulary import SELECTS


@dataclass(frozen=True)
class Step:
    route: Route
    answer: Json

    @property
    def question(self) -> Question:
        return self.route.source

    @property
    def answer_in_words(self) -> str:
        return self.question.in_words(self.answer)


class Walk:
    def __init__(self, questionnaire: Questionnaire, steps: Iterable[Step] = ()) -> None:
        self.questionnaire = questionnaire
        self.steps = list(steps)

    @property
    def next_id(self) -> str:
        return self.steps[-1].route.target if self.steps else self.questionnaire.entry_id

    @property
    def question(self) -> Question | None:
        """The question to ask now: None at the end, and where a route leads to no question."""
        return self.questionnaire.by_id.get(self.next_id)

    @property
    def complete(self) -> bool:
        return self.next_id == FINISH

    @property
    def path(self) -> list[str]:
        return [step.question.id for step in self.steps]

    @property
    def outputs(self) -> JsonObject:
        return {step.question.output_key: step.answer for step in self.steps}

    @property
    def repeats(self) -> bool:
        return len(set(self.path)) < len(self.steps)

    def answer(self, answer: Json) -> None:
        if (question := self.question) is None:
            raise Refused("There is no question left to answer. Start again.")
        require_fit(question, answer)
        if question.answer_type == "select-many" and not is_empty(answer):
            answer = members(answer)
        self.steps.append(Step(question.route_for(answer), answer))

    def report(self) -> JsonObject:
        return {"path": self.path, "outputs": self.outputs, "complete": self.complete}


def require_fit(question: Question, answer: Json) -> None:
    if fits(answer, question.answer_type, question.options):
        return
    expected = EXPECTED.get(question.answer_type, "no answer until it has an answer type")
    if question.answer_type in SELECTS:
        expected += f" out of {listed(map(quoted, question.options))}"
    raise Refused(f"The answer {quoted(answer)} does not fit {question.name}. Give {expected}.")


def walk_through(questionnaire: Questionnaire, answers: JsonObject) -> Walk:
    """Walk with one answer per question id. A missing answer is empty."""
    for id, answer in answers.items():
        if id in questionnaire.by_id:
            require_fit(questionnaire.by_id[id], answer)
    walk, asked = Walk(questionnaire), set()
    while question := walk.question:
        if question in asked:
            circle = " → ".join([*walk.path[walk.path.index(question.id) :], question.id])
            raise Refused(f"These answers go round for ever: {circle}. Change one of them.")
        asked.add(question)
        walk.answer(answers.get(question.id))
    return walk
