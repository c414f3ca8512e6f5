from closer_cms.core.canonical import compact
from tests.routes import EDITORS, Route


def routes(it):
    case = [it.questionnaire, it.case]
    typed = {"name": "Another", "given": compact(it.case.given)}
    return [
        Route("cases:keep", [it.questionnaire], EDITORS, EDITORS, typed=typed),
        Route("cases:accept", case, changes=EDITORS),
        Route("cases:delete", case, changes=EDITORS),
    ]
