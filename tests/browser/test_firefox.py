import pytest
from firefox import FIREFOX, FirefoxVisit, firefox
from helpers import CASES, as_the_page_gives, run_of
from marionette_driver import By, Wait
from marionette_driver.keys import Keys

from core import fit, read_table

EPOCH = "Number(document.querySelector('[data-epoch]').dataset.epoch)"
STAGE_TEXT = "document.querySelector('[data-epoch]').innerText"
CHARTS = "[...document.querySelectorAll('.ll-plot')].filter((plot) => plot.querySelector('svg path')).length"


@pytest.mark.skipif(not FIREFOX, reason="firefox-esr is not installed")
def test_the_main_journey_in_firefox(server, tmp_path):
    logged = len(server.output())
    with firefox(tmp_path, {"ui.prefersReducedMotion": 1}) as browser:
        app = FirefoxVisit(browser, server.url).open("?dataset=iris")
        app.until(f"{CHARTS} >= 2 && {EPOCH} === 1000")

        app.find("[data-epoch] button", "Play").click()
        app.until(f"{EPOCH} > 0 && {EPOCH} < 1000")
        app.find("[data-epoch] button", "Pause").click()
        app.find("input[type=range]", "Epoch").send_keys(Keys.END)

        rate = app.find("[role=spinbutton]", "Learning rate")
        rate.send_keys(Keys.CONTROL, "a")
        rate.send_keys("0.003", Keys.ENTER)
        loss = run_of("iris", learning_rate=0.003).history.loss.iloc[-1]
        app.until(f"{STAGE_TEXT}.includes('{loss:.3f}') && {EPOCH} === 1000").wait()

        app.find("[role=navigation] a", "Data").click()
        app.wait().browser.find_element(By.CSS_SELECTOR, "input[type=file]").send_keys(str(CASES / "clean.csv"))
        app.until("document.body.innerText.includes('clean.csv: 40 rows')").wait()
        browser.find_element(By.LINK_TEXT, "Get predictions →").click()
        app.wait().find("button", "Download CSV").click()

        # Firefox makes the file empty at first, and then moves the download into its place.
        saved = Wait(browser, timeout=20).until(
            lambda _: b"".join(path.read_bytes() for path in tmp_path.glob("*.csv"))
        )
        table = read_table(CASES / "clean.csv")
        assert saved == as_the_page_gives(fit(table, "cured"), table)
        assert app.value("faults") == []
    assert "Traceback" not in server.output()[logged:]
