"""A student's answer in a real tab, with its history and its storage."""

from playwright.sync_api import expect

WRONG, RIGHT = "The probability rises by the same amount", "The odds are multiplied by the same number"


def test_an_answer_outlasts_a_reload_back_and_a_lecturers_link(visit):
    app = visit("learn?lesson=1").click(WRONG, "radio").shows("Not quite.").click("Next lesson")
    app.page.reload()
    expect(app.wait().page.get_by_role("radio", name="(answered)")).to_have_count(1)
    app.page.go_back()
    app.wait().shows("Not quite.")
    app.open("learn?lesson=1")
    expect(app.page.get_by_role("radio", name=WRONG)).to_be_checked()
    app.open("learn?lesson=1&view.answer=2").shows(f"This answer came with the link. Yours is “{WRONG}”.")
    app.click("Make it my answer").shows(f"Your first answer was “{WRONG}”.")
    expect(app.page.get_by_role("radio", name=RIGHT)).to_be_checked()
