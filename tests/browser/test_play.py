from django.urls import reverse
from playwright.sync_api import expect

from tests.packs.made_up import pack, pack_of, question
from tests.support import import_json, item_of


def one_of_each_type():
    wide = {"min": 0, "max": 100, "min_label": "Cold", "max_label": "Hot"}
    return pack_of(
        [
            question("many", "multi_choice", "free"),
            question("locked", "single_choice", "premium"),
            question("one", "single_choice", "free"),
            question("rate", "scale", "free"),
            question("slide", "scale", "free", scale=wide),
            question("quick", "this_or_that", "free", text="Sunrise or sunset?"),
            question("write", "written", "free", answer={"max_length": 12}),
        ]
    )


def test_a_free_couple_answers_every_type_and_finds_its_answers_at_the_end(editor, page_of):
    treats, page = import_json(editor, one_of_each_type()), page_of(editor)
    page.goto(reverse("play:play", args=[treats.pk]))
    onwards = page.locator("[data-next]")

    def answer(number, *choices):
        expect(page.get_by_text(f"{number} of 6")).to_be_visible()
        expect(onwards).to_have_text("Skip")
        for choice in choices:
            page.get_by_label(choice, exact=True).check()

    for number, choices in enumerate([["Fig many", "Lime many"], ["Fig one", "Kiwi one"], ["4"]], 1):
        answer(number, *choices)
        onwards.click()
    answer(4)
    page.get_by_role("slider").fill("70")
    page.get_by_role("slider").press("Enter")
    answer(5, "Sunset")
    onwards.click()
    answer(6)
    page.get_by_role("textbox").press_sequentially("<b>Your</b> laugh")
    expect(page.get_by_text("12 of 12")).to_be_visible()
    page.get_by_role("link", name="Back", exact=True).click()
    expect(page.get_by_label("Sunset", exact=True)).to_be_checked()
    onwards.click()
    expect(page.get_by_role("textbox")).to_have_value("<b>Your</b> ")
    onwards.click()

    given = ["Fig many, Lime many", "Kiwi one", "4", "70", "Sunset", "<b>Your</b>"]
    expect(page.locator("[data-recap] strong")).to_have_text(given)
    expect(page.get_by_text("Locked until they pay: 1 premium question.")).to_be_visible()
    page.get_by_role("link", name="Play again").click()
    answer(1)


def test_a_reviewer_comments_and_sends_back_without_losing_their_place(editor, reviewer, page_of):
    treats, page = import_json(editor, pack(3)), page_of(reviewer)
    second = item_of(treats, "treats_002")
    page.goto(f"{reverse('play:play', args=[treats.pk])}?couple=premium&at={second.pk}")
    page.get_by_role("link", name="Comment").click()
    page.locator("[data-threads] textarea").fill("This one drags.")
    page.locator("[data-threads]").get_by_role("button", name="Post").click()
    expect(page.locator("[data-threads] textarea")).to_have_count(0)

    page.get_by_role("link", name="Send back").click()
    page.get_by_label("Not fun").check()
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Finish").click()
    expect(page.get_by_text("2 of 3")).to_be_visible()
    expect(page.locator(".game .badge.marked")).to_be_visible()
    expect(page.get_by_text("This one drags.")).to_be_visible()
