"""The output file, which is written whole or not at all, and never over an input."""

import os
import shutil
from pathlib import Path

from ..errors import InputError

OTHER_FORMATS = (".xls", ".ods", ".gz", ".bz2", ".zip", ".parquet", ".sav", ".dta")


def check_output(output: Path, inputs: list[Path]) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give -o the name of a file.")
    if output.name == "-" or output.suffix.lower() in OTHER_FORMATS:
        raise InputError("The predictions are a CSV or an .xlsx file. Give -o a name that says so.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in.")
    if output.is_file() and not os.access(output, os.W_OK):  # replacing it would get round that
        raise InputError(f"{output} is read-only. Give -o another name.")
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise InputError(f"The predictions would overwrite {path}. Give -o another name.")


def write_whole(output: Path, data: bytes) -> None:
    try:
        if output.exists() and not output.is_file():  # such as /dev/stdout, which must not be replaced
            output.write_bytes(data)
        else:
            _replace(output.resolve(), data)
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror or error}.") from None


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
