"""Work outlasts a reload and a restart, and reaches no other tab."""

import shutil

import pytest
from driver import Visit
from helpers import CASES, ROOT, as_the_page_gives, case
from playwright.sync_api import expect

from benchmarks.servers import free_port, logit_lab, serving
from core import fit

STORED_FILES = """() => new Promise((done) => {
  const opening = indexedDB.open("logitlab");
  opening.onsuccess = () => {
    const count = opening.result.transaction("files").objectStore("files").count();
    count.onsuccess = () => done(count.result);
  };
})"""
NO_DATABASE = "IDBObjectStore.prototype.put = () => { throw new DOMException('Full', 'QuotaExceededError'); }"
NO_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('Refused', 'SecurityError'); }"


def another_tab(app, path=""):
    return Visit(None, app.url, page=app.page.context.new_page()).open(path)


def test_from_upload_to_download_across_a_reload_and_a_restart(visit, tmp_path):
    training, second = (shutil.copy(CASES / name, tmp_path) for name in ("na_is_a_place.csv", "new_rows.csv"))
    table = case("na_is_a_place", missing={"cover": ["Basic"]})
    wanted = as_the_page_gives(fit(table, "cured", features=["dose", "cover"]), case("new_rows"))
    port = free_port()
    with serving(logit_lab(), port) as server:
        app = visit("?dataset=drawn", server.url).click_chart("surface", 0.1, 0.9).go("Data")
        app.page.get_by_label("Upload your own table").set_input_files(training)
        app.wait().click("region", "checkbox").open_column("cover").choose("Missing marks", "Basic")
        app.go("Playground").click("Pin this run").type("Epochs", 80).go("Predict")
        app.page.get_by_label("Upload a second file").set_input_files(second)
        app.wait().upload(ROOT / "tests" / "stored" / "model_v1.json").shows("37.53%")
        shutil.rmtree(tmp_path)
        seen, address = app.click("×").main.inner_text(), app.page.url
        app.page.reload()
        assert (app.wait().main.inner_text(), app.page.url) == (seen, address)
    with serving(logit_lab(), port) as server:
        app.page.wait_for_event("requestfinished", lambda request: request.method == "PUT")  # with no click
        app.wait().shows("37.53%").click("Leave the saved model")
        assert app.download("Download CSV") == wanted
    with serving(logit_lab(), port) as server:
        app.page.reload()
        assert app.wait().download("Download CSV") == wanted
        app.go("Playground").at_epoch(80).shows("Pin 1: epochs 500").choose("Dataset", "Draw your own")
        expect(app.stage).to_have_attribute("data-rows", "15")
        assert "Traceback" not in server.output()


def test_another_tab_sees_nothing_and_a_duplicate_goes_its_own_way(visit):
    app = visit("data").upload(CASES / "clean.csv")
    other = another_tab(app, app.page.url.removeprefix(f"{app.url}/")).shows("Upload it again")
    assert "clean.csv" not in other.page.content()
    with app.page.expect_popup() as opened:  # it starts with a copy of the tab's storage, as a duplicate does
        app.page.evaluate("open(location.href)")
    twin = Visit(None, app.url, page=opened.value).wait().shows("clean.csv: 40 rows")
    twin.upload(CASES / "windows_german.csv").click("Forget my data")
    app.page.reload()
    app.wait().shows("clean.csv: 40 rows")
    assert app.page.evaluate(STORED_FILES) == 1


def test_forgetting_clears_the_tab_the_browser_and_the_server(visit):
    app = visit("data").upload(CASES / "windows_german.csv").upload(CASES / "clean.csv").go("Predict")
    app.click("Paste instead").page.get_by_role("textbox", name="Cells copied").fill("private rows")
    app.page.keyboard.press("Escape")
    token = app.page.evaluate("JSON.parse(sessionStorage.logitlab).token")
    app.page.route("**/downloads/*", lambda route: route.fulfill(status=503))  # so that one stays on the server
    with app.page.expect_request("**/downloads/*") as asked:
        app.page.get_by_role("button", name="Download CSV").click()

    def on_the_server():
        return app.page.request.get(asked.value.url, headers={"X-Logitlab-Tab": token}).ok

    assert (app.page.evaluate(STORED_FILES), on_the_server(), app.page.request.get(asked.value.url).ok) == (
        2,
        True,
        False,
    )
    app.click("Forget my data").shows("Breast cancer").click("Undo").shows("Nothing has been replaced")
    assert (app.page.evaluate(STORED_FILES), on_the_server()) == (0, False)
    expect(app.click("Paste instead").page.get_by_role("textbox", name="Cells copied")).to_have_value("")
    kept = app.page.evaluate("JSON.stringify([sessionStorage, localStorage])") + app.page.content()
    assert [word for word in ("clean.csv", "cured", "geheilt", token) if word in kept] == []


def test_a_closed_tabs_files_go_after_an_hour_and_a_sleeping_tabs_stay(visit):
    asleep = visit("data").upload(CASES / "clean.csv")
    closed = another_tab(asleep, "data").upload(CASES / "windows_german.csv")
    closed.page.goto("about:blank")
    closed.page.close()
    for minutes, files in ((55, 2), (65, 1), (60 * 24, 1)):
        later = asleep.page.context.new_page()
        later.add_init_script(f"{{ const now = Date.now; Date.now = () => now() + {minutes * 60_000}; }}")
        assert Visit(None, asleep.url, page=later).open("learn").page.evaluate(STORED_FILES) == files
    asleep.page.reload()
    asleep.wait().shows("clean.csv: 40 rows")


