"""The exported script gives the app's answer or a refusal, and never another answer."""

import csv
import io
import subprocess
import sys
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from helpers import HOSTILE, hostile_frame
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from core import InputError, fit, read_table
from core.exports.script import standalone_script

# For each column, its plain cells and then its awkward ones.
CELLS = {
    "dose": (
        ["0.5", "2", "1.25", "", "1e-1"],
        ["1,5", "1.234", "99", "-9", "-999", "<0.5", "5 mg", "NA", " 2", "007", "1e999"],
    ),
    "pay": (
        ["2000", "3100.5", "", "9999"],
        ["2.500", "2,500", "$2500", "999", "9995", "-99", "-1", "None", "20240131"],
    ),
    "when": (["2020-03-01", "2020-05-06 18:30", ""], ["01.02.2020", "01/02/2020", "43900", "2020-13-01", "1 May 2020"]),
    "rate": (["5%", "0.5%", ""], ["0.45", "45", "45 %"]),
    "stage": (["1", "2", "3", ""], ["2.0", "02", "99", "two"]),
    "ward": (["east", "NA", "EU", ""], ["East", "north", "-", "east "]),
    "smoker": (["0", "1", ""], ["yes", "TRUE", "1.0", "9"]),
    "bike": (["x", ""], ["1", "no", "X"]),
}


def training():
    random = np.random.default_rng(2)
    frame = pd.DataFrame({name: random.choice([c for c in plain if c], 300) for name, (plain, _) in CELLS.items()})
    return frame.assign(bike=random.choice(["x", ""], 300), y=random.integers(0, 2, 300)).to_csv(index=False).encode()


TABLE = read_table(training(), missing={"pay": ["9999"]})
SHAPED = {"shapes": {"dose": "spline", "pay": "log", "when": ["2020-04-01"]}, "merges": {"stage": [1, 3]}}
MODEL = fit(TABLE, "y", features=list(CELLS), categorical=["stage"], interactions=[("dose", "ward")], **SHAPED)
SCRIPT = {"__name__": "score"}
exec(standalone_script(MODEL), SCRIPT)


def rows_with(awkward):
    row = st.tuples(*(st.sampled_from(plain + odd * (name in awkward)) for name, (plain, odd) in CELLS.items()))
    return st.tuples(st.just(awkward), st.lists(row.filter(any), min_size=1, max_size=14))


@trials(max_examples=300)
@given(st.sets(st.sampled_from(list(CELLS)), max_size=1).flatmap(rows_with))
def test_the_same_answer_or_a_refusal(tmp_path_factory, drawn):
    (awkward, rows), folder = drawn, tmp_path_factory.getbasetemp()
    with (folder / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([list(CELLS), *rows])
    try:
        SCRIPT["main"](folder / "in.csv", folder / "out.csv")
    except SystemExit as refusal:
        if "the cell above" in str(refusal) or "not ticked" in str(refusal):
            return
        if "could be a share" in str(refusal):
            with pytest.raises(InputError):
                MODEL.predict(read_table(folder / "in.csv"))
            return
        (name,) = awkward
        assert f"under {name!r}" in str(refusal)
        assert "logitlab score" in str(refusal)
        return
    theirs, ours = pd.read_csv(folder / "out.csv"), MODEL.predict(read_table(folder / "in.csv")).frame
    np.testing.assert_allclose(theirs.probability, ours.probability, rtol=1e-9)
    assert theirs.predicted.astype(str).tolist() == ours.predicted.tolist()


def run_alone(model, data, folder):
    (folder / "score.py").write_text(standalone_script(model), "utf-8")
    (folder / "in.csv").write_bytes(data)
    command = [sys.executable, "-I", "-S", "score.py", "in.csv", "out.csv"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_it_runs_alone_and_keeps_users_text_as_text(tmp_path):
    frame = hostile_frame()
    model = fit(read_table(frame), "*y*", degree=2, interactions=[("<b>", HOSTILE[-1])])
    frame.loc[0, HOSTILE[-1]], frame.loc[1, "<b>"] = np.nan, np.nan
    data = frame[:8].to_csv(index=False).encode()
    assert run_alone(model, data, tmp_path).returncode == 0
    ours = pd.read_csv(io.BytesIO(model.predict(read_table(data)).to_csv()))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), ours.iloc[:, :-2], rtol=1e-10)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda d: d.replace(b",", b";"),
        lambda d: b"Title\n" + d,
        lambda d: d + b"\xff",
        lambda d: d + b"Total,,,,,,,,\n",
    ],
)
def test_a_file_that_is_not_plain_is_refused_and_nothing_is_written(spoil, tmp_path):
    done = run_alone(MODEL, spoil(training()), tmp_path)
    assert (done.returncode, "logitlab score" in done.stderr, (tmp_path / "out.csv").exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("trained", "second", "is_asked"),
    [
        (range(101), [0.67, 0.81, 0.02], True),
        ([*range(1, 100), 120], [1, 0.73, 0, 0.13], True),
        (range(5, 100), [0.4, 0.5, 0.6, 45], True),
        (np.arange(101) / 100, [67, 81, 0.5], True),
        (range(101), [0.5, 40, 70], False),
        ([*np.arange(1, 120) / 10, 240], [0.3, 0.5, 0.4], False),
        (np.arange(120) / 10, [0.1, 0.3, 0.5, 0.2], False),
        (np.arange(120) / 10, np.arange(120) / 1000, True),
        (np.arange(1, 121) / 100, [3.2, 5.1], False),
        (range(8), [0, 1, 1, 0], False),
        (np.arange(60) / 10, [0.5, 0.8, 0.9], False),
    ],
)
def test_shares_and_percentages_are_told_apart_by_the_bulk_of_their_values(trained, second, is_asked, tmp_path):
    model = fit(read_table(pd.DataFrame({"v": trained, "y": np.arange(len(trained)) % 2})), "y", features=["v"])
    data = pd.DataFrame({"v": second, "ward": "east"}).to_csv(index=False).encode()
    assert ("could be a share" in run_alone(model, data, tmp_path).stderr) == is_asked
    with pytest.raises(InputError, match="training data would call") if is_asked else nullcontext():
        model.predict(read_table(data))
