"""Putting a stage on the page, or into a page of its own."""

import base64
from dataclasses import replace
from html import escape

from .. import assets
from ..bridge import mount
from ..session.address import KNOB
from ..session.exchange import scope_of
from ..session.looking import Slide
from ..session.visitor import Visitor
from .spec import Panel, Slider, Stage


def show(me: Visitor, stage: Stage, copy: int = 0) -> None:
    """One that is drawn again later in the same run needs another `copy` each time."""
    mount("stage", f"{stage.name} {copy}", replace(stage, scope=scope_of(me.work)).packed(me.view.present))


def charts(me: Visitor, name: str, *panels: Panel, grid: str = "row") -> None:
    show(me, Stage(name, panels, grid=grid))


def linked(me: Visitor, name: str, slider: Slider) -> Slider:
    """The slider as a knob of this page, so that its link keeps where it stands."""
    return replace(slider, edit=Slide(me.view.place, name), param=KNOB + name)


def offline_page(stage: Stage, title: str) -> str:
    """One HTML file that plays with no network. The stage travels in base 64, so no label can become markup."""
    panels = [replace(panel, click=None, drags=None, explains="") for panel in stage.panels]
    sliders = [replace(slider, edit=None, param="") for slider in stage.sliders]
    stage = replace(stage, panels=panels, sliders=sliders, ladder="")
    plotly = assets.plotly_script().replace("</script", "<\\/script")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><link rel="icon" href="data:,">
<style>:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }} h1 {{ font-size: 1.2rem; }}
body {{ margin: 1rem 1.5rem; }} {"".join(map(assets.read, assets.STAGE_STYLES))}</style>
<script>{plotly}</script></head>
<body><main><h1>{escape(title)}</h1><div id="stage"></div></main>
<script type="module">{assets.bundle("stage/web/stage.js")}
const packed = Uint8Array.from(atob("{base64.b64encode(stage.packed()).decode()}"), (c) => c.charCodeAt(0));
mountStage(document.getElementById("stage"), packed, null);
</script></body></html>"""
