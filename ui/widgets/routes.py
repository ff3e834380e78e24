"""The pages' titles and addresses."""

import streamlit as st

from core import Settings
from core.links import to_query

from ..session.catalogue import catalogue
from ..session.visitor import Visitor

ROUTES = ("Playground", "Data", "Evaluate", "Explain", "Predict", "Learn")


def page(title: str) -> st.Page:
    # Streamlit only keeps track of which page is open. app.py draws it.
    return st.Page(lambda: None, title=title, url_path=title.lower(), default=title == ROUTES[0])


def link_to_playground(me: Visitor, label: str, settings: Settings) -> None:
    settings = settings.but(present=me.settings.present, lesson=me.settings.lesson)
    query = to_query(settings, catalogue()[settings.dataset].settings)
    st.page_link(page("Playground"), label=f":primary[**{label} →**]", query_params=query)
