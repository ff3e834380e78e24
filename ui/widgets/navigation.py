"""The links between pages."""

from collections.abc import Hashable, Iterable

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


def one_of(names: Iterable[Hashable], chosen: Hashable) -> DeltaGenerator:
    """A container for the chosen page, tab or lesson. Each has its own, so the last one's parts go at once."""
    places = {name: st.container(key=f"open-{name}") if name == chosen else st.empty() for name in names}
    return places[chosen]
