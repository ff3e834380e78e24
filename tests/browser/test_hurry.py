"""People who do not wait."""

import numpy as np
import pandas as pd
import pytest
from helpers import CASES
from playwright.sync_api import expect
from proxy import Proxy


@pytest.fixture(scope="module")
def slow_file(tmp_path_factory):
    """Columns split by spaces are read line by line, which takes a few seconds."""
    path = tmp_path_factory.mktemp("slow") / "slow.txt"
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(1000, 6)).round(3), columns=list("abcdef"))
    header, body = frame.assign(y=np.arange(1000) % 2).to_csv(sep=" ", index=False).split("\n", 1)
    path.write_text(f"{header}\n{body * 900}")
    return path


def test_quick_clicks_all_land_and_a_reconnection_replays_none(visit, server):
    with Proxy(server.port, 0.1) as proxy:
        app = visit("?dataset=drawn", proxy.url)
        for step in range(14):
            app.aim("surface", 0.05 + 0.06 * step, 0.05)
        for _ in range(10):
            app.page.get_by_role("button", name="Increase Epochs").click()
        expect(app.at_epoch(1300).wait().stage).to_have_attribute("data-rows", "28")
        proxy.cut()
        app.aim("surface", 0.5, 0.95)
        expect(app.stage).to_have_attribute("data-rows", "29")
        expect(app.wait().field("Epochs")).to_have_value("1300")


def test_a_typed_rate_and_the_click_after_it_both_count(visit):
    app = visit().press("More about this run")
    for rate, (role, name) in {"0.02": ("radio", "3D"), "0.03": ("button", "Pin this run")}.items():
        app.field("Learning rate").fill(rate)
        app.page.get_by_role(role, name=name).click()
    app.field("Learning rate").fill("0.04")
    app.page.get_by_role("button", name="Pin this run").click()
    app.field("Learning rate").fill("0.05")
    assert b"learning rate 0.05," in app.download("Download the animation")
    app.field("Learning rate").fill("0.06")
    expect(app.click("Show the code").page.get_by_role("dialog")).to_contain_text("rate=0.06")
    app.page.keyboard.press("Escape")
    app.shows("Pin 1: learning rate 0.03").shows("Pin 2: learning rate 0.04").shows("Drag to turn it")
    expect(app.page.get_by_role("dialog")).to_have_count(0)


def test_a_button_that_moves_under_the_pointer_is_still_clicked(visit):
    app = visit()
    app.page.get_by_role("button", name="Pin this run").hover()
    app.page.mouse.down()
    app.page.locator(".ll-stage").evaluate("stage => (stage.style.paddingTop = '80px')")
    app.page.mouse.up()
    app.shows("Pin 1")


def test_a_double_click_resets_the_zoom_and_does_not_count_as_a_click(visit):
    app, panel = visit("?dataset=drawn&landscape=1"), "landscape"
    address, whole = app.page.url, app.plot(panel, "plot.layout.xaxis.range")
    box = app.panel(panel).locator(".nsewdrag").bounding_box()
    app.page.mouse.move(box["x"] + 30, box["y"] + 30)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 150, box["y"] + 150, steps=4)
    app.page.mouse.up()
    assert app.wait().plot(panel, "plot.layout.xaxis.range") != whole
    app.page.mouse.dblclick(box["x"] + 60, box["y"] + 60, delay=60)
    app.page.wait_for_timeout(500)
    assert (app.wait().plot(panel, "plot.layout.xaxis.range"), app.page.url) == (whole, address)


def test_stop_turns_a_file_away_and_other_clicks_wait_their_turn(visit, slow_file):
    app = visit("data").upload(CASES / "clean.csv")
    app.page.get_by_label("Upload your own table").set_input_files(slow_file)
    app.shows("Reading…").click("Stop").shows("Stopped. Nothing was changed").shows("clean.csv: 40 rows")
    app.page.reload()
    app.wait().shows("clean.csv: 40 rows").page.get_by_label("Upload your own table").set_input_files(slow_file)
    app.shows("Reading…").go("Explain").shows("900,000 usable rows")


