"""How a result shows itself: as text in a terminal, and as a table in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

MOST_ROWS, WIDEST_CELL = 60, 110


@dataclass(frozen=True)
class Display:
    title: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    remarks: Sequence[str] = ()

    @property
    def text(self) -> str:
        lines = [[_cut(_printable(cell)) for cell in row] for row in (self.header, *self.rows) if self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        table = ["  ".join(map(str.rjust, [row[0].ljust(widths[0]), *row[1:]], widths, strict=True)) for row in lines]
        return "\n".join([_printable(self.title), *table, *map(_printable, self.remarks)])

    @property
    def html(self) -> str:
        """The two classes keep a notebook from reading dollar signs as mathematics."""
        head = "".join(f"<th>{escape(cell)}</th>" for cell in self.header)
        body = "".join(
            f'<tr><th style="text-align:left">{escape(first)}</th>{"".join(f"<td>{escape(c)}</td>" for c in rest)}</tr>'
            for first, *rest in self.rows
        )
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>" if self.rows else ""
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self.remarks)
        return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(self.title)}</b></p>{table}{remarks}</div>'


class Displayed:
    """A dataclass that inherits this needs repr=False."""

    def _display(self) -> Display:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._display().text

    def _repr_html_(self) -> str:
        return self._display().html


def _printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _cut(text: str) -> str:
    return text if len(text) <= WIDEST_CELL else f"{text[: WIDEST_CELL - 21]}…{text[-20:]}"
