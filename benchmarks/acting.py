"""Reasons, the top rows and the report, against scripts that an analyst would write for them."""

import io
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report, roc_curve
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import Pipeline

from core import Model, fit, read_table, report

from .measure import Result, frame_of, made_up, mixed_csv, speed_up, timed
from .python_calls import their_model

TOP = 100


def _our_reasons(model: Model, data: bytes) -> bytes:
    return model.predict(read_table(data), reasons=3).to_csv()


def _their_reasons(model: Pipeline, average: np.ndarray, data: bytes) -> bytes:
    frame = pd.read_csv(io.BytesIO(data))
    terms, features = model[0].transform(frame), [f"x{place}" for place in range(8)] + ["region", "plan", "job"]
    owners = [name.split("__")[1].split("_")[0] for name in model[0].get_feature_names_out()]
    shares = ((terms - average) * model[1].coef_) @ np.equal.outer(owners, features)
    order = np.argsort(-shares * np.sign(shares.sum(axis=1, keepdims=True)), axis=1)
    values, rows = frame[features].to_numpy(object), np.arange(len(frame))
    frame["probability"] = model[1].predict_proba(terms)[:, 1]
    for slot in range(3):
        picks = order[:, slot]
        ways = np.where(shares[rows, picks] > 0, "raises", "lowers")
        parts = zip(np.array(features)[picks].tolist(), values[rows, picks], ways.tolist(), strict=True)
        frame[f"reason_{slot + 1}"] = [f"{name} = {value} {way} the chance" for name, value, way in parts]
    return str(frame.to_csv(index=False)).encode()


def _our_top(model: Model, data: bytes) -> bytes:
    scored = model.predict(read_table(data))
    return scored.select(top=TOP, by_probability=True, columns=["id", "probability"]).to_csv()


def _their_top(model: Pipeline, data: bytes) -> bytes:
    frame = pd.read_csv(io.BytesIO(data), engine="pyarrow")
    frame["probability"] = model.predict_proba(frame)[:, 1]
    return str(frame.nlargest(TOP, "probability")[["id", "probability"]].to_csv(index=False)).encode()


def reasons_and_top_rows() -> Iterator[Result]:
    training = mixed_csv(20_000)
    frame = pd.read_csv(io.BytesIO(training))
    ours, theirs = fit(read_table(training), "y", fill_missing=True), their_model(frame)
    jobs = {
        "with three reasons": (
            partial(_our_reasons, ours),
            partial(_their_reasons, theirs, theirs[0].transform(frame).mean(axis=0)),
        ),
        f"of the top {TOP}": (partial(_our_top, ours), partial(_their_top, theirs)),
    }
    for what, both in jobs.items():
        for rows in (1_000, 100_000, 1_000_000):
            data = mixed_csv(rows)
            (our_time, our_csv), (their_time, their_csv) = (timed(partial(job, data)) for job in both)
            found, expected = (pd.read_csv(io.BytesIO(csv)).probability for csv in (our_csv, their_csv))
            np.testing.assert_allclose(found, expected, atol=1e-3)
            yield speed_up(f"CSV to a CSV {what}, {rows:,} mixed rows", our_time, their_time, 2)


def _our_report(frame: pd.DataFrame) -> str:
    return report(fit(read_table(frame), "y")).to_html()


def _their_report(frame: pd.DataFrame) -> str:
    X, y = frame.drop(columns="y"), frame["y"]
    models = [sm.Logit(y, sm.add_constant(part)).fit(disp=False) for part in (X, *(X[[name]] for name in X))]
    p = cross_val_predict(LogisticRegression(alpha=0), X, y, cv=5, method="predict_proba")[:, 1]
    false_alarms, found, _ = roc_curve(y, p)
    step = len(found) // 500 + 1
    chart = go.Figure(go.Scatter(x=false_alarms[::step], y=found[::step])).to_html(full_html=False)
    tables = [frame.describe(), models[0].conf_int(), pd.concat([model.params for model in models])]
    return "".join(pd.DataFrame(table).to_html() for table in tables) + classification_report(y, p >= 0.5) + str(chart)


def whole_report() -> Iterator[Result]:
    for rows, features in ((300, 5), (20_000, 10), (500_000, 20)):
        frame = frame_of(*made_up(rows, features))
        ours, theirs = (timed(partial(make, frame))[0] for make in (_our_report, _their_report))
        yield speed_up(f"From a table to its HTML report, {rows:,} x {features}", ours, theirs, 2)
