"""Telling what kind of file a source is, and handing it to that kind's reader."""

import os
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from ..errors import InputError
from ..types import Progress
from .delimited import read_delimited
from .grid import Grid
from .options import ReadOptions
from .typed_sources import read_frame, read_parquet
from .workbook import SIGNATURES, read_workbook

Source: TypeAlias = str | os.PathLike[str] | bytes | pd.DataFrame


def size_of(source: Any) -> int:
    if isinstance(source, pd.DataFrame):
        return 0
    if isinstance(source, bytes | bytearray):
        return len(source)
    if not os.path.isfile(source):
        raise InputError(f"There is no file at {str(source)[:200]!r}. Give a path, bytes or a DataFrame.")
    return os.path.getsize(source)


def grid_of(source: Any, options: ReadOptions, progress: Progress) -> Grid:
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    data = bytes(source) if isinstance(source, bytes | bytearray) else Path(source).read_bytes()
    if data.startswith(SIGNATURES):
        return read_workbook(data, options, progress)
    return read_parquet(data) if data.startswith(b"PAR1\x15") else read_delimited(data, options)
