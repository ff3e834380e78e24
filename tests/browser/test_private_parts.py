"""The scripts and styles reach into Streamlit's and Plotly's private parts. These fail when one of those moves."""

import re

import pytest
from helpers import ROOT

from core.stage.plotly_private import plotly_script
from core.stage.scripts import WEB
from ui.server import streamlit_private

NAMED = re.compile(r"""data-testid=["']?(\w+)|data-(test-[\w-]+|stale)|\.(main-svg|modebar-\w+|heatmap\w+|nsewdrag)""")
PLOTLY_FIELDS = re.compile(r"\._(?:fullLayout|scene|offset|length)\b|\b(?:glplot|c2p|p2c)\b")


def source_files(pattern):
    return [path for folder in ("core", "ui") for path in (ROOT / folder).rglob(pattern)]


def test_only_the_private_files_name_private_parts():
    for path in source_files("*"):
        if path.suffix in (".js", ".css", ".py") and "_private" not in path.name:
            text = path.read_text("utf-8")
            assert not (NAMED.search(text) or PLOTLY_FIELDS.search(text) or "streamlit.runtime" in text), path


@pytest.mark.parametrize("owner", ["streamlit", "plotly"])
def test_every_element_that_we_name_is_still_in_its_owners_code(owner):
    ours = "".join(path.read_text("utf-8") for path in source_files(f"web/{owner}_private.*"))
    scripts = (path.read_text("utf-8") for path in streamlit_private.bundles().values())
    theirs = plotly_script(True) if owner == "plotly" else "".join(scripts)
    names = {"".join(found) for found in NAMED.findall(ours)}
    assert len(names) >= 4
    assert [name for name in names if name not in theirs] == []


def test_streamlits_page_behaves_as_the_scripts_expect(visit):
    app = visit("?dataset=election&batch_size=1&epochs=100")
    app.field("Epochs").press("ArrowUp")
    app.page.wait_for_selector("[data-test-connection-state=CONNECTED][data-test-script-state=running]")
    assert app.page.get_by_test_id("stHeader").get_by_role("link").count() == 7
    app.page.get_by_role("link", name="Data").click()
    app.shows("Columns").main.evaluate("main => main.scrollTo(0, 200)")
    assert app.main.evaluate("main => main.scrollTop") == 200


def test_plotlys_axes_and_camera_are_where_the_scripts_look(visit):
    app = visit("?dataset=drawn")
    app.page.add_script_tag(content=(WEB / "plotly_private.js").read_text().replace("export ", ""))
    drawn = app.panel("surface").locator(".nsewdrag").bounding_box()
    corners = app.plot(
        "surface", "(({ x, y, width, height }) => [x(0), x(10), y(0), y(10), width, height])(plotArea(plot))"
    )
    width, height = drawn["width"], drawn["height"]
    assert corners == pytest.approx([0, width, height, 0, width, height], abs=1)
    assert app.panel("surface").locator("[class*=tracelive]").count() > 0
    seen = app.press("3D").plot("solid", "plotArea(plot).camera.transformPoint({ x: 5, y: 5, z: 0.5 }).toJSON()")
    assert abs(seen["x"] / seen["w"]) + abs(seen["y"] / seen["w"]) < 0.2  # the middle of the data is mid-screen
