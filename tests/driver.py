"""Using the app in a browser as a person does."""

import re
from pathlib import Path

from playwright.sync_api import expect

expect.set_options(timeout=20_000)
CALM = """() => {
  const busy = document.querySelector("[data-test-script-state]")?.dataset.testScriptState !== "notRunning"
    || document.documentElement.matches("[data-busy], [data-fetching]")
    || document.querySelector("[data-stale=true], .ll-moving, [data-testid=stSkeleton]")
    || !document.querySelector(".ll-links");
  if (busy || !window.calmSince) window.calmSince = performance.now();
  return performance.now() - window.calmSince > 350;
}"""


class Visit:
    def __init__(self, browser, url, width=1366, height=768, page=None, **options):
        options.setdefault("reduced_motion", "reduce")  # or a first visit would play by itself
        self.url, self.faults, self.sent, self.requests = url, [], [], []
        self.page = page or browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
        self.page.set_default_timeout(20_000)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("request", self._requested)
        self.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame)))
        self.main = self.page.get_by_test_id("stMain")
        self.stage = self.page.locator("[data-epoch]")

    def _requested(self, request):
        if request.url.startswith(self.url):
            self.requests.append(request.url)
        elif not request.url.startswith(("data:", "blob:", "file:")):
            self.faults.append(f"outside request: {request.url}")

    def open(self, path):
        self.page.goto(f"{self.url}/{path}")
        return self.wait()

    def wait(self):
        self.page.evaluate("window.calmSince = 0")
        self.page.wait_for_function(CALM, timeout=40_000)
        assert self.page.get_by_test_id("stException").count() == 0
        return self

    def shows(self, text):
        expect(self.main).to_contain_text(text)
        return self

    def go(self, title):
        self.page.get_by_test_id("stHeader").get_by_role("link", name=title).click()
        return self.wait()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()
        return self.wait()

    def press(self, text):
        """For toggles, options and tabs, whose own inputs are hidden."""
        self.page.get_by_text(text, exact=True).first.click()
        return self.wait()

    def field(self, label):
        return self.page.get_by_role("spinbutton", name=label, exact=True)

    def type(self, label, value):
        self.field(label).fill(str(value))
        self.field(label).press("Enter")
        return self.wait()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=re.compile(f"(^|\\. ){label}")).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.wait()

    def open_column(self, name):
        """Its row on the Data page."""
        return self.click(f"More about {name}", "checkbox")

    def upload(self, *files, box=0):
        """Paths, or the bytes of a file."""
        named = [(f.name, f.read_bytes()) if isinstance(f, Path) else ("mine.csv", f) for f in files]
        payloads = [{"name": name, "mimeType": "text/csv", "buffer": data} for name, data in named]
        self.page.locator("input[type=file]").nth(box).set_input_files(payloads)
        return self.wait()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name, exact=True).click()
        return Path(started.value.path()).read_bytes()

    def panel(self, name):
        return self.page.locator(f"[data-panel={name}]")

    def plot(self, name, expression):
        return self.panel(name).locator(".ll-plot").evaluate(f"plot => {expression}")

    def aim(self, name, x, y):
        """Clicks at shares of the plot's width and height, from its top left."""
        box = self.panel(name).locator(".nsewdrag").bounding_box()
        self.page.mouse.click(box["x"] + x * box["width"], box["y"] + y * box["height"])

    def click_chart(self, name, x, y):
        self.aim(name, x, y)
        self.page.wait_for_timeout(300)  # it may yet be a double-click
        return self.wait()

    def place(self, x, y):
        """Where a place on the map is on the screen."""
        box = self.panel("surface").locator(".nsewdrag").bounding_box()
        (left, right), (bottom, top) = self.plot("surface", "[plot.layout.xaxis.range, plot.layout.yaxis.range]")
        return box["x"] + box["width"] * (x - left) / (right - left), box["y"] + box["height"] * (top - y) / (
            top - bottom
        )

    def ladder_is_fetched(self):
        self.page.wait_for_function(
            "performance.getEntriesByType('resource').some(({ name }) => name.endsWith('glimpse'))"
        )
        return self

    def at_epoch(self, epoch):
        expect(self.stage).to_have_attribute("data-epoch", str(epoch))
        return self
