"""Reading and writing .xlsx, against pandas with calamine and with XlsxWriter."""

import io
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core import Model, fit, read_table
from core.tables.table import Table

from .measure import Result, frame_of, made_up, mixed_csv, speed_up, timed

DAY_ZERO = pd.Timestamp("1970-01-01")


def numbers(rows: int, features: int = 10) -> pd.DataFrame:
    return frame_of(*made_up(rows, features))


def mixed(rows: int) -> pd.DataFrame:
    """An ID, four numbers with a few gaps, categories, a name for each row, dates and moments."""
    random = np.random.default_rng(rows)
    frame = pd.read_csv(io.BytesIO(mixed_csv(rows))).drop(columns=["x0", "x1", "x2", "x3"])
    return frame.assign(
        name=[f"Müller & Co {number:x}" for number in random.integers(2**40, size=rows)],
        joined=pd.Timestamp("2015-01-01") + pd.to_timedelta(random.integers(3000, size=rows), "D"),
        seen=pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(30_000_000, size=rows), "s"),
    )


def by_pandas(frame: pd.DataFrame, engine: str = "xlsxwriter") -> bytes:
    stream = io.BytesIO()
    frame.to_excel(stream, index=False, engine=engine)
    return stream.getvalue()


def by_libreoffice(frame: pd.DataFrame) -> bytes:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "table.xlsx").write_bytes(by_pandas(frame))
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", "table.xlsx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return (folder / "saved" / "table.xlsx").read_bytes()


def _their_table(data: bytes) -> pd.DataFrame:
    return pd.read_excel(io.BytesIO(data), engine="calamine")


def _check_same(ours: Table, theirs: pd.DataFrame) -> None:
    assert [column.name for column in ours.columns] == list(theirs)
    for name, expected in theirs.items():
        if pd.api.types.is_datetime64_dtype(expected):
            np.testing.assert_allclose(ours[name].values, (expected - DAY_ZERO) / pd.Timedelta(days=1), 0, 1e-8)
        elif pd.api.types.is_numeric_dtype(expected):
            np.testing.assert_array_equal(ours[name].values, expected)
        else:
            assert ours[name].cells.to_pylist() == expected.tolist()


def reading(what: str, data: bytes, target: float | None) -> Result:
    (our_time, ours), (their_time, theirs) = (timed(partial(read, data)) for read in (read_table, _their_table))
    _check_same(ours, theirs)
    return speed_up(f"Reading .xlsx, {what}", our_time, their_time, target, "calamine")


def writing(what: str, frame: pd.DataFrame, model: Model, target: float | None) -> Result:
    """Both start from a table that has been scored."""
    scored = model.predict(read_table(frame))
    results = scored.frame.iloc[:, frame.shape[1] :].replace("", None)
    our_time, ours = timed(lambda: replace(scored.sheet).to_xlsx())  # a copy has not been checked yet
    their_time, theirs = timed(partial(by_pandas, frame.join(results)))
    pd.testing.assert_frame_equal(_their_table(ours), _their_table(theirs), rtol=1e-14, atol=0)
    return speed_up(f"Writing .xlsx, {what}", our_time, their_time, target, "XlsxWriter")


def reading_and_writing() -> Iterator[Result]:
    writers: dict[str, Callable[[pd.DataFrame], bytes]] = {"openpyxl": partial(by_pandas, engine="openpyxl")}
    if shutil.which("soffice"):
        writers["LibreOffice"] = by_libreoffice
    shapes = {
        "100,000 x 11 numbers": (numbers(100_000), 1),
        "100,000 x 12 mixed": (mixed(100_000), 1),
        "2,000 x 201 numbers": (numbers(2_000, 200), None),
        "1,000 x 12 mixed": (mixed(1_000), None),
    }
    for what, (frame, target) in shapes.items():
        yield reading(f"{what}, saved by XlsxWriter", by_pandas(frame), target)
        model = fit(read_table(frame[:2_000]), "y", features=["x4", "x5"])
        yield writing(what, frame, model, target)
    for writer, save in writers.items():
        yield reading(f"100,000 x 12 mixed, saved by {writer}", save(mixed(100_000)), 1)
