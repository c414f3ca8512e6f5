"""Reads a page as a browser without scripts would: its elements, its links, and what its forms would send."""

import json
from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    action: str
    method: str
    values: dict = field(default_factory=dict)
    text_fields: list = field(default_factory=list)


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.forms = [], []
        self._open_field = None
        self.feed(html)

    @property
    def links(self):
        return [
            attributes["href"] for tag, attributes in self.elements if tag == "a" and "href" in attributes
        ]

    def values_for(self, url):
        """What the first form that posts to `url` would send, untouched."""
        forms = (form for form in self.forms if form.method == "post" and form.action in ("", url))
        return next((form.values for form in forms), {})

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.elements.append((tag, attributes))
        if tag == "form":
            self.forms.append(Form(attributes.get("action", ""), attributes.get("method", "get")))
        elif tag == "option" and self._open_field:
            chosen = self.forms[-1].values[self._open_field]
            if "selected" in attributes or not chosen:
                chosen[:] = [attributes.get("value", "")]
        elif tag in ("input", "textarea", "select") and self.forms and "name" in attributes:
            self._add_field(attributes.get("type", tag), attributes)

    def _add_field(self, kind, attributes):
        form, name = self.forms[-1], attributes["name"]
        if (
            "disabled" in attributes
            or kind in ("file", "submit")
            or (kind in ("checkbox", "radio") and "checked" not in attributes)
        ):
            return
        values = form.values.setdefault(name, [])
        if editor := attributes.get("data-django-jsonform"):
            values.append(json.loads(editor)["data"])
        elif kind in ("textarea", "select"):
            self._open_field = name
            values += [""] if kind == "textarea" else []
        else:
            values.append(attributes.get("value", "on" if kind == "checkbox" else ""))
        if kind in ("text", "search", "textarea") and not editor:
            form.text_fields.append(name)

    def handle_data(self, data):
        if self._open_field and self.lasttag == "textarea":
            self.forms[-1].values[self._open_field][-1] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self._open_field = None
