"""Using the app in the system's Firefox, through Mozilla's Marionette. Playwright cannot drive that Firefox."""

import gc
import shutil
from contextlib import contextmanager
from pathlib import Path

from driver import CALM
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from benchmarks.servers import free_port

FIREFOX = shutil.which("firefox-esr")
# Marionette turns off updates, telemetry and Safe Browsing. These stop the rest of Firefox's own requests.
QUIET = {
    "network.dns.disabled": True,  # so only an address in numbers can be reached
    "network.trr.mode": 5,  # no DNS over HTTPS
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
WATCH = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(`${event.reason}`));"""


@contextmanager
def firefox(folder, preferences=None):
    """Its profile, its log and its downloads go in the folder."""
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    browser = Marionette(
        bin=str(Path(FIREFOX).resolve()),
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=QUIET | downloads | (preferences or {}),
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        browser.start_session()
        browser.timeout.implicit = 20
        yield browser
    finally:
        browser.cleanup()
        browser.instance = None  # its profile tidies up as it is collected, which fails while Python is exiting
        gc.collect()


class FirefoxVisit:
    def __init__(self, browser, url, width=1366, height=768):
        self.browser, self.url = browser, url
        across, down = self.value("[outerWidth - innerWidth, outerHeight - innerHeight]")
        browser.set_window_rect(width=width + across, height=height + down)

    def run(self, script):
        return self.browser.execute_script(script, sandbox=None)

    def value(self, expression):
        return self.run(f"return {expression}")

    def until(self, expression):
        Wait(self.browser, timeout=40, interval=0.05).until(lambda _: self.value(expression), message=expression)
        return self

    def open(self, path):
        self.browser.navigate(f"{self.url}/{path}")
        self.run(WATCH)
        return self.wait()

    def wait(self):
        self.run("window.calmSince = 0")
        self.until(f"({CALM})()")
        assert self.value("faults") == []
        assert not self.value("document.querySelector('[data-testid=stException]')")
        return self

    def find(self, selector, name):
        """The first such element with this accessible name."""

        def named(browser):
            return next((e for e in browser.find_elements(By.CSS_SELECTOR, selector) if e.computed_label == name), None)

        return Wait(self.browser, timeout=20).until(named, message=name)
