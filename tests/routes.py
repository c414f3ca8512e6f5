"""Every URL of the site, and who may do what there. `it` is a furnished scene."""

import json
from dataclasses import dataclass, field

from django.urls import reverse

from closer_cms.core.canonical import to_bytes
from closer_cms.library.admin.importing import CarriedFiles
from closer_cms.review.actions.verdicts import Seen
from questionnaires.decisions.rules.grid import to_grid
from tests.scene import sample_files
from tests.support import PASSWORD, item_of

NOBODY = frozenset()
LEAD = frozenset({"lead"})
EDITORS = LEAD | {"editor"}
REVIEWERS = LEAD | {"reviewer"}
TEAM = EDITORS | REVIEWERS
SIGNED_IN = TEAM | {"outsider"}
TOKEN = frozenset({"token"})
ALL = SIGNED_IN | TOKEN | {"anonymous", "former"}


@dataclass
class Route:
    name: str
    args: list
    opens: frozenset = NOBODY
    """Who gets the page."""

    changes: frozenset = NOBODY
    """Who changes something by posting its form."""

    asks: frozenset = NOBODY
    """Who gets an answer to a post that stores nothing."""

    typed: dict = field(default_factory=dict)
    """What is posted, over what the page's own form holds."""

    query: str = ""

    @property
    def url(self):
        return reverse(self.name, args=[getattr(arg, "pk", arg) for arg in self.args]) + self.query


def routes(it):
    return [
        *frame(it),
        *people(it),
        *library(it),
        *review(it),
        *releases(it),
        *packs(it),
        *sheets(it),
        *hints(it),
        *cuddler(it),
        *decisions(it),
    ]


def frame(it):
    new_password = {
        "old_password": PASSWORD,
        "new_password1": "quite another",
        "new_password2": "quite another",
    }
    return [
        Route("home", [], ALL),
        Route("health", [], ALL),
        Route("admin:index", [], SIGNED_IN),
        Route("admin:login", [], ALL),
        Route("admin:logout", [], asks=SIGNED_IN),
        Route("admin:password_change", [], SIGNED_IN, SIGNED_IN, typed=new_password),
        Route("admin:password_change_done", [], SIGNED_IN),
        Route("admin:jsi18n", [], SIGNED_IN),
    ]


def people(it):
    person = [it.writer.user]
    return [
        Route("people:list", [], LEAD, LEAD, typed={"username": "newcomer"}),
        Route("people:person", person, LEAD, LEAD, typed={"roles": ["Lead"]}),
        Route("people:reset_password", person, changes=LEAD),
        Route("people:deactivate", person, changes=LEAD),
        Route("people:reactivate", [it.former.user], changes=LEAD),
        Route("people:lift_lockout", person, changes=LEAD),
    ]


def library(it):
    pack = to_bytes(sample_files()["gone.json"] | {"id": "back"})
    return [
        Route(
            "library:import",
            [],
            EDITORS,
            asks=EDITORS,
            typed={"carried": CarriedFiles.pack({"a.json": pack})},
        ),
        Route("library:session", [], TEAM),
        Route("library:deleted", [], EDITORS),
        Route("library:download_draft", [it.pack], EDITORS),
        Route("library:delete_document", [it.draft], changes=EDITORS),
        Route("library:document_history", [it.pack], TEAM),
        Route("library:item_history", [it.question], TEAM),
        Route("library:change", [it.last_change], TEAM),
        Route("library:restore_document", [it.first_change], changes=EDITORS),
        Route("library:restore_item", [it.first_revision], changes=EDITORS),
    ]


def review(it):
    waiting = str(Seen.now(it.waiting))
    mark = {"mark": waiting, "reason": "duplicate", "scope": "prompt_only"}
    return [
        Route("review:queue", [], TEAM),
        Route("review:batch", [it.batch], TEAM, REVIEWERS, typed={"approve": waiting}),
        Route("review:summary", [it.batch], TEAM),
        Route("review:waive", [it.batch], changes=LEAD, typed={"seen": str(Seen.now(it.contested))}),
        Route("review:submit", [it.draft], changes=EDITORS),
        Route("review:sweep", [it.draft], REVIEWERS, REVIEWERS, typed=mark),
        Route("review:mark", [it.waiting], REVIEWERS, REVIEWERS, typed=mark),
        Route("review:withdraw", [it.mark], changes=REVIEWERS),
        Route("review:to_fix", [], TEAM),
    ]


def releases(it):
    named = {"name": "v3", "accept_breaking": "on"}
    return [
        Route("releases:list", [], TEAM),
        Route("releases:prepare", [], LEAD, LEAD, typed=named),
        Route("releases:release", ["v2"], TEAM),
        Route("releases:roll_back", ["v1"], LEAD, LEAD, typed=named),
        Route("releases:zip", ["v1"], TEAM),
        Route("releases:file", ["v1", "manifest.json"], TEAM),
        Route("releases:tokens", [], LEAD, LEAD, typed={"name": "Another"}),
        Route("releases:revoke", [it.token], changes=LEAD),
        Route("feed:releases", [], TOKEN),
        Route("feed:zip", ["v1"], TOKEN),
        Route("feed:file", ["v1", "manifest.json"], TOKEN),
        Route("feed:schema", ["pack.schema.json"], ALL),
    ]


