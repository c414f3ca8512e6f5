"""`@prepared` compiles a query once. Django takes ten times as long over a small one as the database does."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, TypeVar, cast

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from closer_cms.storage.among import among

Row = TypeVar("Row")

Slot = RawSQL
"""Stands for an argument: one value, as in `filter(item=slot)`, or many, as in `filter(item__in=slot)`."""


@dataclass(frozen=True)
class _Argument:
    index: int


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """For the few queries that most requests make. `build` runs once, so it must rest on its slots alone.

    The function that results takes a number, a text or a collection of either for each slot, and gives the rows.
    """

    @cache
    def compiled(*shapes: str) -> tuple[QuerySet[Any, Row], Any, str, Iterable[Any]]:
        rows = build(*(Slot(shape, [_Argument(index)]) for index, shape in enumerate(shapes)))
        compiler = rows.query.get_compiler(connection=cast("Any", connection))  # the proxy suits every thread
        sql, params = compiler.as_sql()
        return rows, compiler, sql, params

    @wraps(build)
    def run(*values: int | str | Iterable[Any]) -> list[Row]:
        given = [Slot("%s", [value]) if isinstance(value, int | str) else among(value) for value in values]
        slots = [each for each in given if isinstance(each, Slot)]
        if len(slots) < len(given):  # an empty collection changes the SQL, or makes it needless
            return list(build(*given))
        template, compiler, sql, params = compiled(*(slot.sql for slot in slots))
        filled = [slots[each.index].params[0] if isinstance(each, _Argument) else each for each in params]
        rows, compiler = template.all(), copy(compiler)
        compiler.as_sql = lambda: (sql, filled)
        vars(rows.query)["get_compiler"] = lambda using: compiler
        return list(rows)

    return run
