"""Each kind of visitor tries every URL, and gets exactly what tests/routes.py says."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.markup import Markup
from tests.routes import ALL, routes
from tests.scene import furnish
from tests.writes import undone


@pytest.fixture
def scene(db):
    return furnish()


def url_names(resolver, prefix=""):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield f"{prefix}{pattern.name}"


def is_let_in(response):
    if response.status_code == 302 and response.wsgi_request.path == reverse("admin:logout"):
        return False  # sent home, since there is nobody to sign out
    is_sent_to_sign_in = response.get("Location", "").startswith(reverse("admin:login"))
    return response.status_code in (200, 302) and not is_sent_to_sign_in


def test_the_table_lists_every_url(scene):
    assert {route.name for route in routes(scene)} == set(url_names(get_resolver()))


@pytest.mark.parametrize("visitor", sorted(ALL))
def test_a_visitor_may_do_what_the_table_says_and_no_more(scene, client_of, visitor):
    def arrive():
        if visitor == "token":
            return Client(headers={"Authorization": f"Bearer {scene.secret}"})
        return Client() if visitor == "anonymous" else client_of(getattr(scene, visitor))

    lead, allowed, done = client_of(scene.lead), set(), set()
    for route in routes(scene):
        rights = {"opens": route.opens, "changes": route.changes, "asks": route.asks}
        allowed |= {(route.name, deed) for deed, who in rights.items() if visitor in who}
        # Everybody posts the form as the lead was shown it: not seeing a form is no protection.
        shown = lead.get(route.url).text if route.opens and (route.changes or route.asks) else ""
        filled = Markup(shown).values_for(route.url) | route.typed
        with undone():
            client = arrive()
            with undone() as writes:
                if is_let_in(client.get(route.url)):
                    done.add((route.name, "opens"))
                assert writes == [], f"opening {route.name} writes"
            with undone() as writes:
                is_answered = is_let_in(client.post(route.url, filled))
            if route.asks and is_answered:
                done.add((route.name, "asks"))
            elif writes:
                done.add((route.name, "changes"))

    assert done == allowed
