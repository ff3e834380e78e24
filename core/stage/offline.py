"""A stage in an HTML file of its own."""

import base64
from dataclasses import replace
from html import escape

from .scripts import WEB, bundle, plotly_script, stage_styles
from .spec import Stage


def offline_page(stage: Stage, title: str) -> str:
    """One HTML file that plays with no network. The stage travels in base 64, so no label can become markup."""
    panels = [replace(panel, click=None, drags=None, explains="") for panel in stage.panels]
    sliders = [replace(slider, edit=None, param="") for slider in stage.sliders]
    stage = replace(stage, panels=panels, sliders=sliders, ladder="")
    plotly = plotly_script().replace("</script", "<\\/script")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><link rel="icon" href="data:,">
<style>:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }} h1 {{ font-size: 1.2rem; }}
body {{ margin: 1rem 1.5rem; }} {stage_styles()}</style>
<script>{plotly}</script></head>
<body><main><h1>{escape(title)}</h1><div id="stage"></div></main>
<script type="module">{bundle(WEB / "stage.js")}
const packed = Uint8Array.from(atob("{base64.b64encode(stage.packed()).decode()}"), (c) => c.charCodeAt(0));
mountStage(document.getElementById("stage"), packed, null);
</script></body></html>"""
