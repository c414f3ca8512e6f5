from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from closer_cms.core.canonical import Json
from closer_cms.core.values import as_text
from questionnaires.cuddler.rules.editor import to_editor
from questionnaires.cuddler.rules.routing import Question

register = template.Library()
register.filter("as_rows", to_editor)

# Images are off because they would load from other hosts.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


@register.filter
def as_question(content: Json) -> Question:
    return Question(content)


@register.filter
def markdown(text: Json) -> SafeString:
    return mark_safe(_MARKDOWN.render(as_text(text)))
