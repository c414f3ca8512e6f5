"""The routing as boxes and arrows, ready to be written as SVG.

Graphviz is given only sizes, never anyone's text, so the layout needs no fonts and nothing needs escaping.
"""

import json
import textwrap
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from closer_cms.core.findings import Finding
from questionnaires.cuddler.rules.flow import Flow
from questionnaires.cuddler.rules.routing import FINISH, Question, Questionnaire, Route

# A larger picture cannot be read, and its layout takes far more than linear time.
QUESTIONS_PER_PART = 40
ARROWS_PER_PART = 120

CHANGED = "(changed)"
LINE_HEIGHT = 17
LABEL_LINES = 4
POINTS_PER_INCH = 72

_graphviz = threading.Lock()  # it keeps its state in globals


@dataclass(eq=False)
class Text:
    """Lines around a centre."""

    lines: list[str]
    padding: int = 0
    x: int = 0
    y: int = 0

    @property
    def width(self) -> int:
        return round(max(sum(map(_letter_width, line)) for line in self.lines)) + 4 * self.padding

    @property
    def height(self) -> int:
        return LINE_HEIGHT * len(self.lines) + 2 * self.padding

    @property
    def left(self) -> int:
        return self.x - self.width // 2

    @property
    def top(self) -> int:
        return self.y - self.height // 2

    @property
    def rows(self) -> list[tuple[int, str]]:
        """Each line with the height of its middle."""
        first = self.top + self.padding + LINE_HEIGHT // 2
        return [(first + LINE_HEIGHT * number, line) for number, line in enumerate(self.lines)]


@dataclass(eq=False)
class Box:
    kind: str
    text: Text
    question: Question | None = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Arrow:
    kind: str
    tail: Box
    head: Box
    label: Text | None = None
    description: str = ""
    path: str = ""


@dataclass
class Picture:
    boxes: list[Box]
    arrows: list[Arrow]
    width: int = 0
    height: int = 0


@dataclass(frozen=True)
class Marks:
    """What has changed, by the index of each question whose routing has: the numbers of the routes to mark."""

    routes: Mapping[int, Collection[int | None]] = field(default_factory=dict)
    start: bool = False


def parts(questionnaire: Questionnaire) -> list[list[Question]]:
    """The questions in their order, cut into runs that each make a readable picture."""
    runs: list[list[Question]] = []
    arrows = 0
    for question in questionnaire.questions:
        own = len({route.target for route in question.routes})
        if not runs or len(runs[-1]) == QUESTIONS_PER_PART or arrows + own > ARROWS_PER_PART:
            runs.append([])
            arrows = 0
        runs[-1].append(question)
        arrows += own
    return runs


def draw(
    questionnaire: Questionnaire,
    part: Sequence[Question],
    faults: Mapping[int, list[Finding]],
    marks: Marks | None = None,
) -> Picture:
    """`faults` are by the index of their question."""
    reached, marks = set(Flow(questionnaire).reached), marks or Marks()
    boxes = {
        question: _question_box(
            question, faults.get(question.index, []), question in reached, question.index in marks.routes
        )
        for question in part
    }

    def box_for(target: str) -> Box:
        """Each end gets a box of its own, which keeps arrows short."""
        if target == FINISH:
            return Box("end", Text(["Finish"], padding=6))
        if (question := questionnaire.by_id.get(target)) is None:
            return Box("missing", Text([_short(target) or "Nowhere", "No such question"], padding=8))
        elsewhere = Box("elsewhere", Text([_short(question.title), "In another part"], padding=8), question)
        return boxes.setdefault(question, elsewhere)

    arrows = []
    if questionnaire.entry in part or (questionnaire.entry is None and part[0].index == 0):
        start, entry = Box("start", Text(["Start"], padding=6)), box_for(questionnaire.entry_id)
        label = Text([CHANGED], padding=3) if marks.start else None
        arrows.append(Arrow("live changed" if marks.start else "live", start, entry, label))
    for question in part:
        bundles = defaultdict(list)
        for route in question.routes:
            is_changed = route.number in marks.routes.get(question.index, ())
            bundles[route.target, route in question.live_routes, is_changed].append(route)
        heads = {target: box_for(target) for target, _, _ in bundles}
        for (target, live, is_changed), routes in bundles.items():
            arrows.append(_arrow(boxes[question], heads[target], routes, live, is_changed))
    ends = (box for arrow in arrows for box in (arrow.tail, arrow.head))
    return _laid_out(Picture(list(dict.fromkeys(ends)), arrows))


