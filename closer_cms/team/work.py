"""The work that a person can have: a document, a batch or a fix. And which of it is whose."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from closer_cms.accounts.roles import Role
from closer_cms.core.values import quoted
from closer_cms.library.models import Document, Item, Revision
from closer_cms.review.models import Batch, Entry, Verdict
from closer_cms.review.queue import marks_to_fix
from closer_cms.team.models import Assignment

MODELS: dict[str, Any] = {"document": Document, "batch": Batch, "fix": Item}
ROLES = {"batch": Role.REVIEWER, "fix": Role.EDITOR}


@dataclass(frozen=True)
class Work:
    """An item stands for the fix of its mark."""

    subject: Document | Batch | Item

    @classmethod
    def named_by(cls, row: Any) -> "Work":
        """For an assignment, or a notice of one."""
        return cls(row.batch or row.item or row.document)

    def __str__(self) -> str:
        name = quoted(str(self.subject), 100)
        return f"the fix of {name}" if self.kind == "fix" else name

    @property
    def title(self) -> str:
        """For a list of work."""
        return {"document": "", "batch": "Review: ", "fix": "Fix: "}[self.kind] + str(self.subject)

    @property
    def kind(self) -> str:
        return next(kind for kind, model in MODELS.items() if isinstance(self.subject, model))

    @property
    def role(self) -> Role | None:
        """What it takes to do it. Anybody in the team can look after a document."""
        return ROLES.get(self.kind)

    @property
    def document(self) -> Document:
        return self.subject if isinstance(self.subject, Document) else self.subject.document

    @property
    def batch(self) -> Batch | None:
        return self.subject if isinstance(self.subject, Batch) else None

    @property
    def item(self) -> Item | None:
        return self.subject if isinstance(self.subject, Item) else None

    @property
    def url(self) -> str:
        return self.subject.get_absolute_url()

    @property
    def assign_url(self) -> str:
        return reverse("team:assign", args=[self.kind, self.subject.pk])

    @property
    def claim_url(self) -> str:
        return reverse("team:claim", args=[self.kind, self.subject.pk])

    @property
    def lookup(self) -> Q:
        """Finds its assignment."""
        if self.kind == "document":
            return Q(document=self.subject, batch=None, item=None)
        return Q(batch=self.batch, item=self.item)

    def is_open(self) -> bool:
        if self.batch:
            return self.batch.entries.waiting().exists()
        if self.item:
            return marks_to_fix().filter(item=self.item).exists()
        return not self.document.is_deleted

    def read_assignment(self) -> Assignment | None:
        return assignments_of(self.kind).filter(self.lookup).select_related("person").first()


def assignments_of(kind: str) -> QuerySet[Assignment]:
    """Those that hold. That of a fix ends with the mark that it was given for."""
    if kind == "document":
        return Assignment.objects.filter(batch=None, item=None)
    if kind == "batch":
        return Assignment.objects.exclude(batch=None)
    marks = Verdict.objects.open_marks().filter(item=OuterRef("item"), given_at__lte=OuterRef("assigned_at"))
    return Assignment.objects.filter(Exists(marks))


def open_assignments() -> QuerySet[Assignment]:
    """Those with something left to do, the soonest due first."""
    is_open = (
        Q(batch=None, item=None)
        | Exists(Entry.objects.waiting().filter(batch=OuterRef("batch")))
        | Q(pk__in=assignments_of("fix").values("pk"), item__in=marks_to_fix().values("item"))
    )
    assignments = Assignment.objects.filter(is_open, document__is_deleted=False)
    return assignments.select_related("person", "document", "batch__document", "item__document")


def documents_of(person: User) -> QuerySet[Any]:
    """The primary keys of the documents that they have."""
    return assignments_of("document").filter(person=person).values("document")


def owners_of(document: int | None) -> list[int]:
    """The primary key of the person who has the document, if anybody has."""
    return list(assignments_of("document").filter(document=document).values_list("person", flat=True))


def batches_of(person: User) -> set[int]:
    """The primary keys of the batches that they have."""
    return set(assignments_of("batch").filter(person=person).values_list("batch", flat=True))


def items_of(person: User, items: QuerySet[Item]) -> QuerySet[Item]:
    """Those that they have changed, or whose fix they have."""
    return items.filter(_has_fix(person) | _changed_by(person))


def theirs_to_fix(person: User) -> QuerySet[Item]:
    """Items whose fix they have and, unless somebody else has it, those that they changed or look after."""
    falls_to_them = Q(document__in=documents_of(person)) | _changed_by(person)
    is_taken = Q(pk__in=assignments_of("fix").values("item"))
    return Item.objects.filter(_has_fix(person) | (falls_to_them & ~is_taken))


def _has_fix(person: User) -> Q:
    return Q(pk__in=assignments_of("fix").filter(person=person).values("item"))


def _changed_by(person: User) -> Exists:
    return Exists(Revision.objects.filter(item=OuterRef("pk"), change__author=person))
