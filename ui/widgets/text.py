"""Showing text that may hold a user's words. Streamlit would read them as Markdown and fetch their images."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from html import escape
from typing import Literal

import streamlit as st

Tone = Literal["plain", "small", "large", "info", "warning", "error"]
ROLES = {"info": ' role="status"', "warning": ' role="status"', "error": ' role="alert"'}
NUMBER = re.compile(r"[-−+<>$]? ?[\d–∞].*")
MOST_UNSCROLLED = 80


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
    """The first cell of each row is its heading. A warning goes under its row. A `whole` table scrolls only if huge."""
    body = list(rows)
    words = [_is_mostly_words([row[place] for row in body if row[place]]) for place in range(len(header))]

    whole = whole and len(body) <= MOST_UNSCROLLED

    def line(cells: Sequence[str], all_headings: bool) -> str:
        tags = ["th" if cell and (all_headings or not place) else "td" for place, cell in enumerate(cells)]
        parts = zip(tags, words, cells, strict=True)
        return "".join(f"<{tag}{' class=ll-words' * wordy}>{escape(cell[:300])}</{tag}>" for tag, wordy, cell in parts)

    def row_at(place: int) -> str:
        row = f"<tr{' class=ll-indented' * (place in indented)}>{line(body[place], False)}</tr>"
        if warning := (warnings or {}).get(place):
            row += f'<tr class="ll-remark"><td colspan="{len(header)}">⚠ {escape(warning)}</td></tr>'
        return row

    st.html(
        f'<div class="ll-scroll{" ll-whole" * whole}" tabindex="0" role="region" aria-label="{escape(caption)}">'
        '<table class="ll-table">'
        f"<caption>{escape(caption)}</caption><thead><tr>{line(header, True)}</tr></thead>"
        f"<tbody>{''.join(map(row_at, range(len(body))))}</tbody></table></div>"
    )


def _is_mostly_words(cells: Sequence[str]) -> bool:
    return 2 * sum(not NUMBER.fullmatch(cell) for cell in cells) > len(cells)
