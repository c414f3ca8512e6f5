from django.apps.registry import Apps
from django.db import migrations

from closer_cms.library.derived import derive_again


def derive(apps: Apps, schema_editor: object) -> None:
    derive_again(apps)


class Migration(migrations.Migration):
    """Fills the new keys, the tags among the facets, and search texts that hold a question's words alone."""

    dependencies = [("library", "0002_repeat_and_count_keys"), ("review", "0001_initial")]

    operations = [migrations.RunPython(derive, migrations.RunPython.noop)]
