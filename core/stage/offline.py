"""Stages in an HTML file that needs no network."""

import base64
from collections.abc import Mapping
from dataclasses import replace
from html import escape

from .plotly_private import plotly_script
from .scripts import WEB, bundle, stage_styles
from .spec import Stage


def offline_page(stage: Stage, title: str) -> str:
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><link rel="icon" href="data:,">
<style>:root {{ color-scheme: light dark; font-family: system-ui, sans-serif; }} h1 {{ font-size: 1.2rem; }}
body {{ margin: 1rem 1.5rem; }} {stage_styles()}</style></head>
<body><main><h1>{escape(title)}</h1><div id="stage"></div></main>
{offline_scripts({"stage": stage})}</body></html>"""


def offline_scripts(stages: Mapping[str, Stage]) -> str:
    """They draw each stage in the element that has its key for an id."""
    has_3d = any("scene" in panel.layout for stage in stages.values() for panel in stage.panels)
    plotly = plotly_script(has_3d).replace("</script", "<\\/script")
    mounts = "".join(f'\nmountOffline("{key}", "{_packed(stage, key)}");' for key, stage in stages.items())
    return f"""<script>{plotly}</script>
<script type="module">{bundle(WEB / "stage.js")}
const mountOffline = (id, packed) =>
  mountStage(document.getElementById(id), Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)), null);{mounts}
</script>"""


def _packed(stage: Stage, name: str) -> str:
    """With nothing that needs a server, and in base 64, so that no label can become markup."""
    panels = [replace(panel, click=None, drags=None, explains="") for panel in stage.panels]
    sliders = [replace(slider, edit=None, param="") for slider in stage.sliders]
    return base64.b64encode(replace(stage, name=name, panels=panels, sliders=sliders, ladder="").packed()).decode()
