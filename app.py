"""The entry point: navigation and the shared sidebar. Start it with `python3 run.py` or `streamlit run app.py`."""

import os

# Arrow's own allocator keeps what a departed visitor's threads have freed. It reads this as it is imported.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

import streamlit as st

from core import InputError
from pages import data, evaluate, explain, learn, playground, predict
from ui import assets
from ui.server import serving as server
from ui.session import results as work
from ui.session.address import follow_address, write_address
from ui.session.visitor import visitor
from ui.widgets.routes import ROUTES, page
from ui.widgets.sidebar import footer, sidebar
from ui.widgets.text import say

PAGES = dict(zip(ROUTES, (playground, data, evaluate, explain, predict, learn), strict=True))
PRESENTING = "<style>html { font-size: 19px !important; } .ll-stage { font-size: 1rem; --around: 12.5rem; }</style>"


def main() -> None:
    st.set_page_config(layout="wide", page_icon=assets.read("icon.svg"), initial_sidebar_state=280)
    st.logo(assets.read("logo.svg"), size="large")
    title = st.navigation([page(title) for title in ROUTES], position="top").title
    me = visitor()
    follow_address(me)
    write_address(me)
    with st.sidebar:
        if title != "Learn":
            sidebar(me, training=title == "Playground" or me.settings.model == "run")
        else:
            learn.contents(me)
        footer(me)
    if me.settings.present:
        st.html(PRESENTING)
    work.status.set(st.empty())
    with st.container() if me.messages else st.empty():
        for text, tone in me.messages:
            say(text, tone)
    me.messages.clear()
    try:
        PAGES[title].show(me)
    except InputError as error:
        say(str(error), "error")


app = st.App(main, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
