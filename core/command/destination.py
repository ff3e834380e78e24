"""The output file, which is written whole or not at all, and never over an input."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..tables.writing.sheet import Sheet
from ..types import Progress

OTHER_FORMATS = (
    *(".xls", ".xlsm", ".xlsb", ".ods", ".numbers", ".gz", ".bz2", ".xz", ".zst", ".zip", ".7z", ".tar"),
    *(".parquet", ".feather", ".arrow", ".pkl", ".db", ".sqlite", ".sav", ".dta", ".rds", ".rdata", ".arff"),
    *(".json", ".jsonl", ".ndjson", ".xml", ".yaml", ".html", ".htm", ".md", ".pdf", ".docx", ".logitlab"),
)
MOST_LINKS = 40


def check_output(output: Path, inputs: list[Path]) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give -o the name of a file.")
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise InputError(f"The predictions would overwrite {path}. Give -o another name.")
    if output.name == "-" or output.suffix.lower() in OTHER_FORMATS:
        raise InputError("The predictions are a .csv, .tsv or .xlsx file. Give -o a name that says so.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in.")
    if output.is_file() and not os.access(output, os.W_OK):  # replacing it would get round that
        raise InputError(f"{output} is read-only. Give -o another name.")


def content_for(output: Path, sheet: Sheet, progress: Progress) -> bytes:
    """In the format that the name promises."""
    suffix = output.suffix.lower()
    if suffix == ".xlsx":
        return sheet.to_xlsx(progress)
    return (replace(sheet, separator="\t") if suffix in (".tsv", ".tab") else sheet).to_csv(progress)


def write_whole(output: Path, data: bytes) -> None:
    try:
        if (descriptor := _descriptor(output)) is not None:  # opening it afresh would empty a file that `>>` adds to
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif output.exists() and not output.is_file():  # a device or a pipe, which must not be replaced
            output.write_bytes(data)
        else:
            _replace(output.resolve(), data)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror or error}.") from None


def _descriptor(path: Path) -> int | None:
    """Of the open stream that a name such as /dev/stdout or /dev/fd/3 leads to."""
    for _ in range(MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace(path: Path, data: bytes) -> None:
    """The file takes its name only once it is complete, so a full disk or a signal leaves what was there."""
    draft = path.with_name(f".logitlab-{os.getpid()}.part")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
