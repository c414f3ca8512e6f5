"""Weeks and months, in the installation's time zone."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.utils import timezone

SPANS = ("week", "month")


@dataclass(frozen=True)
class Period:
    span: str
    first: date

    @classmethod
    def around(cls, span: str, day: date) -> "Period":
        """A week begins on Monday."""
        return cls(span, day.replace(day=1) if span == "month" else day - timedelta(day.weekday()))

    def __str__(self) -> str:
        return f"{self.first:%B %Y}" if self.span == "month" else f"the week of {self.first:%d %b %Y}"

    @property
    def before(self) -> "Period":
        return Period.around(self.span, self.first - timedelta(1))

    @property
    def after(self) -> "Period":
        return Period.around(self.span, self.first + timedelta(31 if self.span == "month" else 7))

    @property
    def days(self) -> list[date]:
        return [self.first + timedelta(count) for count in range((self.after.first - self.first).days)]

    @property
    def start(self) -> datetime:
        return timezone.make_aware(datetime.combine(self.first, time.min))

    @property
    def end(self) -> datetime:
        """The first moment after it."""
        return self.after.start

    @property
    def is_over(self) -> bool:
        return self.end <= timezone.now()
