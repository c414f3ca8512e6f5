from tests.routes import LEAD, REVIEWERS, TEAM, Route


def routes(it):
    return [
        Route("team:activity", [], TEAM),
        Route("team:report", [], TEAM),
        Route("team:report_csv", [], TEAM),
        Route("team:guide", [], TEAM, LEAD, typed={"text": "Be bold"}),
        Route("team:guide_of_document", [it.draft], TEAM, LEAD, typed={"text": "Be bold"}),
        Route("team:formats", [], LEAD, LEAD),
        Route("team:threads", [], TEAM),
        Route("team:comment", [it.marked], TEAM, TEAM, typed={"comment": "Why?"}),
        Route("team:assignments", [], TEAM),
        Route("team:assign", ["document", it.draft], TEAM, TEAM, typed={"person": it.writer.id}),
        Route("team:claim", ["batch", it.questionnaire.batches.last()], changes=REVIEWERS),
        Route("team:my_batches", [], TEAM),
        Route("team:my_fixes", [], TEAM),
        Route("team:here", [it.batch], changes=TEAM),
        Route("team:inbox", [], TEAM, TEAM, typed={"pace": "daily"}),
        Route("team:mark_read", [], changes=TEAM, typed={"all": it.notice.pk}),
        Route("team:messages", [], LEAD),
        Route("team:send_test", [], asks=LEAD),
        Route("team:try_again", [], changes=LEAD),
        Route("team:give_up", [it.message], changes=LEAD),
        Route("team:manual", [], TEAM),
        Route("team:help", ["reviewing"], TEAM),
        Route("team:picture", ["review.png"], TEAM),
    ]
