from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0003_derive_columns"),
        ("review", "0002_suggestions_and_reasons"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="verdict",
            name="marks_by_item",
        ),
        migrations.AddIndex(
            model_name="verdict",
            index=models.Index(
                condition=models.Q(("withdrawn_at", None)),
                fields=["item", "id", "is_mark", "words_hash"],
                name="standing_verdicts",
            ),
        ),
        migrations.AddIndex(
            model_name="verdict",
            index=models.Index(
                condition=models.Q(("is_mark", True), ("withdrawn_at", None)),
                fields=["item"],
                name="standing_marks",
            ),
        ),
    ]
