"""The command's options, and what they mean in Python."""

import argparse
import csv
import os
import shlex
import subprocess
from itertools import pairwise
from pathlib import Path
from typing import Any

from ..errors import Answer
from ..models.reasons import REASONS
from ..tables.options import DECIMALS, SEPARATORS, TYPES
from ..words import listing, quoted

MARK_NAMES = {"separator": SEPARATORS, "decimal": DECIMALS}  # a tab is hard to type, and a shell takes ; and |


def _column_and_value(text: str) -> tuple[str, str]:
    column, _, value = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError(f"{quoted(text)} needs a column's name and then =")
    return column, value


BY_COLUMN: dict[str, Any] = {"type": _column_and_value, "action": "append", "default": []}


def arguments_of_score(words: list[str]) -> argparse.Namespace:
    """Left alone, argparse would take a file's name after --reasons for their number."""
    words = words.copy()
    for at, (word, following) in enumerate(pairwise(words)):
        if word.startswith("--rea") and "--reasons".startswith(word) and not following.lstrip("-").isdecimal():
            words[at] = f"--reasons={len(REASONS)}"
    return _parser().parse_intermixed_args(words)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("logitlab score", description="Score a file with a saved model.")
    parser.add_argument("model", type=Path, metavar="MODEL", help="the model.json from the Predict page")
    parser.add_argument("files", type=Path, metavar="FILE", nargs="+", help="the table to score; several are stacked")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", required=True, help="CSV, unless it ends in .xlsx or .tsv"
    )
    _add_choices(parser)
    _add_reading(parser)
    return parser


def _add_choices(parser: argparse.ArgumentParser) -> None:
    scoring = parser.add_argument_group("scoring")
    scoring.add_argument("--threshold", type=float, metavar="P", help="for predicted; default: the model's")
    scoring.add_argument("--seed", type=int, metavar="N", help="for sampled; default: the model's")
    scoring.add_argument(
        "--reasons",
        type=int,
        choices=range(4),
        nargs="?",
        const=3,
        default=0,
        help="add reasons; 3 if no number follows",
    )
    shape = parser.add_argument_group("to shape the output")
    shape.add_argument("--top", type=int, metavar="N", help="only the N likeliest rows")
    shape.add_argument("--by-probability", action="store_true", help="the likeliest first; default: in file order")
    shape.add_argument("--columns", metavar="A,B", action="append", help="only these columns, in this order")
    shape.add_argument("--drop", metavar="A,B", action="append", default=[], help="leave these columns out")
    shape.add_argument("--rename", metavar="COLUMN=NAME", help="repeat it for each column", **BY_COLUMN)


def _add_reading(parser: argparse.ArgumentParser) -> None:
    reading = parser.add_argument_group("to override how the file is read")
    reading.add_argument("--encoding", help="such as cp1251")
    reading.add_argument("--separator", help=listing([*SEPARATORS.values(), "any one character"], last="or"))
    reading.add_argument("--decimal", help=listing(DECIMALS.values(), last="or"))
    reading.add_argument("--header-row", type=int, metavar="ROW", help="counted from 1; 0 for none")
    reading.add_argument("--sheet", help="a workbook's sheet, by name")
    types = listing(map(repr, TYPES), len(TYPES), last="or")
    reading.add_argument("--type", metavar="COLUMN=TYPE", help=f"{types}; repeat it for each column", **BY_COLUMN)
    reading.add_argument("--name", metavar="COLUMN=NAME", help="call a column as the model does", **BY_COLUMN)
    reading.add_argument(
        "--missing", metavar="COLUMN=MARK", help="repeat it for each mark; COLUMN= says there is none", **BY_COLUMN
    )


def listed_columns(lists: list[str], available: list[str]) -> list[str]:
    """Each list is a line of CSV, unless it is a column's whole name."""
    return [name for text in lists for name in ([text] if text in available else _cells_of(text))]


def _cells_of(line: str) -> list[str]:
    return next(csv.reader([" ".join(line.splitlines())], skipinitialspace=True))


def reading_overrides(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options as the keywords of `read_table`."""
    overrides = {name: getattr(arguments, name) for name in ("encoding", "header_row", "sheet")}
    for option, names in MARK_NAMES.items():
        given = getattr(arguments, option)
        overrides[option] = next((mark for mark, name in names.items() if name == given), given)
    missing: dict[str, list[str]] = {}
    for column, mark in arguments.missing:
        missing.setdefault(column, []).extend([mark] if mark else [])
    return overrides | {"types": dict(arguments.type), "missing": missing, "names": dict(arguments.name)}


def as_options(answer: Answer) -> str:
    """An answer as it is typed in a shell."""
    flag = "--type" if answer.option == "types" else "--" + answer.option.replace("_", "-")
    if answer.option == "missing":
        values = [f"{answer.column}={mark}" for mark in answer.value or [""]]
    elif answer.column:
        values = [f"{answer.column}={answer.value}"]
    else:
        values = [MARK_NAMES.get(answer.option, {}).get(answer.value, str(answer.value))]
    # After a space, a value that begins with a dash would be taken for another option.
    words = [word for value in values for word in ([f"{flag}={value}"] if value[:1] == "-" else [flag, value])]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
