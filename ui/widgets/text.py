"""Showing text that may hold a user's words. Streamlit would read them as Markdown and fetch their images."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Literal

import streamlit as st

Tone = Literal["plain", "small", "large", "info", "warning", "error"]
ROLES = {"info": ' role="status"', "warning": ' role="status"', "error": ' role="alert"'}
NUMBER = re.compile(r"[-−+<$]? ?[\d–∞].*|")


def say(text: str, tone: Tone = "plain") -> None:
    st.html(f'<p class="ll-text ll-{tone}"{ROLES.get(tone, "")}>{escape(text)}</p>')


def bullets(items: Iterable[str]) -> None:
    st.html(f'<ul class="ll-list">{"".join(f"<li>{escape(item)}</li>" for item in items)}</ul>')


def table(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str) -> None:
    """The first cell of each row is its heading."""
    body = list(rows)
    words = [not all(NUMBER.fullmatch(row[place]) for row in body) for place in range(len(header))]

    def line(cells: Sequence[str], all_headings: bool) -> str:
        tags = ["th" if cell and (all_headings or not place) else "td" for place, cell in enumerate(cells)]
        parts = zip(tags, words, cells, strict=True)
        return "".join(f"<{tag}{' class=ll-words' * wordy}>{escape(cell[:300])}</{tag}>" for tag, wordy, cell in parts)

    st.html(
        f'<div class="ll-scroll" tabindex="0" role="region" aria-label="{escape(caption)}"><table class="ll-table">'
        f"<caption>{escape(caption)}</caption><thead><tr>{line(header, True)}</tr></thead>"
        f"<tbody>{''.join(f'<tr>{line(row, False)}</tr>' for row in body)}</tbody></table></div>"
    )
