from tests.routes import LEAD, Route


def routes(it):
    person = [it.writer.user]
    return [
        Route("people:list", [], LEAD, LEAD, typed={"username": "newcomer"}),
        Route("people:person", person, LEAD, LEAD, typed={"roles": ["Lead"]}),
        Route("people:reset_password", person, changes=LEAD),
        Route("people:deactivate", person, changes=LEAD),
        Route("people:reactivate", [it.former.user], changes=LEAD),
        Route("people:lift_lockout", person, changes=LEAD),
    ]
