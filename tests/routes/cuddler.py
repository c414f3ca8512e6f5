from tests.routes import EDITORS, TEAM, Route


def routes(it):
    whole, step = [it.questionnaire], [it.step]
    return [
        Route("admin:cuddler_questionnairedocument_changelist", [], TEAM),
        Route("cuddler:new", [], EDITORS, EDITORS, typed={"title": "Pick a film"}),
        Route("cuddler:preview", [], asks=TEAM, typed={"instructions": "*Hello*"}),
        Route("cuddler:document", whole, TEAM),
        Route("cuddler:add", whole, EDITORS, EDITORS, typed={"title": "Who drives?"}),
        Route("cuddler:order", whole, changes=EDITORS),
        Route("cuddler:walk", whole, TEAM, asks=TEAM, typed={"answer": "no such option"}),
        Route("cuddler:routes", whole, EDITORS, query=f"?after={it.step.pk}"),
        Route("cuddler:surroundings", step, TEAM),
        Route("cuddler:examples", whole, TEAM),
        Route("cuddler:download_examples", whole, TEAM),
        Route("cuddler:item", step, TEAM, EDITORS, typed={"title": "How tired are you?"}),
        Route("cuddler:duplicate", step, changes=EDITORS),
        Route("cuddler:move", step, changes=EDITORS, typed={"direction": "up"}),
        Route("cuddler:delete", step, EDITORS, EDITORS),
    ]
