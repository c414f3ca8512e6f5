"""A stored questionnaire's routing picture, with each question linked to its form."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from closer_cms.core.findings import Finding
from closer_cms.library.contents import Contents, Fault
from closer_cms.library.models import Item
from questionnaires.cuddler.rules.picture import draw
from questionnaires.cuddler.rules.routing import Question, Questionnaire


def routing_picture(
    contents: Contents, questionnaire: Questionnaire, part: Sequence[Question], faults: Iterable[Fault]
) -> SafeString:
    items = contents.live
    index_of = {item: index for index, item in enumerate(items)}
    by_question: dict[int, list[Finding]] = defaultdict(list)
    for fault in faults:
        if fault.item in index_of:
            by_question[index_of[fault.item]].append(fault)
    picture = draw(questionnaire, part, by_question)
    following = items[part[-1].index + 1 :]
    context = {
        "picture": picture,
        "boxes": [(box, box.question and items[box.question.index]) for box in picture.boxes],
        "first": part[0].index + 1,
        "last": part[-1].index + 1,
        "total": len(items),
        "is_partial": len(part) < len(items),
        "next_part": following and url_of_row(following[0]),
    }
    return render_to_string("cuddler/picture.html", context)


def url_of_row(question: Item) -> str:
    """The questionnaire's page, opened at the part that holds this question."""
    return reverse("cuddler:document", args=[question.document_id], query={"at": question.pk})
