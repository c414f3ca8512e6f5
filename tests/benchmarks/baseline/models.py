from django.db import models


class FlatQuestion(models.Model):
    """What one would write in an afternoon: one row a question, and no rules."""

    id = models.CharField(primary_key=True, max_length=200)
    pack = models.CharField(max_length=200, db_index=True, blank=True)
    type = models.CharField(max_length=20)
    text = models.TextField()
    depth = models.CharField(max_length=10)
    access = models.CharField(max_length=10)
    sex = models.CharField(max_length=10)
    tags = models.CharField(max_length=200, blank=True)

    def __str__(self):
        return self.text


for number in range(1, 7):
    for name in (f"option_{number}", f"option_{number}_id"):
        FlatQuestion.add_to_class(name, models.CharField(max_length=200, blank=True))
