"""The stage: charts, sliders and live figures that the browser replays with no server call."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import streamlit as st

from .. import assets
from ..figures.parts import Panel, Slider, Text
from ..session.visitor import visitor
from .payload import pack

LOADER = """
export default function ({ data, parentElement, setTriggerValue }) {
  const script = document.getElementById("plotly");
  const ready = window.Plotly ?? new Promise((done) => script.addEventListener("load", done));
  Promise.all([import(new URL("%s", script.src.replace(/assets\\/[^/]*\\/[^/]*$/, ""))), ready]).then(([stage]) =>
    stage.mount(parentElement, data, setTriggerValue));
}
"""
PRESENTING = 1.45  # type and lines are this much larger in presentation mode


@dataclass(frozen=True)
class Stage:
    name: str
    panels: Sequence[Panel]
    sliders: Sequence[Slider] = ()
    footer: Text = ()
    grid: str = "row"  # the name of a layout in web/style.css
    subject: str = ""  # when this changes, the sliders go back to their starts
    linked: bool = False  # its epoch is kept in the address
    preview: bool = False
    version: int = 0  # makes the browser draw it again, though nothing else changed
    stamp: str = ""  # shown as data-drawn once this version is on screen

    def packed(self, large: bool = False) -> bytes:
        panels = [panel.spec(PRESENTING if large else 1) for panel in self.panels]
        return pack({**vars(self), "panels": panels, "sliders": [vars(slider) for slider in self.sliders]})


def component(name: str, js: str) -> Any:
    """Registering is cheap, and a registration does not outlive the server that it was made on."""
    return st.components.v2.component(name, js=js, isolate_styles=False)


def show(
    stage: Stage,
    on_release: Callable[[float], None] | None = None,
    on_click: Callable[[str, float, float], None] | None = None,
    key: str = "",
) -> None:
    key = f"stage-{stage.name}{key}"

    def released() -> None:
        value = st.session_state[key].get("release")
        if on_release and isinstance(value, int | float):
            on_release(float(f"{value:.6g}"))  # it travelled in single precision

    def clicked() -> None:
        for moment, panel, x, y in st.session_state[key].get("click") or ():
            if on_click and moment > st.session_state.get("last click", 0):
                st.session_state["last click"] = moment
                on_click(panel, x, y)

    component("stage", LOADER % assets.address("stage.js"))(
        key=key, data=stage.packed(visitor().settings.present), on_release_change=released, on_click_change=clicked
    )


def charts(name: str, *panels: Panel, grid: str = "row") -> None:
    show(Stage(name, panels, grid=grid))


def offline_page(stage: Stage, title: str) -> str:
    """One HTML file that plays with no network. The stage travels in base 64, so no label can become markup."""
    stage = replace(stage, linked=False, panels=[replace(panel, clickable=False) for panel in stage.panels])
    plotly = assets.plotly_script().replace("</script", "<\\/script")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><link rel="icon" href="data:,">
<style>:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }} h1 {{ font-size: 1.2rem; }}
body {{ margin: 1rem 1.5rem; }} {assets.read("style.css")}</style>
<script>{plotly}</script></head>
<body><main><h1>{escape(title)}</h1><div id="stage"></div></main>
<script type="module">{assets.stage_script()}
const packed = Uint8Array.from(atob("{base64.b64encode(stage.packed()).decode()}"), (c) => c.charCodeAt(0));
mount(document.getElementById("stage"), packed, () => {{}});
</script></body></html>"""
