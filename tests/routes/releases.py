from tests.routes import ALL, EDITORS, LEAD, TEAM, TOKEN, Route


def routes(it):
    named = {"name": "v3", "accept_breaking": "on"}
    return [
        Route("releases:list", [], TEAM),
        Route("releases:prepare", [], LEAD, LEAD, typed=named),
        Route("releases:release", ["v2"], TEAM),
        Route("releases:roll_back", ["v1"], LEAD, LEAD, typed=named),
        Route("releases:zip", ["v1"], TEAM),
        Route("releases:file", ["v1", "manifest.json"], TEAM),
        Route("releases:go_back", [it.question], changes=EDITORS),
        Route(
            "packs:waive_sample", [it.daily], LEAD, LEAD, typed={"reason": "No time."}, query="?day=friday"
        ),
        Route("releases:tokens", [], LEAD, LEAD, typed={"name": "Another"}),
        Route("releases:revoke", [it.token], changes=LEAD),
        Route("feed:releases", [], TOKEN),
        Route("feed:zip", ["v1"], TOKEN),
        Route("feed:file", ["v1", "manifest.json"], TOKEN),
        Route("feed:schema", ["pack.schema.json"], ALL),
    ]
