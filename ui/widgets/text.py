"""Showing text that may hold a user's words. Streamlit would read them as Markdown and fetch their images."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape
from typing import Literal

import streamlit as st

from core.text_table import TextTable

Tone = Literal["plain", "small", "large", "info", "warning", "error"]
ROLES = {"info": ' role="status"', "warning": ' role="status"', "error": ' role="alert"'}
MOST_UNSCROLLED, LONGEST_CELL = 80, 300


def say(text: str, tone: Tone = "plain") -> None:
    st.html(f'<p class="ll-text ll-{tone}"{ROLES.get(tone, "")}>{escape(text)}</p>')


def bullets(items: Iterable[str]) -> None:
    st.html(f'<ul class="ll-list">{"".join(f"<li>{escape(item)}</li>" for item in items)}</ul>')


def numbered(items: Iterable[str], first: int = 1) -> None:
    st.html(f'<ol class="ll-list" start="{first}">{"".join(f"<li>{escape(item)}</li>" for item in items)}</ol>')


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    caption: str,
    warnings: Mapping[int, str] | None = None,
    indented: Container[int] = (),
    whole: bool = False,
) -> None:
    show_table(TextTable(header, list(rows), caption, warnings or {}, indented), whole)


def show_table(table: TextTable, whole: bool = False) -> None:
    """A `whole` table scrolls only if it is huge. One that is too wide for paper has a copy in parts, to print."""
    table = replace(table, rows=[[cell[:LONGEST_CELL] for cell in row] for row in table.rows])
    whole, parts = whole and len(table.rows) <= MOST_UNSCROLLED, table.in_page_widths()
    for_paper = f'<div class="ll-for-paper">{"".join(part.to_html() for part in parts)}</div>' * (len(parts) > 1)
    st.html(
        f'<div class="ll-scroll{" ll-whole" * whole}" tabindex="0" role="region" aria-label="{escape(table.caption)}">'
        f"{table.to_html()}</div>{for_paper}"
    )
    if table.note:
        say(table.note, "small")
