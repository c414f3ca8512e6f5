"""How a pack's questions are put before a reviewer."""

from collections.abc import Iterable

from closer_cms.core.canonical import JsonObject
from closer_cms.core.findings import Finding
from closer_cms.core.sources import HEADER
from closer_cms.library.format.reviewing import ReviewHooks
from packs import faults
from packs.rules.header import plan_of
from packs.rules.question_checks import check_question


class PackReviewing(ReviewHooks):
    guide_template = "packs/guide.html"
    mark_reasons = {
        "not_fun": "Not fun",
        "chores": "Chores",
        "therapy_voice": "Therapy voice",
        "option_mismatch": "Options miss the prompt",
        "weird_option": "Weird option",
        "weak_weekday_fit": "Weak weekday fit",
        "filler_question": "Filler",
        "too_random": "Too random",
        "mechanic_overuse": "Overused mechanic",
        "duplicate": "Duplicate",
        "shaming": "Shaming",
    }

    def own_errors(self, header: JsonObject, kind: str, content: JsonObject) -> Iterable[Finding]:
        if kind == HEADER:
            return faults.header_findings(content)
        # As on the bench: a verdict covers the words, which can be judged before access and depth are set.
        return check_question(content, plan_of(header), on_bench=True)

    def batches_by_group(self, header: JsonObject) -> bool:
        return plan_of(header).enforces("review_policy")