def _question_box(question: Question, faults: list[Finding], reached: bool, is_rerouted: bool) -> Box:
    kind, caption = "question", question.type_name
    # The caption says in words what the colour says.
    if any(fault.is_error for fault in faults):
        kind, caption = "question faulty", f"{caption} · has errors"
    elif not reached:
        kind, caption = "question unreached", f"{caption} · never asked"
    elif faults:
        kind, caption = "question doubtful", f"{caption} · has warnings"
    caption += " · routes changed" * is_rerouted
    title = textwrap.wrap(question.title[:200], width=28, max_lines=3, placeholder="…")
    return Box(kind, Text([*title, caption], padding=9), question, [fault.message for fault in faults])


def _arrow(tail: Box, head: Box, routes: list[Route], live: bool, is_changed: bool) -> Arrow:
    """One arrow for all routes between two boxes that are equally alive."""
    words = [f"{route.number}. {route.words}" if route.number else route.words for route in routes]
    lines = [_short(line) for line in words]
    if len(lines) > LABEL_LINES:
        lines[LABEL_LINES - 1 :] = [f"and {len(lines) - LABEL_LINES + 1} more"]
    if not live:
        lines.append("(never taken)")
    kind = "broken" if head.kind == "missing" else "live" if live else "dead"
    lines = (lines if routes[0].source.rules else []) + [CHANGED] * is_changed
    label = Text(lines, padding=3) if lines else None
    return Arrow(kind + " changed" * is_changed, tail, head, label, "\n".join(words))


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 34 else line[:33] + "…"


def _letter_width(letter: str) -> float:
    """A generous guess, in pixels, at the stylesheet's font size."""
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MWmw@%…":
        return 13
    return 9.5 if letter.isupper() else 4.5 if letter in " fijlrt.,:;'!" else 7.8


def _laid_out(picture: Picture) -> Picture:
    number = {box: index for index, box in enumerate(picture.boxes)}
    import pygraphviz  # `validate` should not wait for it

    with _graphviz:
        graph = pygraphviz.AGraph(directed=True, strict=False, ranksep=0.3, nodesep=0.35)
        graph.node_attr.update(shape="box", fixedsize="true", label="")
        for box, index in number.items():
            width, height = box.text.width / POINTS_PER_INCH, box.text.height / POINTS_PER_INCH
            graph.add_node(index, width=width, height=height)
        for index, arrow in enumerate(picture.arrows):
            graph.add_edge(number[arrow.tail], number[arrow.head], id=index, label=_blank(arrow.label))
        layout = json.loads(graph.draw(format="json0", prog="dot", args="-Gpad=0"))
        graph.close()

    picture.width, picture.height = (round(float(side)) for side in layout["bb"].split(",")[2:])

    def point(pair: str) -> tuple[int, int]:
        x, y = map(float, pair.split(",")[-2:])
        return round(x), round(picture.height - y)

    for node in layout["objects"]:
        text = picture.boxes[int(node["name"])].text
        text.x, text.y = point(node["pos"])
    for edge in layout["edges"]:
        arrow = picture.arrows[int(edge["id"])]
        tip, start, *curve = ("{},{}".format(*point(pair)) for pair in edge["pos"].split())
        arrow.path = f"M{start} C{' '.join(curve)} L{tip}"
        if arrow.label:
            arrow.label.x, arrow.label.y = point(edge["lp"])
    return picture


def _blank(label: Text | None) -> str:
    """A Graphviz label that only holds room."""
    if label is None:
        return ""
    size = f'fixedsize="true" width="{label.width}" height="{label.height}"'
    return f'<<table border="0" cellpadding="0" cellspacing="0"><tr><td {size}></td></tr></table>>'
