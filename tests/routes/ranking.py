from tests.routes import LEAD, Route


def routes(it):
    return [
        Route("ranking:figures", [], LEAD, LEAD, typed={"pasted": f"id,likes\n{it.question.key},7"}),
        Route("ranking:remove_column", [it.column], changes=LEAD),
    ]
