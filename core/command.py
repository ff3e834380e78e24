"""`logitlab score`: a saved model and a file in, a file of predictions out."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

from .errors import Answer, InputError, Question
from .models.model import load_model
from .models.scoring import Scored
from .tables.options import DECIMALS, SEPARATORS, TYPES
from .tables.read import read_table
from .words import count, listing, quoted

MARK_NAMES = {"separator": SEPARATORS, "decimal": DECIMALS}  # a tab is hard to type, and a shell takes ; and |


def score(words: list[str]) -> None:
    arguments = _parser().parse_args(words)
    try:
        _check_output(arguments.output, [arguments.model, *arguments.files])
        model = load_model(arguments.model)
        scored = model.predict(read_table(arguments.files, **_overrides(arguments)))
        is_workbook = arguments.output.suffix.lower() == ".xlsx"
        _write_whole(arguments.output, scored.to_xlsx() if is_workbook else scored.to_csv())
    except (InputError, OSError) as error:
        sys.exit("logitlab score: " + " ".join(_explained(error).splitlines()))
    except KeyboardInterrupt:
        sys.exit(130)
    print(*scored.table.notes, *scored.rescalings, _summary(scored, arguments.output), sep="\n", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("logitlab score", description="Score a file with a saved model.")
    parser.add_argument("model", type=Path, metavar="MODEL", help="the model.json from the Predict page")
    parser.add_argument("files", type=Path, metavar="FILE", nargs="+", help="the table to score; several are stacked")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", required=True, help="a workbook if it ends in .xlsx, or else CSV"
    )
    reading = parser.add_argument_group("to override how the file is read")
    reading.add_argument("--encoding", help="such as cp1251")
    reading.add_argument("--separator", help=listing([*SEPARATORS.values(), "any one character"], last="or"))
    reading.add_argument("--decimal", help=listing(DECIMALS.values(), last="or"))
    reading.add_argument("--header-row", type=int, metavar="ROW", help="counted from 1; 0 for none")
    reading.add_argument("--sheet", help="a workbook's sheet, by name")
    by_column: dict[str, Any] = {"type": _column_and_value, "action": "append", "default": []}
    types = listing(map(repr, TYPES), len(TYPES), last="or")
    reading.add_argument("--type", metavar="COLUMN=TYPE", help=f"{types}; repeat it for each column", **by_column)
    reading.add_argument("--name", metavar="COLUMN=NAME", help="call a column as the model does", **by_column)
    reading.add_argument(
        "--missing", metavar="COLUMN=MARK", help="repeat it for each mark; COLUMN= says there is none", **by_column
    )
    return parser


def _column_and_value(text: str) -> tuple[str, str]:
    column, _, value = text.rpartition("=")
    if not column:
        raise argparse.ArgumentTypeError(f"{quoted(text)} needs a column's name and then =")
    return column, value


def _overrides(arguments: argparse.Namespace) -> dict[str, Any]:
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


def _explained(error: InputError | OSError) -> str:
    if isinstance(error, Question):
        ways = ", or ".join(f"{as_options(answer)} ({answer.label})" for answer in error.answers)
        return f"{error.question} Run the command again with {ways}."
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'} cannot be read: {error.strerror or error}."
    return str(error)


def _check_output(output: Path, inputs: list[Path]) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give -o the name of a file.")
    if output.name == "-" or output.suffix.lower() in (
        ".xls",
        ".ods",
        ".gz",
        ".bz2",
        ".zip",
        ".parquet",
        ".sav",
        ".dta",
    ):
        raise InputError("The predictions are a CSV or an .xlsx file. Give -o a name that says so.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in.")
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise InputError(f"The predictions would overwrite {path}. Give -o another name.")


def _write_whole(output: Path, data: bytes) -> None:
    try:
        if output.exists() and not output.is_file():  # such as /dev/stdout, which must not be replaced
            output.write_bytes(data)
        else:
            _replace(output.resolve(), data)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror or error}.") from None


def _replace(path: Path, data: bytes) -> None:
    """The file takes its name only once it is complete, so a full disk or Ctrl+C leaves what was there."""
    draft = path.with_name(f".logitlab-{os.getpid()}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            stream.write(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _summary(scored: Scored, output: Path) -> str:
    sheet, notes = scored.sheet, scored.sheet.cells[-1]
    return (
        f"Wrote {count(len(sheet), 'row')} to {output}: {np.count_nonzero(~np.isnan(scored.z)):,} scored, "
        f"{len(notes) - notes.null_count:,} with a note."
    )
