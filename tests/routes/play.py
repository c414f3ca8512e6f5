from tests.routes import EDITORS, TEAM, Route


def routes(it):
    return [
        Route("play:play", [it.pack], TEAM, query=f"?couple=premium&version=released&at={it.question.pk}"),
        Route("play:fortnight", [it.daily], TEAM, query="?couple=premium"),
        Route("play:order", [it.pack], TEAM),
        Route("play:mix", [it.pack], EDITORS, EDITORS),
    ]
