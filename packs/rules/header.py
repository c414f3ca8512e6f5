"""How a pack's header is stored: what reviewers read under `header`, and the lead's `plan` beside it."""

from collections.abc import Sequence

from closer_cms.core.canonical import JsonObject
from closer_cms.core.values import as_text
from packs.rules.pack_checks import COUNT_KEYS, counts_of, in_canonical_order
from packs.rules.plan import DAILY_POLICIES, Plan

DERIVED_KEYS = {"access", "questions", *COUNT_KEYS, *DAILY_POLICIES}


def stored_header(fields: JsonObject, plan: Plan) -> JsonObject:
    own = {key: value for key, value in fields.items() if key not in DERIVED_KEYS}
    return {"header": in_canonical_order(own), "plan": plan.to_json()}


def plan_of(header: JsonObject) -> Plan:
    return Plan.from_json(header["plan"])


def pack_id_of(header: JsonObject) -> str:
    return as_text(header["header"].get("id"))


def file_name_of(header: JsonObject) -> str:
    return plan_of(header).file_of(pack_id_of(header))


def file_header(header: JsonObject, questions: Sequence[JsonObject] = ()) -> JsonObject:
    """All of the pack's file but its questions."""
    plan = plan_of(header)
    derived = {"access": plan.access, **counts_of(questions), **plan.policies}
    return in_canonical_order(header["header"] | derived)


def header_words(header: JsonObject) -> JsonObject:
    """What a verdict on the header covers. A policy in somebody's own words ships too, so it counts."""
    own_policies = {
        name: text for name, text in plan_of(header).policies.items() if text != DAILY_POLICIES[name]
    }
    return {key: value for key, value in header["header"].items() if key != "id"} | own_policies
