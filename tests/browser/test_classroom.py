import http.client
import re

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import CASES, ROOT
from playwright.sync_api import expect
from tab import Tab

from benchmarks.servers import free_port, logit_lab, serving
from ui.lessons import lessons


def shared_link(app):
    dialog = app.click("Share").page.get_by_role("dialog")
    expect(dialog).to_contain_text("Uploaded data never goes into a link")
    assert dialog.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 200
    return dialog.locator("code").inner_text()


def test_a_link_and_a_reload_restore_everything(visit):
    app = visit("?dataset=moons").click("Pin this run").press("More options").type("Seed", 5).type("Learning rate", 0.2)
    app.page.get_by_role("slider", name="Epoch", exact=True).fill("37")
    seen = app.wait().at_epoch(37).stage.inner_text()
    assert visit(shared_link(app).split("/", 3)[3]).at_epoch(37).stage.inner_text() == seen
    app.page.reload()
    assert app.wait().at_epoch(37).stage.inner_text() == seen
    assert "/evaluate?v=4&dataset=moons" in shared_link(app.go("Evaluate"))


def test_the_back_button_undoes_changes_and_pages(visit):
    app = visit().type("Epochs", 200).choose("Dataset", "Iris").go("Data")
    for _ in range(4):
        if "epochs=200" not in app.page.url:
            app.page.go_back()
            app.wait()
    app.at_epoch(200).shows("malignant")


def test_bad_links_fall_back_with_a_message(visit):
    app = visit("?dataset=iris&learning_rate=fast&features=![x](y)&epochs=40&start=1_2&epoch=x").at_epoch(40)
    for ignored in ("learning_rate", "features", "start", "epoch was"):
        app.shows(f"The link's {ignored}")
    app.open("?dataset=../secret").shows("is not on this server").at_epoch(40)


def assert_fits_a_projector(app):
    """Every control, all that it changes, and the question are in view at once."""
    for width, height in ((1366, 768), (1280, 720)):
        app.page.set_viewport_size({"width": width, "height": height})
        for part in app.main.locator("h3, .ll-control, .ll-stage, .st-key-lesson-question").all():
            expect(part).to_be_in_viewport(ratio=0.99)
        assert all(chart.bounding_box()["height"] > 160 for chart in app.main.locator(".ll-chart:visible").all())


def test_each_lesson_moves_asks_and_reveals_on_one_screen(visit):
    app = visit("learn?present=1", width=1280, height=720)
    for number, lesson in enumerate(lessons(), start=1):
        if number > 1:
            app.click("Next lesson")
        if number == 6:
            app.press("Overfitting").main.get_by_text(re.compile("^Cure it")).click()
            app.shows("Changed to").wait()
        assert not re.search(r"Right\.|Not quite", app.shows(lesson.title).main.inner_text())
        for stage in app.main.locator(".ll-stage").all():
            before = stage.locator(".ll-grid, .ll-footer").all_inner_texts()
            slider = stage.get_by_role("slider").first
            slider.press("End" if slider.input_value() == "0" else "Home")
            assert stage.locator(".ll-grid, .ll-footer").all_inner_texts() != before, lesson.title
        right = lesson.content(Tab().me).question.right
        app.main.locator(".st-key-lesson-question").get_by_role("radio", name=right, exact=True).click()
        assert_fits_a_projector(app.shows("Right."))
        app.page.set_viewport_size({"width": 390, "height": 800})
        app.page.wait_for_function("main => main.scrollWidth <= 390", arg=app.main.element_handle())
        app.page.set_viewport_size({"width": 1280, "height": 720})
    app.click("They cost the same", "radio").shows("Not quite.").press("Open this in the Playground →")
    expect(app.stage).to_be_visible()
    assert {"present=1", "threshold=0.01"} <= set(app.page.url.split("&"))
    app.go("Learn").shows(lessons()[-1].title)


