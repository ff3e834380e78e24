"""Dialogs. Which one is open is part of the work, so a rerun neither closes one nor brings one back."""

from collections.abc import Callable

import streamlit as st

from ..session.looking import OpenDialog
from .controls import control


def dialog(title: str, content: Callable[[], None], wide: bool = False) -> None:
    @st.dialog(title, width="large" if wide else "small", dismissible=False)
    def show() -> None:
        control("close", "Close", OpenDialog())
        content()

    show()
