from collections.abc import Mapping
from fractions import Fraction

from django import template

from closer_cms.core.canonical import Json, JsonObject
from questionnaires.decisions.display import facts_of, table_words

register = template.Library()
register.filter("facts_of", facts_of)


@register.inclusion_tag("decisions/rows.html")
def decision_table(name: str, table: Json, fired: Mapping[int, Fraction] | None = None) -> JsonObject:
    """With `fired`, each row shows how likely it was to decide."""
    return table_words(table, fired or {}) | {"name": name, "is_run": fired is not None}
