"""Checks a decision service's response against the questions that it was asked."""

from collections.abc import Iterator
from fractions import Fraction

from closer_cms.core.canonical import Json, JsonObject
from closer_cms.core.findings import Finding, errors
from closer_cms.core.refusals import Refused
from closer_cms.core.values import as_object, is_number, quoted
from questionnaires.decisions.rules.questions_file import check_questions
from questionnaires.decisions.rules.ranges import Unfit
from questionnaires.decisions.rules.rulebook import CONTRADICTION, RESPONSE, RESPONSE_FIELD
from questionnaires.decisions.rules.scenario import exactly, is_probability
from questionnaires.decisions.rules.variables import Role, Variable, some_of

FIELDS = {
    "noul": ("noul",),
    "choice": ("choice", "confidence", "probabilities"),
    "score": ("score", "level", "confidence", "probabilities"),
    "number": ("number", "confidence"),
    "date": ("date", "confidence"),
}
TOLERANCE = Fraction(1, 100)  # services round what they report


def check_response(questions: JsonObject, response: Json) -> list[Finding]:
    """Findings with places in the response. Keys beside `answers`, such as `usage`, are left alone."""
    if faults := errors(check_questions(questions)):
        raise Refused("A response can be checked once the set's questions are mended.", faults)
    answers = as_object(response).get("answers")
    if not isinstance(answers, dict):
        return [RESPONSE.at(("answers",), "There is no “answers” object. Paste the whole response.")]
    findings = []
    for name, question in questions.items():
        found = _check_answer(Variable(name, Role.QUESTION, question), answers.get(name))
        findings += [finding.under("answers", name) for finding in found]
    for name in answers:
        if name not in questions:
            findings.append(RESPONSE.at(("answers", name), f"The set asks no question {quoted(name)}."))
    return findings


def _check_answer(question: Variable, answer: Json) -> Iterator[Finding]:
    if not isinstance(answer, dict):
        yield RESPONSE.at((), f"{quoted(question.name)} has no answer.")
        return
    if answer.get("type") != question.type:
        given = quoted(answer.get("type"))
        yield RESPONSE.at(
            ("type",), f"The question's type is “{question.type}”, but the answer's is {given}."
        )
        return
    faults = []
    for field in FIELDS[question.type]:
        try:
            if field not in answer:
                raise Unfit(f"A {question.type} answer needs the field “{field}”.")
            _check_field(question, field, answer[field])
        except Unfit as fault:
            faults.append(RESPONSE.at((field,), str(fault)))
    yield from faults or _contradictions(question, answer)
    for field in answer:
        if field not in ("type", *FIELDS[question.type]):
            yield RESPONSE_FIELD.at((field,), f"{quoted(field)} is no field of a {question.type} answer.")


def _contradictions(question: Variable, answer: JsonObject) -> Iterator[Finding]:
    """Where an answer's fields, each of which fits, disagree with its probabilities."""
    if "probabilities" not in FIELDS[question.type]:
        return
    field = "level" if question.type == "score" else "choice"
    given = answer["probabilities"]
    chances = {
        option: exactly(given.get(str(position) if field == "level" else option, 0))
        for option, position in question.options.items()
    }
    chosen, likeliest = question.read(answer[field]), max(chances, key=chances.__getitem__)
    if chances[likeliest] - chances[chosen] > TOLERANCE:
        yield CONTRADICTION.at(
            (field,),
            f"“{field}” is {quoted(chosen)}, with a probability of {float(chances[chosen]):g}, "
            f"but {quoted(likeliest)} is likelier, with {float(chances[likeliest]):g}.",
        )
    elif abs(exactly(answer["confidence"]) - chances[chosen]) > TOLERANCE:
        yield CONTRADICTION.at(
            ("confidence",),
            f"“confidence” is {quoted(answer['confidence'])}, but the probability of {quoted(chosen)} "
            f"is {float(chances[chosen]):g}.",
        )
    if field == "level":
        expected = sum(question.options[level] * chance for level, chance in chances.items())
        if abs(exactly(answer["score"]) - expected) > TOLERANCE * sum(question.options.values()):
            yield CONTRADICTION.at(
                ("score",),
                f"“score” is {quoted(answer['score'])}, but the probabilities make it {float(expected):g}.",
            )


def _check_field(question: Variable, field: str, given: Json) -> None:
    if field in ("noul", "confidence"):
        if not is_probability(given):
            raise Unfit(f"“{field}” is {quoted(given)}, but must be a number from 0 to 1.")
    elif field == "score":
        if not (is_number(given) and 0 <= given <= len(question.options) - 1):
            raise Unfit(
                f"“score” is {quoted(given)}, but the levels run from 0 to {len(question.options) - 1}."
            )
    elif field == "probabilities":
        _check_probabilities(question, given)
    else:
        question.read(given)


def _check_probabilities(question: Variable, given: Json) -> None:
    if not isinstance(given, dict) or not all(map(is_probability, given.values())):
        raise Unfit("“probabilities” must give each outcome a number from 0 to 1.")
    known = (
        question.options if question.type == "choice" else dict.fromkeys(map(str, question.options.values()))
    )
    if unknown := [key for key in given if key not in known]:
        raise Unfit(f"“probabilities” names {some_of(unknown)}, but the outcomes are {some_of(known)}.")
    if abs((total := sum(map(exactly, given.values()), Fraction())) - 1) > TOLERANCE:
        raise Unfit(f"The probabilities add up to {float(total):g}, not to 1.")
