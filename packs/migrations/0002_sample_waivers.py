import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0001_initial"),
        ("packs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="rewriteunlock",
            name="is_spent",
            field=models.BooleanField(default=False, help_text="A release has used it up."),
        ),
        migrations.CreateModel(
            name="SampleWaiver",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.CharField(blank=True, max_length=40)),
                ("reason", models.TextField()),
                (
                    "covers",
                    models.JSONField(help_text="The hash of each of the day's questions, by primary key."),
                ),
                ("granted_at", models.DateTimeField(auto_now_add=True)),
                (
                    "failed_draw",
                    models.ForeignKey(
                        help_text="The one that made a new sample due.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="packs.draw",
                    ),
                ),
                (
                    "lead",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "pack",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sample_waivers",
                        to="library.document",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
