"""A few walks that together take every live route."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from closer_cms.core.canonical import JsonObject
from questionnaires.cuddler.rules.flow import Flow
from questionnaires.cuddler.rules.routing import Question, Questionnaire, Route
from questionnaires.cuddler.rules.walk import Step, Walk

# Each walk costs a pass over all routes, and a questionnaire can need as many walks as it has routes.
# This bounds their product, and never cuts short a questionnaire of up to 1,000 live routes.
EFFORT = 1_000_000


@dataclass(frozen=True)
class Examples:
    walks: list[Walk]
    live_routes: int
    routes_left_out: int

    def as_json(self) -> JsonObject:
        return {
            "liveRoutes": self.live_routes,
            "routesLeftOut": self.routes_left_out,
            "examples": [_example_json(walk) for walk in self.walks],
        }


def example_paths(questionnaire: Questionnaire) -> Examples:
    flow = Flow(questionnaire)
    untaken = set(flow.routes)
    walks = []
    for routes in islice(_covering(flow, untaken), EFFORT // max(len(flow.routes), 1)):
        untaken.difference_update(routes)
        walks.append(Walk(questionnaire, (Step(route, route.source.live_routes[route]) for route in routes)))
    return Examples(walks, len(flow.routes), len(untaken))


def _covering(flow: Flow, untaken: set[Route]) -> Iterator[list[Route]]:
    """Ways through that each take something from `untaken`, which the caller keeps up to date."""
    while not untaken.isdisjoint(routes := _richest_way(flow, untaken)):
        yield routes
    # What remains turns back in a loop, or lies on the way to such a turn.
    yield from (_way_through(flow, route) for route in reversed(flow.routes) if route in untaken)


def _richest_way(flow: Flow, untaken: set[Route]) -> list[Route]:
    """Of the ways from the entry to the end that never turn back, one with the most untaken routes."""
    gain: dict[Question | None, int] = {None: 0}
    best: dict[Question, Route] = {}
    for question in reversed(flow.reached):
        for route in question.live_routes:
            after = flow.questionnaire.after(route)
            if after is not question and after in gain:
                total = gain[after] + (route in untaken)
                if total > gain.get(question, -1):
                    gain[question], best[question] = total, route
    return list(_follow(flow, flow.questionnaire.entry, best))


def _way_through(flow: Flow, route: Route) -> list[Route]:
    """The shortest way to a route, and on to the end if there is one."""
    backwards = [route]
    while arrival := flow.way_in.get(backwards[-1].source):
        backwards.append(arrival)
    return [*reversed(backwards), *_follow(flow, flow.questionnaire.after(route), flow.way_out)]


def _follow(flow: Flow, question: Question | None, choice: dict[Question, Route]) -> Iterator[Route]:
    while question and (route := choice.get(question)):
        yield route
        question = flow.questionnaire.after(route)


def _example_json(walk: Walk) -> JsonObject:
    """Answers by question id, as `walk` reads them; or in turn, where a question is asked twice."""
    if walk.repeats:
        return {"answersInTurn": [step.answer for step in walk.steps], **walk.report()}
    return {"answers": {step.question.id: step.answer for step in walk.steps}, **walk.report()}
