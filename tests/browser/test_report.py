"""The report from its button to paper, and the app's own pages on paper."""

import io
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
from helpers import ROOT
from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from core import fit, read_table, report

CELLS = "cells => cells.map(cell => cell.textContent)"
TICKS = ".xtick text, .ytick text"
WIDEST = """() => Math.max(...[...document.querySelectorAll("table, pre, figure, p, li")]
  .filter((one) => one.checkVisibility()).map((one) => one.getBoundingClientRect().left + one.scrollWidth))"""
A4_WIDTH = 680  # pixels, between the margins


def squeezed(text):
    return re.sub(r"\s", "", text).replace("ﬁ", "fi").replace("ﬂ", "fl").replace("ﬀ", "ff").replace("ﬃ", "ffi")


def unprinted(page, texts, paper):
    sheets = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    bodies = (sheet.extract_text().replace(f"{n} of {len(sheets)}", "") for n, sheet in enumerate(sheets, start=1))
    printed = squeezed("".join(bodies))
    assert len(texts) > 50
    return [text for text in texts if squeezed(text) not in printed]


def widest_on_paper(page):
    """Chromium would shrink a page that is too wide, and keep its text."""
    page.set_viewport_size({"width": A4_WIDTH, "height": 900})
    page.emulate_media(media="print")
    return page.evaluate(WIDEST)


def test_one_click_gives_a_file_that_reads_offline_and_without_scripts(visit, browser, tmp_path):
    app = visit("report", width=360, height=740)
    for link in app.page.locator(".ll-links a").all():
        expect(link).to_be_in_viewport(ratio=1)
    app.page.get_by_label("Title").fill("Homework <3>")
    app.page.get_by_label("Remarks").press_sequentially("One\nTwo")
    (tmp_path / "report.html").write_bytes(app.download("Download the report"))
    assert "Homework" not in app.page.url

    with browser.new_context(java_script_enabled=False) as plain:
        page = plain.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.get_by_role("heading", level=1)).to_have_text("Homework <3>")
        assert page.locator(".remarks").inner_text() == "One\nTwo"
        expect(page.get_by_role("table", name="Confusion matrix")).to_contain_text(re.compile(r"\d"))

    app.page.context.set_offline(True)
    app.page.goto((tmp_path / "report.html").as_uri())
    for name in ("loss", "accuracy", "surface", "roc", "gains", "forest"):
        expect(app.panel(name).locator(".main-svg").first).to_be_visible()
    assert app.page.evaluate("document.documentElement.scrollWidth") <= 360
    if shutil.which("pdftoppm"):  # a canvas over a chart can hide its lines on paper, and leave its text
        app.page.add_style_tag(content="main > :not(:has([data-panel=accuracy])) { display: none }")
        drawn = subprocess.run(["pdftoppm", "-l", "1", "-"], input=app.page.pdf(), capture_output=True, check=True)
        red, green, _ = np.asarray(Image.open(io.BytesIO(drawn.stdout)), int).T
        assert (green - red > 60).any(axis=1).mean() > 0.5  # the sampled accuracy's green line crosses the sheet


def test_a_report_with_wide_tables_and_long_names_prints_whole(browser, tmp_path):
    random = np.random.default_rng(2)
    names = [f"measurement_{at}_" + "of_something_" * (at % 5) for at in range(12)]
    frame = pd.DataFrame(random.normal(size=(300, 12)) * 10.0 ** np.arange(-5, 7), columns=names)
    frame["place"] = random.choice([f"place {at} " + "far away " * at for at in range(8)], 300)
    frame["y"] = (random.random(300) < 0.3 + 0.4 * (frame[names[0]] > 0)).astype(int)
    made = report(fit(read_table(frame), "y"), title="T" * 90, rows=True)
    (tmp_path / "report.html").write_text(made.to_html(), "utf-8")

    with browser.new_context(color_scheme="dark") as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator(".stand-in")).to_have_count(0)
        assert page.evaluate("getComputedStyle(document.querySelector('.xtick text')).fill") == "rgb(35, 37, 45)"
        texts = page.locator(f"td, th, {TICKS}").evaluate_all(CELLS)
        texts += "\n".join(page.locator("pre").evaluate_all(CELLS)).splitlines()
        for paper in ("A4", "Letter"):
            assert unprinted(page, texts, paper) == []
        assert widest_on_paper(page) <= A4_WIDTH + 1


def test_the_apps_own_tables_print_whole_and_light(visit):
    app = visit("data", color_scheme="dark").upload(ROOT / "data" / "breast_cancer.csv")
    for paper, page, tab in (("A4", "Explain", "Odds ratios"), ("Letter", "Evaluate", "Worst mistakes")):
        cells = app.go(page).press(tab).page.locator(".ll-scroll :is(td, th)").evaluate_all(CELLS)
        assert unprinted(app.page, cells, paper) == []
    assert widest_on_paper(app.page) <= A4_WIDTH + 1
    expect(app.page.locator(".ll-for-paper td").first).to_have_css("color", "rgb(35, 37, 45)")
