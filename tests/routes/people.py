from django.contrib.auth.models import User

from closer_cms.accounts.links import link_for
from tests.routes import ALL, LEAD, Route


def routes(it):
    person = [it.writer.user]
    link = [it.writer.user, link_for(User.objects.get(pk=it.writer.id)).split("/")[-2]]
    chosen = {"new_password1": "quite another", "new_password2": "quite another"}
    return [
        Route("joining:choose_password", link, ALL, ALL, typed=chosen),
        Route("joining:ask_for_reset", [], ALL),
        Route("joining:sso", []),
        Route("joining:sso_return", []),
        Route("people:list", [], LEAD, LEAD, typed={"username": "newcomer"}),
        Route("people:person", person, LEAD, LEAD, typed={"roles": ["Lead"]}),
        Route("people:reset_password", person, changes=LEAD),
        Route("people:deactivate", person, changes=LEAD),
        Route("people:reactivate", [it.former.user], changes=LEAD),
        Route("people:lift_lockout", person, changes=LEAD),
    ]