@pytest.mark.parametrize(("fault", "named"), [(NO_DATABASE, "“clean.csv”"), (NO_STORAGE, "your work")])
def test_a_browser_that_stores_nothing_says_so_and_offers_the_project(visit, fault, named):
    app = visit()
    app.page.add_init_script(fault)
    app.open("data").upload(CASES / "clean.csv").shows(f"will not store {named}").click("age", "checkbox")
    assert "This tab keeps your file" not in app.main.inner_text()
    project = app.download("Save the project file")
    elsewhere = visit("data").upload(project).shows("clean.csv: 40 rows")
    elsewhere.page.reload()
    expect(elsewhere.wait().page.get_by_role("checkbox", name="age", exact=True)).not_to_be_checked()
    assert "will not store" not in elsewhere.main.inner_text()


def test_a_project_can_be_dropped_on_the_uploader(visit):
    app = visit("data")
    data = list((ROOT / "tests" / "stored" / "project_v1.logitlab").read_bytes())
    dropped = app.page.evaluate_handle(
        "(data) => { const t = new DataTransfer(); t.items.add(new File([new Uint8Array(data)], 'p')); return t; }",
        data,
    )
    app.page.get_by_text("or drop it here").dispatch_event("drop", {"dataTransfer": dropped})
    app.shows("37.53%").click("Leave the saved model").go("Playground").at_epoch(30).shows("Pin 1: learning rate 0.05")


def test_an_upload_named_like_a_class_file_stays_the_upload(visit, tmp_path):
    shutil.copy(CASES / "windows_german.csv", tmp_path / "clean.csv")
    with serving(logit_lab(f"--data={tmp_path}")) as server:
        app = visit("data", server.url).upload(CASES / "clean.csv").go("Explain").shows("cured = yes")
        app.choose("Dataset", "clean.csv").shows("geheilt").choose("Dataset", "clean.csv (your upload)").shows("cured")


def test_what_is_turned_away_is_sent_again_or_given_its_reason(visit):
    app = visit("data")
    app.page.route("**/files/*", lambda route: route.fulfill(status=404), times=1)  # a server that is starting
    app.upload(CASES / "clean.csv").shows("clean.csv: 40 rows")
    app.page.route("**/files/*", lambda route: route.fulfill(status=413), times=1)  # a proxy
    app.upload(CASES / "thousands.csv").shows("client_max_body_size").shows("clean.csv: 40 rows")
    app.page.route("**/downloads/*", lambda route: route.fulfill(status=404))  # another copy of the server
    app.page.get_by_role("button", name="Save project").click()
    app.shows("The download does not get through").page.route("**/files/*", lambda route: route.fulfill(status=404))
    app.upload(CASES / "thousands.csv").shows("The file does not get through")

    app.go("Playground").type("Epochs", "9" * 600_000).shows("characters, and this box takes 500,000")
    with app.page.expect_response("**/glimpse"):
        app.page.route("**/glimpse", lambda route: route.fulfill(status=410), times=1)  # the tab's cache was dropped
        sent = len(app.sent)
        app.panel("surface").hover()
    assert len(app.wait().sent) > sent


def test_back_does_not_give_one_uploads_settings_to_another(visit):
    app = visit("data").upload(CASES / "clean.csv").press("More options").type("Threshold", 0.2)
    app.upload(CASES / "windows_german.csv").page.go_back()
    app.shows("another upload").shows("windows_german.csv")
    expect(app.field("Threshold")).to_have_value("0.5")


def test_work_from_a_later_release_is_left_as_it_is(visit):
    app = visit("data").upload(CASES / "clean.csv")
    swap = "sessionStorage.logitlab = sessionStorage.logitlab.replace(/(version..:)\\d/, '$1' + localStorage.version)"
    app.page.add_init_script(swap)
    for version, text in ((9, "left as it is"), (1, "clean.csv: 40 rows")):
        app.page.evaluate(f"localStorage.version = {version}")
        app.page.reload()
        app.shows(text)
        assert app.page.evaluate(STORED_FILES) == 1


def test_forgetting_holds_when_the_tab_is_left_in_the_same_moment(visit):
    app = visit("data").upload(CASES / "clean.csv")
    other = another_tab(app, "learn")
    leave = "(button) => { button.click(); location.replace('about:blank'); }"
    app.page.get_by_role("button", name="Forget my data").evaluate(leave)
    app.page.wait_for_url("about:blank")
    assert other.page.evaluate(STORED_FILES) == 0


def test_the_browser_asks_before_leaving_a_file_that_is_not_stored_yet(visit):
    asks = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    app = visit("data").upload(CASES / "clean.csv")
    assert not app.page.evaluate(asks)
    app.page.evaluate("() => { File.prototype.stream = () => new ReadableStream(); }")  # a disk that never answers
    app.page.get_by_label("Upload your own table").set_input_files(CASES / "thousands.csv")
    assert app.page.evaluate(asks)