def test_choosing_a_target_and_escaping_at_once(visit):
    app = visit("data").upload(b"x,z,outcome\n" + b"1,a,fine\n2,b,fine\n3,a,fine\n4,b,fine\n" * 5)
    app.page.get_by_role("combobox", name="Or choose another target").click()
    app.page.get_by_role("option", name="z", exact=True).click()
    app.page.keyboard.press("Escape")
    app.shows("mine.csv: 20 rows").shows("“b” in “z”")


def test_a_rejected_value_stays_on_screen_with_its_reason(visit):
    app = visit("evaluate")
    app.field("Cost of a false positive").fill("50")
    app.field("Cost of a false negative").fill("-5")
    app.click("Set the threshold from the costs").shows("above 0. It is still 1.").shows("Threshold 0.5")
    expect(app.field("Cost of a false negative")).to_have_value("-5")
    app.field("Cost of a false negative").fill("5,000")
    app.click("Set the threshold from the costs").shows("Threshold 0.0099")
    assert "above 0" not in app.main.inner_text()
    app.go("Predict").type("mean radius", "big").shows("Correct the marked value")
    assert "Predicted benign" not in app.main.inner_text()


def test_a_reload_does_not_wait_for_the_server_either(visit, server):
    with Proxy(server.port) as proxy:
        app = visit("?dataset=iris", proxy.url)
        for _ in range(3):
            app.page.get_by_role("button", name="Increase Epochs").click()
        app.field("Learning rate").fill("0.7")
        app.page.reload()
        expect(app.wait().at_epoch(1300).field("Learning rate")).to_have_value("0.7")


def test_back_counts_from_an_edit_that_is_still_on_its_way(visit, server):
    with Proxy(server.port) as proxy:
        app = visit("", proxy.url).type("Epochs", 600).type("Epochs", 700)
        for epochs in ("800", "900"):
            app.field("Epochs").fill(epochs)
            app.field("Epochs").press("Enter")
        app.page.evaluate("history.back()")
        app.wait().at_epoch(800).page.go_forward()
        app.at_epoch(900).wait().page.evaluate("history.go(-3)")
        app.at_epoch(600)


def test_back_a_click_and_back_again_stops_before_the_click(visit, server):
    with Proxy(server.port) as proxy:
        app = visit("", proxy.url).type("Epochs", 600).type("Epochs", 800).type("Epochs", 1000)
        app.page.evaluate("new Promise((done) => { onpopstate = () => setTimeout(done); history.back(); })")
        app.page.get_by_role("button", name="Increase Epochs").click()
        app.page.evaluate("history.back()")
        app.wait().at_epoch(800).page.go_forward()
        app.at_epoch(900)


@pytest.mark.parametrize("pause", [0, 80, 400])
def test_back_and_forward_over_the_same_pictures_keep_the_connection(visit, pause):
    app = visit("?dataset=drawn").type("Learning rate", 0.2).type("Learning rate", 0.3)
    for way in ("back", "forward") * 3 + ("back",):
        app.page.evaluate(
            f"new Promise((done) => {{ onpopstate = () => setTimeout(done, {pause}); history.{way}(); }})"
        )
    expect(app.wait().field("Learning rate")).to_have_value("0.2")
    app.type("Epochs", 40).at_epoch(40)


def test_a_column_is_renamed_as_soon_as_it_is_opened(visit, server):
    with Proxy(server.port) as proxy:
        app = visit("data", proxy.url).upload(CASES / "clean.csv")
        app.page.get_by_role("checkbox", name="More about age").click()
        box = app.page.get_by_label("Name", exact=True)
        box.fill("")
        box.press_sequentially("in years\n", delay=90)
        expect(app.wait().page.get_by_role("checkbox", name="in years", exact=True)).to_be_checked()
        expect(app.page.get_by_role("checkbox", name="dose", exact=True)).to_be_checked()
