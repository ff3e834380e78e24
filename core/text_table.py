"""A table of text, as pages and reports show it."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape

NUMBER = re.compile(r"[-−+<>$]? ?[\d–∞].*")
# In letters: the width of a printed page, the gap between columns, and the longest word and figure kept on one line.
PAGE, GAP, LONGEST_WORD, LONGEST_FIGURE = 96, 2, 14, 22


@dataclass(frozen=True, eq=False)
class TextTable:
    """The first cell of each row is its heading."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str
    warnings: Mapping[int, str] = field(default_factory=dict)  # each goes under its row
    indented: Container[int] = ()
    note: str = ""  # goes under the table

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows if row[place]]

    @cached_property
    def holds_words(self) -> list[bool]:
        """By column. The others hold figures, which stand to the right."""
        columns = map(self.column, range(1, len(self.header)))
        return [True, *(2 * sum(not NUMBER.fullmatch(cell) for cell in cells) > len(cells) for cells in columns)]

    @cached_property
    def least_widths(self) -> list[int]:
        """By column, in letters, if its cells wrap wherever they may."""

        def least(place: int) -> int:
            words, cells = self.header[place].split(), self.column(place)
            if self.holds_words[place]:
                words, cells = words + " ".join(cells).split(), []
            figures = (piece for cell in cells for piece in pieces(cell))
            return max(min(_longest(words), LONGEST_WORD), min(_longest(figures), LONGEST_FIGURE)) + GAP

        return list(map(least, range(len(self.header))))

    def in_page_widths(self) -> list[TextTable]:
        """A table too wide for paper, as several that each repeat its first column."""
        groups, widths = [[0]], self.least_widths
        for place in range(1, len(widths)):
            if sum(widths[other] for other in groups[-1]) + widths[place] > PAGE:
                groups.append([0])
            groups[-1].append(place)
        return [
            replace(
                self,
                header=[self.header[place] for place in places],
                rows=[[row[place] for place in places] for row in self.rows],
                caption=self.caption + " (further columns)" * (places is not groups[0]),
                warnings=self.warnings if places is groups[0] else {},
                note=self.note * (places is groups[-1]),
            )
            for places in groups
        ]

    def to_html(self) -> str:
        """Without its note."""
        body = "".join(map(self._html_row, range(len(self.rows))))
        return (
            f'<table class="ll-table"><caption>{escape(self.caption)}</caption>'
            f"<thead><tr>{self._html_cells(self.header, True)}</tr></thead><tbody>{body}</tbody></table>"
        )

    def _html_row(self, place: int) -> str:
        row = f"<tr{' class=ll-indented' * (place in self.indented)}>{self._html_cells(self.rows[place], False)}</tr>"
        if warning := self.warnings.get(place):
            row += f'<tr class="ll-remark"><td colspan="{len(self.header)}">⚠ {escape(warning)}</td></tr>'
        return row

    def _html_cells(self, cells: Sequence[str], all_headings: bool) -> str:
        def html(place: int, cell: str) -> str:
            tag = "th" if cell and (all_headings or not place) else "td"
            is_words, inner = self.holds_words[place], escape(cell)
            is_long = _longest(cell.split()) > (LONGEST_WORD if is_words or all_headings else LONGEST_FIGURE)
            if (" " in cell or "e-" in cell) and not (is_words or all_headings or is_long):
                inner = " ".join(f"<span>{escape(piece)}</span>" for piece in pieces(cell))
            classes = " ".join(["ll-words"] * is_words + ["ll-long"] * is_long)
            return f"<{tag}{f' class="{classes}"' * bool(classes)}>{inner}</{tag}>"

        return "".join(html(place, cell) for place, cell in enumerate(cells))


def pieces(figure: str) -> list[str]:
    """What must each stay on one line: a figure, and its interval or share. Longer words part at their spaces."""
    found = re.split(r" (?=\()", figure)
    for joint in (" (?=to )", " "):
        found = [part for one in found for part in (re.split(joint, one) if len(one) > LONGEST_FIGURE else [one])]
    return found


def _longest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)
