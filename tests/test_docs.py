import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_rule_reference_is_up_to_date(cli):
    assert cli("rule_reference").out == (ROOT / "docs/rules.md").read_text("utf-8")


def test_every_link_between_the_docs_leads_to_a_file():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
