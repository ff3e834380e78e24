"""How a text's lines are cut into cells: the separator, the quotes, and stray marks at the ends of rows."""

import importlib.util
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from statistics import mode
from typing import TYPE_CHECKING, Any

from ...errors import Answer, Question
from ...limits import MAX_BYTES
from ...words import quoted
from ..options import SEPARATORS
from ..shape.layout import HEAD_ROWS, Row, sort_of

if TYPE_CHECKING:
    from _csv import Reader

MARKS = [mark for mark in SEPARATORS if mark != " "]
SPACED_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}( [0-9]{3})*([.,][0-9]+)?")


def _own_csv_parser() -> Any:
    """A copy of the standard parser. Its limit on a cell's size is global, and the host program's is not ours."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MAX_BYTES)
    return parser


csv = _own_csv_parser()


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    padded: bool = False  # spaces after a separator mean nothing
    stray: str = ""  # another separator, which only trails the rows

    def rows(self, lines: Iterator[str], strict: bool = False) -> Reader:
        if self.separator == " ":
            lines = (line.strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.padded,
            strict=strict,
        )


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    lines = [line for line in lines if line.strip()]
    lines = ([line for line in lines if not line.startswith("# ")] or lines)[:HEAD_ROWS]
    declared = re.match(r"sep=([,;\t|])\s", lines[0]) if lines else None
    separator = separator or (declared[1] if declared else None)
    for stray in MARKS:
        if stray != separator and (dialect := _without_stray(stray, lines, separator)):
            return dialect
    return _dialect(separator or _separator(lines), lines)


def _dialect(mark: str, lines: list[str]) -> Dialect:
    text = "".join(lines)
    single = '"' not in text and len(re.findall(r"(?m)(?:^|[,;\t|] ?)'[^'\n]*'\r?(?=$|[,;\t|])", text)) > 1
    quote = "'" if single else '"'
    escape = "\\" if re.search(r'\\"[^,;\t|\r\n"]', text) and '""' not in text.replace('\\"', "x") else None
    return Dialect(mark, quote, escape, mark == " " or bool(re.search(rf"{re.escape(mark)} +{quote}[\w{{]", text)))


def _cut(mark: str, lines: list[str]) -> list[Row]:
    return list(_dialect(mark, lines).rows(iter(lines))) if any(mark in line for line in lines) else []


def _evenness(mark: str, lines: list[str]) -> float:
    """The share of lines that this mark cuts into the same number of cells."""
    widths = Counter(map(len, _cut(mark, lines)))
    return max((rows for width, rows in widths.items() if width > 1), default=0) / max(widths.total(), 1)


def ends_a_row(lines: Sequence[str]) -> list[bool]:
    """For each line, whether it ends outside quotes."""
    return [quotes % 2 == 0 for quotes in accumulate(line.count('"') for line in lines)]


def _without_stray(stray: str, lines: list[str], separator: str | None) -> Dialect | None:
    """For rows such as “55,west,0;;”, which a spreadsheet saves after opening a file with the wrong separator."""
    trailing = [
        ends and line.rstrip(" \r\n").endswith(stray) for line, ends in zip(lines, ends_a_row(lines), strict=True)
    ]
    trimmed = [line.rstrip(f"{stray} \r\n") + "\n" for line in lines]
    if not any(trailing) or stray in trimmed[0]:
        return None
    # On a few rows only, it must follow a number or come twice, since a remark may end in a semicolon.
    plainly = any(re.search(rf"[\d{stray}][{stray}]\s*$", line) for line in lines)
    only_trails = sum(trailing) > max(0 if plainly else len(lines) / 10, 4 * sum(stray in line for line in trimmed))
    if not (only_trails or trailing[0]):
        return None
    mark = separator or _separator(trimmed)
    if mark == stray or _evenness(mark, trimmed) <= 0.5:
        return None
    widths = [len(row) for row in _cut(mark, trimmed)]
    trails_the_header = mark != " " and widths[0] == mode(widths)
    return replace(_dialect(mark, trimmed), stray=stray) if only_trails or trails_the_header else None


def _separator(lines: list[str]) -> str:
    if _is_one_column_of_decimal_commas(lines):
        return ";"
    shares = {mark: _evenness(mark, lines) for mark in MARKS}
    best = max(shares, key=shares.__getitem__)
    no_other = shares[best] < 0.3 or (best == "," and _commas_are_in_numbers(lines))
    if no_other and _evenness(" ", lines) >= 0.75 and _spaces_part_columns(lines):
        return " "
    return best if shares[best] >= 0.15 else ","


def _is_one_column_of_decimal_commas(lines: list[str]) -> bool:
    one_name = any("," in line for line in lines) and not re.search("[,;\t|]", lines[0])
    return one_name and all(re.fullmatch(r"-?\d+( \d{3})*(,\d+)?\s*", line) for line in lines[1:])


def _commas_are_in_numbers(lines: list[str]) -> bool:
    words = [word for line in lines for word in line.split() if "," in word]
    return "," not in lines[0] and all(sort_of(word) == "value" for word in words)


def _spaces_part_columns(lines: list[str]) -> bool:
    """Spaces also stand inside the cells of a single column, as in “3 500” and “New York”."""
    first, *body = (line.strip() for line in lines)
    if body and all(map(SPACED_THOUSANDS.fullmatch, body)):
        _ask_if_they_could_be_columns(first, body)
        return False
    columns = list(zip(*_cut(" ", lines)[len(lines) // 4 + 1 :], strict=False))
    has_numbers = any(2 * list(map(sort_of, column)).count("value") > len(column) for column in columns)
    has_labels = any(2 * len(set(column)) <= len(column) for column in columns)
    return has_numbers or (has_labels and not _is_one_name(first))


def _is_one_name(header: str) -> bool:
    """“Body mass” and “Weight (g)” read as one name, where “age weight” and “Age Weight” may be two."""
    return header[:1].isupper() and header[1:].islower()


def _ask_if_they_could_be_columns(first: str, body: list[str]) -> None:
    example, same_width = body[0], {len(line.split()) for line in body} == {len(first.split())}
    are_thousands = _is_one_name(first) and all(len(line.split()[0]) == 1 for line in body)
    if same_width and " " in example and not are_thousands:
        raise Question(
            f"Is {quoted(example)} one number, or do spaces separate the columns?",
            Answer("Spaces separate columns", "separator", " "),
            Answer("One number", "separator", ","),
        )
