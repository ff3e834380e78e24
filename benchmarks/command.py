"""`logitlab score`, against a script that scores the same file with pandas and a saved scikit-learn model."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from core import fit, read_table

from .measure import Result, mixed_csv, speed_up, timed
from .python_calls import their_model

LAUNCH = Path(__file__).parent.parent / "launch.py"
SCRIPT = """import joblib, pandas as pd
frame = pd.read_csv("in.csv")
p = joblib.load("model.joblib").predict_proba(frame)[:, 1]
frame.assign(probability=p, predicted=p >= 0.5).to_csv("theirs.csv", index=False)"""


def scoring_command() -> Iterator[Result]:
    training = mixed_csv(20_000)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "model.json").write_text(fit(read_table(training), "y", fill_missing=True).to_json(), "utf-8")
        joblib.dump(their_model(pd.read_csv(io.BytesIO(training))), folder / "model.joblib")
        commands = [str(LAUNCH), "score", "model.json", "in.csv", "-o", "ours.csv"], ["-c", SCRIPT]
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        for rows in (1_000, 1_000_000):
            (folder / "in.csv").write_bytes(mixed_csv(rows))
            ours, theirs = (timed(partial(run, [sys.executable, *command]), 5)[0] for command in commands)
            found, expected = (pd.read_csv(folder / f"{side}.csv").probability for side in ("ours", "theirs"))
            np.testing.assert_allclose(found, expected, atol=1e-3)
            yield speed_up(f"`logitlab score`, {rows:,} mixed rows", ours, theirs, 2)
