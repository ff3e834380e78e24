"""What a visitor waits for, measured in Chromium."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import pyarrow as pa
import pyarrow.csv
from playwright.sync_api import Browser, Locator, Page

from .measure import Result, duration, frame_of, made_up, speed_up
from .memory import sampled_memory
from .servers import ROOT, chromium, logit_lab, plain_page, serving

# Resolves with the time of the first frame painted after all three charts show the run named by `stamp`.
PAINTED = """(stamp) => new Promise((done) => {
  const ours = () => document.querySelector(".ll-stage")?.dataset.drawn === stamp;
  const plots = document.getElementsByClassName("js-plotly-plot");
  const plain = () => [...plots].filter((p) => p._fullLayout?.meta === stamp).length === 3;
  const look = () => (ours() || plain() ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look));
  requestAnimationFrame(look);
})"""
# Moves the slider at every frame, unless it is playing, and counts the frames.
FRAME_RATE = """(slider, playing) => new Promise((done) => {
  let frames = 0, first;
  const tick = (now) => {
    first ??= now;
    if (!playing) {
      slider.value = Math.abs(((frames * Math.ceil(slider.max / 100)) % (2 * slider.max)) - slider.max);
      slider.dispatchEvent(new Event("input"));
    }
    if (now - first < 3000) requestAnimationFrame(tick), frames++;
    else done((1000 * frames) / (now - first));
  };
  requestAnimationFrame(tick);
})"""
HOME_LINK = {"latency": 40, "downloadThroughput": 10e6 / 8, "uploadThroughput": 2e6 / 8}  # ms, and bytes a second
DONE = "html:not([data-busy]) [data-test-script-state=notRunning]"


def new_page(browser: Browser) -> Page:
    page = browser.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce").new_page()
    page.set_default_timeout(300_000)
    return page


def _first_picture(browser: Browser, url: str, link: dict[str, float] | None) -> float:
    page = new_page(browser)
    if link:
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", {"offline": False, **link})
    page.goto(url, wait_until="commit")
    painted = float(page.evaluate(PAINTED, "0.1 500"))
    page.context.close()
    return painted / 1000


def _change(page: Page, rate: float) -> float:
    box = page.get_by_role("spinbutton", name="Learning rate", exact=True)
    box.fill(f"{rate:g}")
    page.wait_for_timeout(700)
    page.evaluate(
        "addEventListener('keydown', (event) => (window.pressed = event.timeStamp), { capture: true, once: true })"
    )
    page.evaluate(f"window.painted = ({PAINTED})('{rate:g} 500'); 0")
    box.press("Enter")
    return float(page.evaluate("painted.then((at) => at - pressed)")) / 1000


def _medians(what: str, pairs: list[list[float]], target: float) -> Result:
    ours, theirs = map(median, zip(*pairs, strict=True))
    return speed_up(what, ours, theirs, target)


def responsiveness() -> Iterator[Result]:
    with serving(logit_lab()) as ours, serving(plain_page(), folder=ROOT / "docs") as plain, chromium() as browser:
        urls = ours.url, plain.url
        for where, link, target in (("loopback", None, 1), ("10 Mbit/s with a 40 ms round trip", HOME_LINK, 2)):
            loads = [[_first_picture(browser, url, link) for url in urls] for _ in range(6)][1:]
            yield _medians(f"First picture, empty browser cache, {where}", loads, target)
        pages, sizes = [new_page(browser) for _ in urls], [0]
        pages[0].on("websocket", lambda socket: socket.on("framereceived", lambda frame: sizes.append(len(frame))))
        for page, url in zip(pages, urls, strict=True):
            page.goto(url)
            page.evaluate(PAINTED, "0.1 500")
        sizes.clear()
        changes = [[_change(page, 0.11 + step / 100) for page in pages] for step in range(15)]
        yield _medians("Control changed to charts painted", changes, 2)
        sent = sum(sizes) / len(changes) / 1000
        yield Result("Sent for each of those changes", f"{sent:.0f} KB", "", "", "under 150 KB", sent < 150)


def settle(page: Page) -> None:
    page.wait_for_timeout(600)
    page.wait_for_selector(DONE)
    page.wait_for_timeout(600)


def _frame_rates(page: Page, size: str) -> Iterator[Result]:
    def rate(what: str, slider: Locator, playing: bool = False) -> Result:
        found = slider.evaluate(FRAME_RATE, playing)
        return Result(f"{what}, {size}", f"{found:.0f} frames/s", "60 frames/s", "", "55 or more", found >= 55)

    def go(title: str) -> None:
        page.get_by_test_id("stHeader").get_by_role("link", name=title).click()
        settle(page)

    go("Playground")
    slider = page.locator(".ll-slider input")
    if int(slider.get_attribute("max") or 0) < 200:  # or it would finish before the frames are counted
        page.get_by_label("Speed").select_option("0.25")
    page.get_by_role("button", name="Play", exact=True).click()
    yield rate("Playing", slider, playing=True)
    yield rate("Scrubbing", slider)
    page.get_by_text("Slice", exact=True).click()
    settle(page)
    yield rate("Scrubbing a slice", slider)
    page.get_by_text("3D", exact=True).click()
    settle(page)
    page.wait_for_timeout(2000)
    yield rate("Scrubbing in 3D", slider)
    page.get_by_text("Along z", exact=True).click()
    settle(page)
    go("Evaluate")
    yield rate("Threshold dragging", slider)


def _waits(page: Page, waits: dict[str, list[str]]) -> Callable[[str, Callable[[], object], str], None]:
    def step(name: str, action: Callable[[], object], sign: str) -> None:
        started = time.perf_counter()
        action()
        page.get_by_text(sign).first.wait_for()
        page.wait_for_selector(DONE)
        waits.setdefault(name, []).append(duration(time.perf_counter() - started))

    return step


def whole_job() -> Iterator[Result]:
    """From upload to download, then every page, on a small table and on large ones."""
    waits: dict[str, list[str]] = {}
    for rows in (1_000, 100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder, serving(logit_lab()) as server, chromium() as browser:
            path = Path(folder) / "table.csv"
            pyarrow.csv.write_csv(pa.table(frame_of(*made_up(rows, 20))), path)
            page = new_page(browser)
            page.goto(f"{server.url}/data")
            settle(page)
            step = _waits(page, waits)
            with sampled_memory(server.pid) as seen:
                _to_download(page, path, step)
            extra, size = (max(seen) - seen[0]) / 1e9, path.stat().st_size / 1e9
            limit = max(1.5, 6 * size)
            what = f"Peak memory, upload to download, {rows:,} x 20 ({size * 1000:.0f} MB)"
            if rows > 1000:
                yield Result(
                    what,
                    f"+{extra:.2f} GB",
                    f"{seen[0] / 1e9:.2f} GB idle",
                    f"{extra / size:.1f}x the file",
                    f"+{limit:.1f} GB",
                    extra <= limit,
                )
            _other_pages(page, step)
            if rows != 100_000:
                yield from _frame_rates(page, f"{rows:,} rows")
    for name, times in waits.items():
        yield Result(f"{name}, 1,000 / 100,000 / 1,000,000 rows", " / ".join(times), "", "")


Step = Callable[[str, Callable[[], object], str], None]


def _download(page: Page, name: str) -> None:
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).click()
    download.value.path()


def _to_download(page: Page, path: Path, step: Step) -> None:
    step("Upload to the Data page", lambda: page.locator("input[type=file]").set_input_files(path), "Import report")
    step("Predict page, with the fit", page.get_by_text("Get predictions").click, "Take the model away")
    step("CSV download", lambda: _download(page, "Download CSV"), "Take the model away")


def _other_pages(page: Page, step: Step) -> None:
    step("Save project", lambda: _download(page, "Save project"), "Take the model away")
    step("Reload", page.reload, "Take the model away")
    step("Workbook with formulas", lambda: _download(page, "Workbook with formulas"), "Take the model away")
    for name, click, sign in (
        ("Evaluate page", "Evaluate", "ROC curve"),
        ("Its gains tab", "Gains and lift", "times what chance finds"),
        ("Its sampling tab", "Threshold or sampling", "Class shares"),
        ("Explain page", "Explain", "What matters most"),
        ("Its odds ratios tab", "Odds ratios", "Crude OR"),
        ("Its effects tab", "Effects on probability", "Average marginal effects"),
        ("Playground page", "Playground", "how often it is right"),
    ):
        step(name, page.get_by_text(click, exact=True).first.click, sign)
    step("Report page", page.get_by_text("Report", exact=True).first.click, "Parts of the report")
    step("The report", lambda: _download(page, "Download the report"), "Parts of the report")
    step("The report for Word", lambda: _download(page, "Download for Word"), "Parts of the report")
    page.get_by_text("Evaluate", exact=True).first.click()
    page.get_by_role("tab", name="Threshold", exact=True).click()
