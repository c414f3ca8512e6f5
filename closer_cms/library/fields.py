import json
from typing import Any

from django.db import models

from closer_cms.core.canonical import Json, compact

_decode = (
    json.JSONDecoder().raw_decode
)  # half the cost of `json.loads` on a short value; ours have no padding


class ExactJSONField(models.TextField):  # type: ignore[type-arg]
    """JSON kept as text, because PostgreSQL's `jsonb` forgets key order and respells numbers."""

    _pyi_private_set_type: Json  # tells django-stubs that the values are not text
    _pyi_private_get_type: Json

    def from_db_value(self, value: str | None, *context: Any) -> Json:
        return None if value is None else _decode(value)[0]

    def to_python(self, value: Json) -> Json:
        return json.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Json) -> str | None:
        return None if value is None else compact(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))
