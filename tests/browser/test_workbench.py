import pytest
from playwright.sync_api import expect

from closer_cms.core.canonical import to_bytes
from closer_cms.library.models import Change, Document
from packs.format import FORMAT
from tests.packs import made_up
from tests.packs.sheets.files import csv_of, edited
from tests.support import contents_of, import_json, item_of, pass_review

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


def upload(page, name, data):
    page.get_by_label("File", exact=True).set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": data}
    )
    press(page, "Preview")


def apply_to_all(page, action):
    page.locator("#action-toggle").check()
    if (across := page.locator(".actions .question a")).count():
        across.click()
    page.locator("select[name=action]").select_option(label=action)
    press(page, "Go")


def test_a_writers_sheet_becomes_a_pack(page_of, editor):
    page = page_of(editor)
    page.goto("/admin/packs/pack/")
    follow(page, "New pack from a sheet")
    header = ["Text", "Depth", "Access", *(f"Option {number}" for number in range(1, 5))]
    upload(
        page, "day trips.csv", csv_of(header, ["Where to?", "light", "free", "Sea", "Hills", "Town", "Home"])
    )
    expect(page.locator("#added")).to_contain_text("Sea · Hills · Town · Home")
    assert not Document.objects.exists()
    press(page, "Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("Day Trips")
    assert item_of(Document.objects.get(), "day_trips_001").label == "Where to?"


def test_a_pack_goes_out_is_edited_and_comes_back(page_of, editor, reviewer):
    pack = import_json(editor, made_up.pack())
    pass_review(pack, editor, reviewer)
    page = page_of(editor)
    page.goto(pack.get_absolute_url())
    with page.expect_download() as download:
        follow(page, "Export CSV")
    follow(page, "Import a sheet")
    upload(page, "treats.csv", edited(download.value.path().read_bytes(), {1: {"option_1": "Dates"}}))
    expect(page.locator("#changed")).to_contain_text("Approval lapses")
    press(page, "Import")
    expect(page.locator(".messagelist")).to_contain_text("0 new, 1 changed, 3 unchanged")
    assert item_of(pack, "treats_002").content["options"][0] == {"id": "fig", "text": "Dates"}


def test_pasted_rows_survive_a_closed_tab_until_they_are_imported(page_of, editor):
    pack, page = import_json(editor, made_up.pack()), page_of(editor)
    page.goto(pack.get_absolute_url())
    follow(page, "Import a sheet")
    page.get_by_label("Or paste rows").fill("type\ttext\nwritten\tWhat made you smile?\n")
    press(page, "Preview")
    expect(page.locator("#added")).to_contain_text("What made you smile?")
    url, again = page.url, page.context.new_page()
    page.close()

    again.goto(url)
    press(again, "Bring it back")
    press(again, "Preview")
    press(again, "Import")
    expect(again.locator(".messagelist")).to_contain_text("1 new")
    again.wait_for_load_state()
    assert again.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('closer-unsaved'))") == []


def test_a_form_is_sent_when_the_browser_has_no_room_to_keep_it(page_of, editor):
    pack, page = import_json(editor, made_up.pack()), page_of(editor)
    page.goto(pack.get_absolute_url())
    follow(page, "Edit in a grid")
    page.wait_for_load_state()
    page.evaluate(FILL_LOCAL_STORAGE)
    page.get_by_label("Text of treats_001").fill("Pie or tart?")
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved 1 question.")


def test_the_grid_saves_only_the_edited_cells(page_of, editor):
    odd = made_up.question("odd", text="\n Two\r\nlines? ")
    pack = import_json(editor, made_up.pack_of([odd, *made_up.pack(2)["questions"]]))
    page = page_of(editor)
    page.goto(pack.get_absolute_url())
    follow(page, "Edit in a grid")
    page.get_by_label("Depth of odd").select_option("deep")
    page.get_by_label("Text of treats_001").fill("Pie or tart?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Text of treats_002")).to_be_focused()
    expect(page.locator("#grid output")).to_have_text("2 cells edited")
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved 2 questions.")
    assert (item_of(pack, "odd").content, item_of(pack, "treats_001").label) == (
        odd | {"depth": "deep"},
        "Pie or tart?",
    )
    assert Change.objects.count() == 2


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


def test_an_old_pack_of_250_is_trimmed_to_a_valid_150(page_of, editor, old_pack):
    pack = import_json(editor, old_pack, repair=True)
    one_short = [item.key for item in contents_of(pack).live if len(item.content["options"]) == 3]
    page = page_of(editor)
    page.goto(pack.get_absolute_url())
    follow(page, "Import a sheet")
    page.get_by_label("Or paste rows").fill(
        "id\toption 4\n" + "".join(f"{key}\tToss a coin\n" for key in one_short[:6])
    )
    press(page, "Preview")
    page.get_by_label("Overwrite these unreleased edits").check()
    press(page, "Import")

    follow(page, "Questions")
    follow(page, "With errors")
    apply_to_all(page, "Move to the bench")
    expect(page.locator(".messagelist")).to_contain_text("Moved 100 questions to the bench.")
    follow(page, "Open the pack")
    follow(page, "Balance the split")
    press(page, "Apply")
    expect(page.locator(".messagelist")).to_contain_text("Changed the access of 39 questions.")

    trimmed = contents_of(pack)
    assert FORMAT.manifest_entry(trimmed)["counts"] == {"questions": 150, "free": 45, "premium": 105}
    assert [fault for fault in FORMAT.faults(trimmed) if fault.blocks] == []
