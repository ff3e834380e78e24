import re
from urllib.parse import urlencode

import numpy as np
import pytest
from helpers import run_of
from playwright.sync_api import expect
from scipy.special import expit

from core.datasets.library import built_in

FIRST_START = (0, -3, 2)


def test_a_first_visit_says_what_this_is_and_plays_once_from_a_wrong_boundary(visit):
    app = visit("data", reduced_motion="no-preference")
    app.page.get_by_role("link", name="Playground", exact=True).click()
    app.page.wait_for_function("document.querySelector('[data-epoch]')?.dataset.epoch < 30")
    assert float(re.search(r"([\d.]+)% right\s+by threshold", app.stage.inner_text())[1]) < 60
    app.page.get_by_label("Speed").select_option("16")
    app.at_epoch(500).wait().shows("logistic regression")
    assert "epoch=" not in app.page.url
    for name in ("surface", "loss", "accuracy"):
        box = app.panel(name).locator(".main-svg").first.bounding_box()
        assert box["height"] > 150
        assert box["y"] + box["height"] <= 768
    last = run_of("breast_cancer", start=FIRST_START).history.iloc[-1]
    figures = re.findall(r"([\d.]+%) right\s+by (\w+)", app.stage.inner_text())
    assert figures == [(f"{last.sampled_accuracy:.1%}", "sampling"), (f"{last.threshold_accuracy:.1%}", "threshold")]
    app.press("Start lesson 1").shows("From a line to a probability").page.get_by_role(
        "link", name="Playground", exact=True
    ).click()
    app.stage.wait_for()
    assert app.stage.get_attribute("data-epoch") == "500"
    app.choose("Dataset", "Upload your own…").shows("Upload your own table")


def test_one_epoch_drives_everything_with_no_server_call(visit):
    app, run = visit("?dataset=breast_cancer&view.details=1").at_epoch(500), run_of("breast_cancer")
    app.ladder_is_fetched()
    before = len(app.sent), len(app.requests)
    app.click("Step back").at_epoch(499)
    app.page.get_by_role("button", name="Play", exact=True).click()
    app.at_epoch(500).page.get_by_role("button", name="Play", exact=True).click()
    app.page.wait_for_function(
        "((epoch) => epoch > 20 && epoch < 400)(+document.querySelector('[data-epoch]').dataset.epoch)"
    )
    app.click("Pause")
    scrubber = app.page.get_by_role("slider", name="Epoch", exact=True)
    for key in ("Home", *["ArrowRight"] * 7):
        scrubber.press(key)
    app.click("Step forward").at_epoch(8).shows(f"{run.history.loss[8]:.3f} on")
    assert before == (len(app.sent), len(app.requests))

    bias, radius, texture = run.model.recipe.to_own_units @ run.path.weights[8]
    app.shows(f"{radius:.4g} × mean radius")
    x, y, z = app.plot("surface", "[[...plot.data[0].x], [...plot.data[0].y], plot.data[0].z.map((row) => [...row])]")
    np.testing.assert_allclose(z, expit(bias + radius * np.array(x) + texture * np.array(y)[:, None]), atol=1e-5)
    edge_x, edge_y = np.array(app.plot("surface", "[plot.data.at(-1).x, plot.data.at(-1).y]"), float)
    assert np.nanmax(np.abs(bias + radius * edge_x + texture * edge_y)) < 1e-4
    wrong = sum(((d.rows.X @ run.path.weights[8] >= 0) != d.rows.y).sum() for d in (run.setup.training, run.setup.test))
    assert app.plot("surface", "plot.data.at(-2).x.length") == wrong
    scrubber.press(" ")
    expect(app.page.get_by_role("button", name="Pause")).to_be_visible()


def test_a_change_retrains_at_once_and_keeps_the_zoom(visit):
    app = visit()
    box = app.panel("loss").locator(".nsewdrag").bounding_box()
    app.page.mouse.move(box["x"] + 30, box["y"] + 20)
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + 200, box["y"] + 120, steps=4)
    app.page.mouse.up()
    zoomed = app.wait().plot("loss", "plot.layout.xaxis.range")
    assert zoomed[1] < 400
    app.type("Learning rate", 0.017).type("Epochs", 700).at_epoch(700)
    app.shows(
        f"{run_of('breast_cancer', learning_rate=0.017, epochs=700, start=FIRST_START).history.loss.iloc[-1]:.3f} on"
    )
    assert app.plot("loss", "plot.layout.xaxis.range") == zoomed
    app.page.get_by_role("slider", name="Learning rate slider").press("ArrowRight")
    expect(app.wait().field("Learning rate")).to_have_value("0.02")
    app.field("Learning rate").fill("0.002")
    app.field("Learning rate").press("ArrowUp")
    assert "learning_rate=0.003" in app.wait().page.url
    app.panel("loss").hover()
    with app.page.expect_download() as picture:
        app.panel("loss").get_by_label("Download as PNG").click()
    assert picture.value.path().read_bytes().startswith(b"\x89PNG")


def test_every_dataset_opens_with_its_story_even_in_mid_play(visit):
    app = visit().press("More about this run")
    for entry in list(built_in().values())[1:]:
        app.page.get_by_role("button", name="Play", exact=True).click()
        app.choose("Dataset", entry.title).at_epoch(entry.settings.epochs).shows(entry.credit)
        expect(app.page.get_by_test_id("stSidebar")).to_contain_text(entry.story)


