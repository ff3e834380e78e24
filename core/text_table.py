"""A table of text, as pages and reports show it."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape

NUMBER = re.compile(r"[-−+<>$]? ?[\d–∞].*")
# In letters: the width of a printed page, the gap between columns, and the longest word and figure kept on one line.
PAGE, GAP, LONGEST_WORD, LONGEST_FIGURE = 96, 2, 14, 20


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
        """By column, in letters, if its cells wrap at their spaces."""

        def least(place: int) -> int:
            name, words = self.header[place], " ".join(self.column(place))
            longest = LONGEST_WORD if self.holds_words[place] else LONGEST_FIGURE
            return max(min(_longest_word(name), LONGEST_WORD), min(_longest_word(words), longest)) + GAP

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
            is_words = self.holds_words[place]
            is_long = _longest_word(cell) > (LONGEST_WORD if is_words or all_headings else LONGEST_FIGURE)
            classes = " ".join(["ll-words"] * is_words + ["ll-long"] * is_long)
            return f"<{tag}{f' class="{classes}"' * bool(classes)}>{escape(cell)}</{tag}>"

        return "".join(html(place, cell) for place, cell in enumerate(cells))


def _longest_word(text: str) -> int:
    return max(map(len, text.split()), default=0)
