"""Telling what kind of file a source is, and handing it to that kind's reader."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import InputError
from ...types import Progress
from ...words import names, quoted
from ..options import ReadOptions
from ..shape.grid import Grid
from ..workbooks.reader import SIGNATURES, read_workbook
from .archives import is_archive, unpack
from .delimited import read_delimited
from .labelled import labelled_kind, read_labelled
from .typed_sources import read_frame, read_parquet
from .weka import is_arff, read_arff

type Source = str | os.PathLike[str] | bytes | pd.DataFrame
WITHIN = " › "  # between a workbook in a zip and one of its sheets


def size_of(source: Any) -> int:
    if isinstance(source, pd.DataFrame):
        return 0
    if isinstance(source, bytes | bytearray):
        return len(source)
    if not os.path.isfile(source):
        raise InputError(f"There is no file at {str(source)[:200]!r}.")
    return os.path.getsize(source)


def grid_of(source: Any, options: ReadOptions, progress: Progress) -> Grid:
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    data = bytes(source) if isinstance(source, bytes | bytearray) else Path(source).read_bytes()
    return _read_archive(data, options, progress) if is_archive(data) else _read_file(data, options, progress)


def _read_file(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    if data.startswith(SIGNATURES):
        return read_workbook(data, options, progress)
    if data.startswith(b"PAR1\x15"):
        return read_parquet(data)
    if kind := labelled_kind(data):
        return read_labelled(data, kind, progress)
    return read_arff(data, options.encoding) if is_arff(data) else read_delimited(data, options, progress)


def _read_archive(data: bytes, options: ReadOptions, progress: Progress) -> Grid:
    """Where a zip holds several tables, they are its sheets."""
    name, _, sheet = (options.sheet or "").partition(WITHIN)
    file = unpack(data, name or None)
    if len(file.tables) < 2:
        return _read_file(file.data, options, progress)
    grid = _read_file(file.data, replace(options, sheet=sheet or None), progress)
    inner = [f"{file.name}{WITHIN}{title}" for title in grid.form.sheets if len(grid.form.sheets) > 1]
    form = replace(grid.form, sheet=options.sheet or "", sheets=(*file.tables, *inner))
    return replace(grid, form=form, notes=(f"Read {quoted(file.name)}, of {names(file.tables)}.", *grid.notes))