def test_the_docs_links_open_on_a_projector_and_a_phone(visit):
    text = "".join(path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    links = set(re.findall(r"\(http://localhost:8501/([^)]*)\)", text))
    assert len(links) > 10
    screens = [visit(), visit(width=390, height=800)]
    for number, link in enumerate(sorted(links)):
        app = screens[number % 2].open(link)
        assert "The link's" not in app.main.inner_text(), link
        assert app.page.locator(".ll-error").count() == 0, link
        assert app.page.locator(".ll-chart, .ll-table").count() > 0, link


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_no_serious_accessibility_finding(visit, theme):
    app = visit(color_scheme=theme)
    for path in (
        "?landscape=1&learning_rate=0.001",
        "data",
        "evaluate",
        "explain?model=best",
        "predict",
        "report",
        "learn",
    ):
        found = Axe().run(app.open(path).page, context="[data-testid=stMain]").response["violations"]
        serious = [
            (v["id"], node["html"][:150])
            for v in found
            if v["impact"] in ("serious", "critical")
            for node in v["nodes"]
        ]
        assert serious == [], path


def test_a_dropped_connection_resumes_and_a_restart_restores_the_link(visit):
    port = free_port()
    with serving(logit_lab(), port) as server:
        analyst, student = visit("data", server.url), visit("?dataset=iris", server.url).type("Epochs", 77)
        analyst.page.add_init_script(
            "WebSocket = class extends WebSocket { constructor(...a) { super(...a); window.line = this; } }"
        )
        analyst.open("data").upload(CASES / "clean.csv").page.evaluate("window.dropped = line; line.close()")
        analyst.page.wait_for_function("line !== dropped && line.readyState === 1")
        analyst.wait().go("Explain").press("Coefficients").shows("3.7366")
    with serving(logit_lab(), port):
        analyst.press("Quality of fit").shows("42.0595")
        student.page.reload()
        student.wait().at_epoch(77).shows("virginica")


def answer(port, path, host, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request(method, path, headers={"Host": host, "Accept-Encoding": "gzip", **headers})
    return connection.getresponse()


def test_by_default_only_this_computer_is_served(visit, server):
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    assert [answer(server.port, "/", host).status for host in ("localhost", "other.example")] == [200, 400]
    assert answer(server.port, "/", "localhost", Origin="http://other.example").status == 403
    for unasked in ("/_stcore/upload_file/a/b", "/files/a"):
        assert answer(server.port, unasked, "localhost", "PUT", **{"Content-Length": 2**31}).status == 404
    app = visit().go("Evaluate").go("Explain")
    assert [url for url in app.requests if "MaterialSymbols" in url] == []
    (plotly,) = [url.removeprefix(server.url) for url in app.requests if "plotly" in url.lower()]
    headers = answer(server.port, plotly, "localhost").headers
    assert (headers["Content-Encoding"], "immutable" in headers["Cache-Control"]) == ("gzip", True)


def test_a_link_holds_the_tab_the_costs_and_a_lessons_controls(visit):
    app = visit("data").upload(CASES / "clean.csv").go("Learn")
    app.main.get_by_role("slider", name="w").fill("17")
    app.press("The odds are multiplied by the same number").shows("w 0.70")
    other = visit(shared_link(app).split("/", 3)[3]).shows("w 0.70").shows("Right.")
    other.go("Evaluate").type("Cost of a false negative", 5000).press("Calibration")
    third = visit(other.page.url.split("/", 3)[3]).shows("diagonal").click("Threshold", "tab")
    expect(third.field("Cost of a false negative")).to_have_value("5000")


def test_back_restores_the_epoch_and_a_new_page_opens_at_its_top(visit):
    app = visit()
    scrubber = app.page.get_by_role("slider", name="Epoch", exact=True)
    scrubber.fill("37")
    app.click("Along z", "radio")
    scrubber.fill("90")
    app.go("Data").main.evaluate("main => main.scrollTo(0, 300)")
    assert app.go("Learn").main.evaluate("main => main.scrollTop") == 0
    assert app.click("Next lesson").main.evaluate("main => main.scrollTop") == 0
    app.page.evaluate("history.go(-3)")
    app.at_epoch(90).page.go_back()
    app.at_epoch(37).shows("P = 0.5").page.go_forward()
    app.at_epoch(90).shows("z, the log-odds")
