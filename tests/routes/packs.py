from closer_cms.review.actions.verdicts import Seen
from packs.rules.room import OTHER_ACCESS
from tests.routes import EDITORS, LEAD, REVIEWERS, TEAM, Route


def routes(it):
    written = {"type": "written", "text": "What made you laugh today?"}
    in_bulk = {"action": "bench", "_selected_action": it.waiting.pk}
    other_access = OTHER_ACCESS[it.unsent.facets["access"]]
    ticked = {"take": f"{it.unsent.pk}:{it.unsent.stamp}:{other_access}"}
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
        Route("packs:replace", [], EDITORS, asks=EDITORS, typed={"find": "the", "put": "a"}),
        Route("packs:fill", [it.draft], EDITORS, EDITORS, typed=ticked),
        Route("packs:trim", [it.draft], EDITORS, EDITORS, typed=ticked),
    ]
