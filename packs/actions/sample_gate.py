import random

from closer_cms.accounts.roles import Actor, Role
from closer_cms.core.refusals import NotAllowed, Refused, Stale
from closer_cms.core.values import counted
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document
from closer_cms.review.actions.verdicts import CHANGED, Objection, Seen, mark
from closer_cms.review.models import Verdict
from closer_cms.review.permission import OWN_WORDS, barred
from closer_cms.review.state import Review
from closer_cms.storage.lock import library_lock
from packs.gate import SAMPLE_SIZE, Status, gates
from packs.models import Draw, DrawnQuestion


def draw_sample(actor: Actor, pack: Document, day: str) -> Draw:
    """Asking again gives the open draw back, so that nobody can draw until the sample suits."""
    actor.require(Role.REVIEWER, "draw a sample")
    with library_lock():
        contents = Contents.of(Document.objects.get(pk=pack.pk))
        gate = next((gate for gate in gates(contents) if gate.day == day), None)
        if gate is None:
            raise Refused("That day needs no sample: its words are the ones that last shipped.")
        if gate.draw and gate.status is Status.OPEN:
            return gate.draw
        if gate.status is not Status.DUE:
            raise Refused(f"{gate} There is no new draw.")
        review = Review.of(gate.questions)
        if unapproved := sum(not review.is_cleared(item) for item in gate.questions):
            raise Refused(f"{counted(unapproved, 'question')} of that day must pass review before the draw.")
        draw = Draw.objects.create(
            pack=pack,
            day=day,
            drawn_from={str(item.pk): item.words_hash for item in gate.questions},
            drawn_by=actor.user,
            released_version=contents.document.released_version,
        )
        sample = random.SystemRandom().sample(gate.questions, min(SAMPLE_SIZE, len(gate.questions)))
        DrawnQuestion.objects.bulk_create(DrawnQuestion(draw=draw, item=item) for item in sample)
        return draw


def find_fun(actor: Actor, draw: Draw, seen: Seen) -> None:
    actor.require(Role.REVIEWER, "judge a sample")
    with library_lock():
        drawn = _unjudged(draw, seen)
        if barred(actor, [drawn.item]):
            raise NotAllowed(OWN_WORDS)
        drawn.is_fun, drawn.judged_by = True, actor.user
        drawn.save()


def find_not_fun(actor: Actor, draw: Draw, seen: Seen, objection: Objection) -> Verdict:
    with library_lock():
        verdict = mark(actor, seen, objection)
        drawn = _unjudged(draw, seen)
        drawn.is_fun, drawn.judged_by, drawn.mark = False, actor.user, verdict
        drawn.save()
        return verdict


def _unjudged(draw: Draw, seen: Seen) -> DrawnQuestion:
    drawn = draw.questions.select_related("item").filter(item=seen.item_id).first()
    if drawn is None or not seen.words_hash == drawn.item.words_hash == draw.drawn_from[str(seen.item_id)]:
        raise Stale(CHANGED)
    if drawn.is_fun is not None:
        raise Refused("This one has been judged already, and a sample's answers stand.")
    return drawn