def test_views_of_none_one_and_many_features(visit):
    app = visit("?dataset=penguins&features=").shows("With no features")
    app.choose("Features", "species")
    assert app.plot("surface", "plot.layout.xaxis.ticktext") == ["Adelie", "Chinstrap", "Gentoo"]
    app.choose("Features", "body_mass_g").choose("Features", "bill_depth_mm").shows("standardised weight")
    grown = app.plot("weights", "plot.data[1].x[0]")
    app.page.get_by_role("slider", name="Epoch", exact=True).fill("3")
    assert 0 < app.wait().plot("weights", "plot.data[1].x[0]") < grown / 3
    app.page.get_by_role("slider", name="Epoch", exact=True).press("End")
    app.press("Slice").choose("Feature across", "→ body_mass_g").choose("Feature up", "↑ species")
    app.shows("holding bill_depth_mm = 17.")
    assert app.press("3D").plot("solid", "plot.data[0].type") == "surface"
    app.click("Step back").at_epoch(499)
    assert app.plot("solid", "plot._fullData[0].visible") is True
    app.press("Along z").shows("z, the log-odds")


def test_the_sea_lion_through_the_page(visit):
    app = visit("predict?dataset=sea_lions").type("body_length_cm", 240).type("skull_length_mm", 260)
    app.shows("Predicted Male, with P(Female) = 2.93%").shows("Sampled:")
    app.press("Best fit").shows("Best fit (Firth)").shows("P(Female) = 14.15%")


def test_a_blow_up_is_explained_and_cured(visit):
    app = visit("?learning_rate=1000&penalty=l2&strength=1").shows("blew up")
    assert "NaN" not in app.main.inner_text()
    app.click("Lower the rate").at_epoch(500).shows("Changed to learning rate")
    app.shows("crushes the weights").click("Use it as the summed-loss λ")
    assert app.page.locator(".ll-warning").count() == 0


def test_pins_and_the_landscape(visit):
    app = visit("?dataset=blobs").click("Pin this run").type("Learning rate", 0.01).shows("Pin 1: learning rate 0.5")
    app.press("Loss landscape").shows("A slice").click_chart("landscape", 0.9, 0.9)
    start = app.plot("landscape", "[plot.data[1].x[0], plot.data[1].y[0]]")
    assert start[0] > 2
    assert start[1] < 0
    app.press("More about this run").click("Type a start").type("Weight up", 3).click("Start from there")
    assert app.plot("landscape", "plot.data[1].y[0]") == 3


def test_four_pins_and_a_diagnosis_leave_every_chart_in_view(visit):
    pins = ["optimiser=adam&degree=2&batch_size=64", "features=age&penalty=l2", "seed=4&epochs=50", "optimiser=newton"]
    app = visit(f"?{urlencode({'dataset': 'election', 'learning_rate': 15, 'pin': pins}, doseq=True)}").shows("Pin 4")
    for chart in app.page.locator(".nsewdrag").all():
        expect(chart).to_be_in_viewport(ratio=1)
        assert chart.bounding_box()["height"] > 110
    expect(app.page.locator(".ll-warning")).to_be_in_viewport(ratio=1)
    expect(app.page.get_by_role("button", name="Lower the rate")).to_be_in_viewport(ratio=1)
    expect(app.press("More about this run").click("Show the code").page.get_by_role("dialog")).to_contain_text(
        "rounding"
    )


def test_the_animation_plays_offline_and_the_code_is_shown(visit, tmp_path):
    app = visit("?dataset=moons").press("More about this run")
    (tmp_path / "run.html").write_bytes(app.download("Download the animation"))
    expect(app.click("Show the code").page.get_by_role("dialog")).to_contain_text("class LogisticRegression")
    assert app.download("Download the training rows").count(b"\n") == 161
    app.page.context.set_offline(True)
    app.page.goto((tmp_path / "run.html").as_uri())
    app.at_epoch(500).page.get_by_role("button", name="Play").click()
    app.page.wait_for_function("document.querySelector('[data-epoch]').dataset.epoch % 500 > 10")


def test_long_work_asks_first_grows_and_can_be_stopped(visit):
    app = visit("?dataset=election&batch_size=1&epochs=100000").shows("minutes")
    app.page.get_by_role("button", name="Start", exact=True).click()
    early = int(app.shows("Still training").stage.get_attribute("data-epoch"))
    app.page.wait_for_function(f"document.querySelector('[data-epoch]')?.dataset.epoch > {early}")
    app.click("Stop").shows("Training was stopped")
    app.page.get_by_role("button", name="Start again").click()
    app.shows("Still training").type("Epochs", 3).at_epoch(3)
    assert "Still training" not in app.main.inner_text()


@pytest.mark.parametrize("path", ["", "evaluate", "learn?lesson=1"])
def test_a_phone_needs_no_sideways_scroll(visit, path):
    app = visit(path, width=390, height=800, has_touch=True)
    assert app.main.evaluate("main => main.scrollWidth") <= 390
    assert all(chart.bounding_box()["width"] > 300 for chart in app.page.locator(".ll-chart:visible").all())
    expect(app.page.locator(".main-svg").first).to_be_visible()
    for link in app.page.get_by_test_id("stHeader").get_by_role("link").all():
        expect(link).to_be_in_viewport(ratio=0.9)
    app.page.get_by_test_id("stExpandSidebarButton").tap()
    expect(app.page.get_by_role("button", name="Share")).to_be_in_viewport()


def test_the_keyboard_keeps_its_place(visit):
    app = visit()
    app.page.get_by_role("button", name="Remove mean texture").press("Enter")
    expect(app.wait().page.get_by_role("combobox", name="Features")).to_be_focused()
    app.page.keyboard.type("mean area")
    app.page.keyboard.press("Enter")
    app.shows("× mean area")
