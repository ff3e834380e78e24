"""The links between pages."""

from collections.abc import Hashable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..session.address import address_of
from ..session.looking import Go
from ..session.visitor import Visitor
from ..session.work import PAGES, Page
from . import controls


def navigation(me: Visitor) -> None:
    addresses = [page * (page != PAGES[0]) for page in PAGES]
    controls.row_of("Pages", Go(), {page: page.title() for page in PAGES}, me.view.page, "links", addresses=addresses)


def page_link(me: Visitor, label: str, page: Page) -> None:
    controls.link(f"{label} →", Go(page), address_of(me.work.showing(page=page)))


def container_for(what: str, chosen: Hashable) -> DeltaGenerator:
    """For the chosen page, tab or lesson. Two places take turns, so that the last one's parts go at once."""
    last, turn = st.session_state.get(f"open {what}", (chosen, 0))
    turn = turn if chosen == last else 1 - turn
    st.session_state[f"open {what}"] = chosen, turn
    return [st.container(key=f"open-{what}-{turn}") if place == turn else st.empty() for place in (0, 1)][turn]
