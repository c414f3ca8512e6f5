"""Marks the unlocks that a release has used up."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def mark_spent(apps: Any, schema_editor: Any) -> None:
    later = apps.get_model("releases", "Shipment").objects.filter(
        document=OuterRef("pack"), release__released_at__gt=OuterRef("granted_at")
    )
    apps.get_model("packs", "RewriteUnlock").objects.filter(Exists(later)).update(is_spent=True)


class Migration(migrations.Migration):
    dependencies = [("packs", "0002_sample_waivers"), ("releases", "0003_shipments_of_earlier_releases")]
    operations = [migrations.RunPython(mark_spent, migrations.RunPython.noop)]
