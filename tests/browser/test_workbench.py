from collections import Counter

import pytest
from playwright.sync_api import expect

from closer_cms.core.canonical import to_bytes
from closer_cms.library.models import Change
from packs.format import FORMAT
from tests.packs import made_up
from tests.packs.steps import edit
from tests.support import contents_of, import_json, item_of

FILL_LOCAL_STORAGE = """() => {
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try { localStorage.setItem(size, "x".repeat(size)); } catch {}
  }
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.locator("#content").get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def choose(page, menu, name):
    page.get_by_text(menu, exact=True).click()
    follow(page, name)


def paste(page, text):
    """Through the real clipboard, into whatever has the focus."""
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def apply_to_all(page, action):
    page.locator("#action-toggle").check()
    if (across := page.locator(".actions .question a")).count():
        across.click()
    page.locator("select[name=action]").select_option(label=action)
    press(page, "Go")


def test_a_form_is_sent_when_the_browser_has_no_room_to_keep_it(page_of, editor):
    pack, page = import_json(editor, made_up.pack()), page_of(editor)
    page.goto(pack.get_absolute_url())
    choose(page, "Edit", "Edit in a grid")
    page.wait_for_load_state()
    page.evaluate(FILL_LOCAL_STORAGE)
    page.get_by_label("Question of treats_001").fill("Pie or tart?")
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved 1 question.")


@pytest.mark.firefox
def test_the_grid_saves_only_the_edited_cells(page_of, editor):
    odd = made_up.question("odd", text="\n Two\r\nlines? ")
    pack = import_json(editor, made_up.pack_of([odd, *made_up.pack(2)["questions"]]))
    page = page_of(editor)
    page.goto(pack.get_absolute_url())
    choose(page, "Edit", "Edit in a grid")
    page.get_by_label("Depth of odd").select_option("deep")
    page.get_by_label("Question of treats_001").fill("Pie or tart?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Question of treats_002")).to_be_focused()
    expect(page.locator("#grid output")).to_have_text("2 cells edited")
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved 2 questions.")
    assert (item_of(pack, "odd").content, item_of(pack, "treats_001").label) == (
        odd | {"depth": "deep"},
        "Pie or tart?",
    )
    assert Change.objects.count() == 2


def test_the_grid_moves_by_keyboard_and_takes_a_pasted_block(page_of, editor):
    pack, page = import_json(editor, made_up.pack(3)), page_of(editor)
    page.goto(f"/admin/packs/grid/?pack={pack.pk}")
    page.get_by_label("Type of treats_001").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_label("Question of treats_002")).to_be_focused()
    page.keyboard.press("F2")
    page.keyboard.press("ArrowLeft")  # now inside the text
    expect(page.get_by_label("Question of treats_002")).to_be_focused()

    page.get_by_label("Type of treats_002").focus()
    paste(page, "Riddle\tWrong block?\nscale\t\nWritten\tNo row for me?")
    expect(page.locator("#pasted")).to_contain_text("“Riddle” is no type; 2 cells fell outside this page")
    press(page, "Undo the paste")
    expect(page.locator("#grid output")).to_be_empty()

    page.get_by_label("Type of treats_002").focus()
    paste(page, 'multi choice\t"Two\nlines, ""quoted""?"\t"Go" on\r\nThis or that\t"Sun or snow?\t\r\n')
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved 2 questions.")
    second, third = (item.content for item in contents_of(pack).live[1:])
    assert (second["type"], second["text"]) == ("multi_choice", 'Two\nlines, "quoted"?')
    assert (second["options"][0]["text"], third["text"], "options" in third) == (
        '"Go" on',
        '"Sun or snow?',
        False,
    )


def test_back_does_not_put_old_cells_over_a_colleagues_save(page_of, editor, lead):
    pack, page = import_json(editor, made_up.pack(2)), page_of(editor)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/admin/packs/grid/?pack={pack.pk}")
    page.get_by_label("Question of treats_001").fill("Mine?")
    follow(page, "Back to the list")
    edit(lead, pack, "treats_001", text="Theirs?")
    page.go_back()
    expect(page.get_by_label("Question of treats_001")).to_have_value("Mine?")
    press(page, "Save")
    expect(page.locator("#grid .errorlist")).to_contain_text("It now reads “Theirs?")


def test_on_a_phone_the_filters_the_columns_and_save_are_in_reach(page_of, editor):
    pack, page = (
        import_json(editor, made_up.pack(60)),
        page_of(editor, viewport={"width": 390, "height": 800}),
    )
    fits = "document.documentElement.scrollWidth <= innerWidth"
    for url in (pack.get_absolute_url(), "/admin/packs/pack/", f"/admin/packs/question/?pack={pack.pk}"):
        page.goto(url)
        assert page.evaluate(fits), url
    expect(page.get_by_text("Filters", exact=True)).to_be_in_viewport()
    expect(page.locator("#result_list .badge").first).to_be_in_viewport(ratio=1)
    follow(page, "Edit in a grid")
    assert page.evaluate(fits)
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_in_viewport()


@pytest.mark.firefox
def test_a_bulk_action_asks_and_keeps_the_selection(page_of, editor):
    pack = import_json(editor, made_up.pack(60))
    page = page_of(editor)
    page.goto(f"/admin/packs/question/?pack={pack.pk}&access=premium")
    apply_to_all(page, "Add or remove tags…")
    page.get_by_label("Tags to add").fill("cosy")
    press(page, "Change the tags")
    expect(page.locator(".messagelist")).to_contain_text("Changed the tags of 59 questions.")
    assert [item.content["tags"] for item in contents_of(pack).live] == [[]] + [["cosy"]] * 59


@pytest.fixture(params=["made up", "real"])
def old_pack(request):
    """250 questions, of which the first 106 have too few options."""
    if request.param == "real":
        return (request.getfixturevalue("shared") / "samples" / "legacy_250.json").read_bytes()
    pack = made_up.pack(250, free=75, key="legacy")
    for question in pack["questions"][:106]:
        del question["options"][3]
    return to_bytes(pack)


def next_step(page, name):
    page.get_by_label("Next step").get_by_role("link", name=name).click()
    page.wait_for_load_state()


def test_an_old_pack_of_250_becomes_a_valid_150_by_its_next_steps(page_of, editor, old_pack):
    pack, page = import_json(editor, old_pack, repair=True), page_of(editor)
    page.goto(pack.get_absolute_url())
    next_step(page, "Trim to the plan")
    press(page, "Move to the bench")
    expect(page.locator(".messagelist")).to_contain_text("moving 100 questions to the bench")

    next_step(page, "Mend them in a grid")
    page.get_by_label("Type of").first.focus()
    paste(page, "This or that\n" * 6)
    press(page, "Save")
    follow(page, "Open the pack")
    next_step(page, "Balance the split")
    press(page, "Apply")
    expect(page.get_by_label("Next step")).to_contain_text("Submit for review")

    trimmed = contents_of(pack)
    assert FORMAT.manifest_entry(trimmed)["counts"] == {"questions": 150, "free": 45, "premium": 105}
    assert Counter(item.facets["type"] for item in trimmed.live) == {"single_choice": 144, "this_or_that": 6}
    assert [fault for fault in FORMAT.faults(trimmed) if fault.blocks] == []
