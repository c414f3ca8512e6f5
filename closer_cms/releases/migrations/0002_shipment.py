import django.db.models.deletion
from django.db import migrations, models

import closer_cms.library.fields


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0001_initial"),
        ("releases", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Shipment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revisions",
                    closer_cms.library.fields.ExactJSONField(
                        default=dict,
                        help_text="Each item's revision, by primary keys, in the app's order. Empty: withdrawn.",
                    ),
                ),
                (
                    "faulty",
                    closer_cms.library.fields.ExactJSONField(
                        default=list, help_text="The items that were imported as shipped with an error."
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        help_text="The last version of the document that it holds whole, or 0, if a release holds any.",
                        null=True,
                    ),
                ),
                ("is_rollback", models.BooleanField(default=False)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shipments",
                        to="library.document",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        help_text="None: imported as shipped.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shipments",
                        to="releases.release",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
