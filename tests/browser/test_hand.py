"""The Playground under the hand: dragging, drawing, pointing and swiping."""

import re
from itertools import pairwise

from helpers import run_of
from playwright.sync_api import expect
from proxy import Proxy


def hold(app, name, share):
    box = app.page.get_by_role("slider", name=name).bounding_box()
    app.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
    app.page.mouse.down()


def sampled_figure(app):
    return re.search(r"[\d.]+% right\s+by sampling", app.stage.inner_text())[0]


def test_the_rate_and_the_epochs_redraw_before_release(visit):
    app = visit("?dataset=blobs").ladder_is_fetched()
    before, slow = (len(app.sent), len(app.requests)), run_of("blobs", learning_rate=0.0001)
    hold(app, "Learning rate slider", 0.01)
    app.shows(f"{slow.history.loss.iloc[-1]:.3f} on").shows(f"{slow.model.coefficients.estimate['x']:.4g} × x")
    assert "other learning rates" in app.plot("loss", "plot.data.map(({ name }) => name)")
    assert (len(app.sent), len(app.requests)) == before
    while_held = sampled_figure(app)
    app.page.mouse.up()
    expect(app.wait().field("Learning rate")).to_have_value("0.0001")
    assert (sampled_figure(app), "learning_rate=0.0001" in app.page.url) == (while_held, True)
    assert "other learning rates" not in app.plot("loss", "plot.data.map(({ name }) => name)")

    hold(app, "Epochs slider", 0.01)
    assert "epochs=500" in app.at_epoch(1).page.url
    app.page.mouse.up()
    assert "epochs=1" in app.wait().at_epoch(1).page.url

    app.open("?dataset=election&sweep=1")
    assert "other learning rates" in app.plot("loss", "plot.data.map(({ name }) => name)")


def test_a_drawing_follows_the_hand(visit):
    app = visit("?dataset=drawn").press("Add orange").click_chart("surface", 0.1, 0.9)
    mouse, equation = app.page.mouse, app.page.locator(".ll-footer")

    def rows(count):
        expect(app.stage).to_have_attribute("data-rows", str(count))

    rows(15)
    mouse.move(*app.place(1, 1))
    mouse.down()
    address = app.page.url
    for x in (3, 6, 9):
        before = equation.inner_text()
        mouse.move(*app.place(x, 1))
        expect(equation).not_to_have_text(before)
    assert app.page.url == address
    mouse.up()
    assert app.wait().page.url.split("drawing=")[1][70:75] == str(2020 * 9 + 20 * 1 + 1)
    app.click_chart("surface", 0.9, 0.9)
    rows(14)
    app.press("More about this run").click("Add by keyboard").type("x", 9).page.keyboard.press("Escape")
    app.press("More about this run").main.evaluate("main => main.scrollTo(0, 0)")
    rows(15)
    app.click("Clear all").shows("Training starts once")
    for pen, x in (("Add blue", 2), ("Add orange", 8)):
        app.press(pen)
        mouse.move(*app.place(x, 1))
        mouse.down()
        mouse.move(*app.place(x, 9), steps=5)
        mouse.up()
    assert int(app.shows("100.0% right").wait().stage.get_attribute("data-rows")) > 30
    for _ in range(3):
        app.click("Undo last")
    rows(15)


def test_pointing_works_out_a_row_or_any_place(visit):
    app = visit("?dataset=sea_lions")
    card = app.panel("surface").locator(".ll-card")
    body, skull = run_of("sea_lions").setup.problem.table.frame[["body_length_cm", "skull_length_mm"]].max()
    app.page.mouse.move(*app.place(body, 225))
    expect(card).to_contain_text(re.compile(r"What if.*225 × .*P = 1 / "))
    x, y = app.plot(
        "surface", "[...plot.data[3].y].map((y, at) => [plot.data[3].x[at], y]).sort((a, b) => b[1] - a[1])[0]"
    )
    app.page.mouse.move(*app.place(x, y))
    expect(card).to_contain_text(re.compile(rf"This row is Male.*{skull:g} × .*classed Male"))
    app.page.mouse.move(0, 0)
    expect(card).to_be_hidden()


def swipe(app, start, end):
    touch = app.page.context.new_cdp_session(app.page)
    for step in range(9):
        x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    app.page.wait_for_timeout(200)  # or the page would glide on
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return app.wait().main.evaluate("main => main.scrollTop")


def test_a_phone_scrolls_over_charts_and_forgives_a_finger(visit):
    app = visit("?dataset=drawn", width=360, height=800, has_touch=True, is_mobile=True)
    scrubber = app.page.get_by_role("slider", name="Epoch", exact=True).bounding_box()
    assert scrubber["width"] > 300
    assert scrubber["y"] + scrubber["height"] <= app.panel("surface").bounding_box()["y"]
    x, y = app.place(2, 3)
    app.page.touchscreen.tap(x - 13, y + 10)
    expect(app.stage).to_have_attribute("data-rows", "13")
    assert swipe(app.wait(), app.place(3.5, 2), app.place(3.5, 9)) == 0
    assert f"{int(2020 * 3.5 + 20 * 9):05}" in app.page.url
    x, y = app.place(9.5, 0.5)
    assert swipe(app, (x, y), (x, y - 400)) > 300
    expect(app.stage).to_have_attribute("data-rows", "13")
    for name in ("Learning rate slider", "Epochs slider"):
        expect(app.page.get_by_role("slider", name=name)).to_be_in_viewport()
    labels = sorted(
        (label.bounding_box() for label in app.page.locator(".ll-ends > *").all()), key=lambda box: box["y"]
    )
    assert len(labels) == 3
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(labels))
    assert max(box["x"] + box["width"] for box in labels) <= 360


def test_on_a_slow_line_a_point_can_be_dragged_again_at_once(visit, server):
    with Proxy(server.port) as proxy:
        app = visit("?dataset=drawn", proxy.url)
        places = [app.place(*place) for place in ((2, 3), (1, 9), (9, 1))]
        for start, end in pairwise(places):
            app.page.mouse.move(*start)
            app.page.mouse.down()
            app.page.mouse.move(*end)
            app.page.mouse.up()
        assert f"drawing={2020 * 9 + 20 * 1}" in app.wait().page.url
        assert (app.stage.get_attribute("data-rows"), app.page.locator(".ll-echo").count()) == ("14", 0)
