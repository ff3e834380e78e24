"""The entry point: it applies the browser's edits, then draws the page. Start it with `python3 run.py`."""

import os

# Arrow's own allocator keeps what a departed visitor's threads have freed. It reads this as it is imported.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

from contextlib import suppress

import streamlit as st

from core import InputError
from pages import data, evaluate, explain, learn, playground, predict, report
from ui import assets
from ui.environment import check_environment
from ui.server import serving
from ui.session.cache import Halted
from ui.session.visitor import Visitor
from ui.session.work import PAGES
from ui.widgets import notices, sidebar
from ui.widgets.dialogs import dialog
from ui.widgets.line import answering
from ui.widgets.navigation import container_for, navigation
from ui.widgets.progress import page_turn
from ui.widgets.share import share

MODULES = dict(zip(PAGES, (playground, data, evaluate, explain, predict, report, learn), strict=True))
PRESENTING = """<style>@media (min-width: 700px) {
  html { font-size: 19px !important; }
  .ll-stage { font-size: 0.95rem; --around: 16.4rem; }
  .st-key-player-dials .ll-control { font-size: 0.8rem; }
  .st-key-player-headline { min-height: 2.2rem; }
  .st-key-player-headline .ll-warning { font-size: 0.8rem; line-height: 1.15; }
  .st-key-player-headline .ll-button, .st-key-player-buttons .ll-button { min-height: 1.9rem; }
  .st-key-player-buttons .ll-is-switch .ll-fold { padding-block: 0.3rem; }
}</style>"""


def main() -> None:
    st.set_page_config(layout="wide", page_icon=assets.read("web/icon.svg"), initial_sidebar_state=280)
    st.logo(assets.read("web/logo.svg"), size="large")
    with page_turn(), answering() as me:
        if me:
            with me.screen.watch("Drawing the page", None):
                _draw(me)


def _draw(me: Visitor) -> None:
    page = me.view.page
    st.set_page_config(f"{page.title()} · Logit Lab")
    navigation(me)
    if me.view.present:
        st.html(PRESENTING)
    with st.sidebar:
        with container_for("sidebar", page == "learn"):
            _sidebar(me)
        sidebar.footer(me)
    notices.notes(me)
    notices.storage_warning(me)
    if me.view.dialog == "share":
        dialog("Share this view", lambda: share(me))
    with container_for("page", page), notices.or_the_reason():
        MODULES[page].show(me)


def _sidebar(me: Visitor) -> None:
    if me.view.page == "learn":
        learn.contents(me)
        return
    sidebar.dataset_picker(me)
    with suppress(InputError, Halted):  # the page gives the reason
        if me.work.uses_saved:
            sidebar.saved_controls(me)
        else:
            sidebar.model_controls(me, training=me.view.page == "playground" or me.study.settings.model == "run")


check_environment()
app = st.App(main, middleware=serving.MIDDLEWARE, lifespan=serving.lifespan)