def packs(it):
    written = {"type": "written", "text": "What made you laugh today?"}
    in_bulk = {"action": "bench", "_selected_action": it.waiting.pk}
    return [
        Route("admin:packs_pack_changelist", [], TEAM),
        Route("admin:packs_question_changelist", [], TEAM, EDITORS, typed=in_bulk),
        Route("packs:new", [], TEAM, EDITORS, typed={"title": "Road trip"}),
        Route("packs:document", [it.pack], TEAM),
        Route("packs:header", [it.header], TEAM, EDITORS, typed={"title": "Nights"}),
        Route("packs:plan", [it.pack], LEAD, LEAD, typed={"mix_note": "Short on purpose."}),
        Route("packs:report", [it.daily], TEAM),
        Route("packs:unlock", [it.pack], LEAD, LEAD, typed={"note": "Again."}),
        Route("packs:draw_sample", [it.daily], changes=REVIEWERS, typed={"day": "tuesday"}),
        Route("packs:draw", [it.draw], TEAM, REVIEWERS, typed={"approve": str(Seen.now(it.drawn))}),
        Route("packs:write", [it.draft], TEAM, EDITORS, typed=written),
        Route("packs:item", [it.marked], TEAM, EDITORS, typed={"text": "Which will it be?"}),
        Route("packs:preview_new", [it.draft], asks=TEAM, typed=written),
        Route("packs:preview", [it.marked], asks=TEAM, typed=written),
        Route("packs:remove", [it.marked], changes=EDITORS),
    ]


def sheets(it):
    rows = {"pasted": "text\nWhat made you laugh today?"}
    marks = {"pasted": f"id,reasons,scope\n{it.waiting.key},duplicate,prompt_only"}
    return [
        Route(
            "packs:grid",
            [],
            EDITORS,
            EDITORS,
            typed={f"{it.waiting.pk}-text": "Which will it be?"},
            query=f"?q={it.waiting.key}",
        ),
        Route("packs:balance", [it.draft], EDITORS, EDITORS),
        Route("packs:new_from_sheet", [], EDITORS, asks=EDITORS, typed=rows),
        Route("packs:import_sheet", [it.draft], EDITORS, asks=EDITORS, typed=rows),
        Route("packs:export", [it.pack, "csv"], EDITORS),
        Route("packs:export_list", ["csv"], EDITORS),
        Route("packs:template", ["xlsx"], EDITORS),
        Route("packs:mark_sheet", [it.draft], REVIEWERS, REVIEWERS, typed=marks),
        Route("packs:export_marks", [it.draft, "csv"], REVIEWERS),
    ]


def hints(it):
    return [
        Route("hints:words", [], LEAD, LEAD, typed={"therapy": "hold space"}),
        Route("hints:look_alikes", [], TEAM),
        Route("hints:index", [], asks=TEAM),
        Route("hints:nearest", [], asks=TEAM, typed={"item": it.unsent.pk}),
        Route("hints:dismiss", it.pair, changes=TEAM),
        Route("hints:reopen", it.dismissed, changes=TEAM),
    ]


def cuddler(it):
    whole, step = [it.questionnaire], [it.step]
    return [
        Route("admin:cuddler_questionnairedocument_changelist", [], TEAM),
        Route("cuddler:new", [], EDITORS, EDITORS, typed={"title": "Pick a film"}),
        Route("cuddler:preview", [], asks=TEAM, typed={"instructions": "*Hello*"}),
        Route("cuddler:document", whole, TEAM),
        Route("cuddler:add", whole, EDITORS, EDITORS, typed={"title": "Who drives?"}),
        Route("cuddler:order", whole, changes=EDITORS),
        Route("cuddler:walk", whole, TEAM),
        Route("cuddler:examples", whole, TEAM),
        Route("cuddler:download_examples", whole, TEAM),
        Route("cuddler:item", step, TEAM, EDITORS, typed={"title": "How tired are you?"}),
        Route("cuddler:duplicate", step, changes=EDITORS),
        Route("cuddler:move", step, changes=EDITORS, typed={"direction": "up"}),
        Route("cuddler:delete", step, EDITORS, EDITORS),
    ]


def decisions(it):
    whole, decision = [it.decision_set], [it.decision]
    reworded = json.dumps({"type": "date", "instructions": "By when do we answer?"})
    grid = json.dumps(to_grid({"rows": [], "otherwise": "care"}))
    question = {
        "id": "is_polite",
        "definition": json.dumps({"type": "noul", "instructions": "Is it polite?"}),
    }
    return [
        Route("admin:decisions_decisionset_changelist", [], TEAM),
        Route("decisions:new", [], TEAM, EDITORS, typed={"id": "triage"}),
        Route("decisions:document", whole, TEAM),
        Route("decisions:add", [it.decision_set, "input"], TEAM, EDITORS, typed=question),
        Route("decisions:try", whole, TEAM),
        Route("decisions:response", whole, TEAM, asks=TEAM, typed={"response": "{}"}),
        Route("decisions:item", decision, TEAM, EDITORS, typed={"definition": reworded}),
        Route("decisions:delete", decision, changes=EDITORS),
        Route("decisions:move_up", decision, changes=EDITORS),
        Route("decisions:table", [item_of(it.decision_set, "desk")], TEAM, EDITORS, typed={"grid": grid}),
        Route("decisions:remove_table", decision, changes=EDITORS),
    ]
