"""The code that ends the report, run in Python and in R. Each language runs every model in one process."""

import csv
import io
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from helpers import HOSTILE, ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from core import InputError, Settings, fit, load_model, read_table, train
from core.exports.refit import ROWS_FILE, refit_of, why_no_refit
from core.exports.refit.spelling import Namer, cells_for
from core.models.best_fit import best_on
from core.prepare.problem import pose
from core.prepare.shapes import Log

ROWS = 240
NAMES = [
    *HOSTILE,
    "a`b",
    "back\\slash\\",
    "two\nlines",
    "# x",
    "NA",
    "Größe",
    "体重",
    "年齢",
    "</script>",
    "a b",
    "a.b",
]
NAMES += ["if", "C", "Intercept", "rows", "cases", "formula", "scale", "1st", "x" * 50, "x" * 51, "{x}", "%s"]
LEVELS = ["=1+1", "'=1+1", "NA", 'say "hi"', "it's", "a`b", "c:\\", '\\"', "two\nlines", "#1", "é, ü", "東京"]
LEVELS += ["</script>", "@a", "-x", "-1", "a]:b[T.c", "%s {0}", "TRUE", "01", "😀", "a\x1bb", "y" * 150, "y" * 151]


def frame():
    random = np.random.default_rng(3)
    data = pd.DataFrame(
        {
            "Age": random.integers(18, 80, ROWS),
            "income": random.integers(60_000, 900_000, ROWS),
            "balance": random.normal(-2, 3, ROWS).round(1),
            "smoker": random.choice(["yes", "no"], ROWS),
            "region": random.choice(["north", "south", "east", "west"], ROWS),
            "plan": random.choice(["basic", "plus", "pro"], ROWS),
            "grade": random.choice([1, 2, 10], ROWS),
            "dose": np.tile([0.1, 0.3], ROWS // 2),
            "town": [f"town {n}" for n in random.integers(0, 8, ROWS - 6)] + [f"Only Person {n}" for n in range(6)],
            "joined": pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 900, ROWS), "D"),
            "seen": pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 10**7, ROWS), "s"),
            "n": random.integers(0, 2000, ROWS),
        }
    )
    p = expit(0.03 * (data.Age - 50) + 0.2 * data.balance + 0.8 * (data.plan == "pro"))
    gaps = random.random((3, ROWS)) < 0.1
    return data.assign(
        y=(random.random(ROWS) < p).astype(int),
        events=random.binomial(data.n, p),
        weight=random.normal(70, 9, ROWS).round(1) * np.where(gaps[0], np.nan, 1),
        colour=pd.Series(random.choice(["red", "green", "blue"], ROWS)).mask(gaps[1]),
        left=data.joined.mask(gaps[2]),
        months=12 * data.Age,
        coast=np.where(data.region == "west", "coast", "inland"),
        tier=np.where((data.region == "east") & (data.plan == "pro"), "plus", data.plan),
        a=random.choice(["a1", "b1"], ROWS),
        ab=random.choice(["0", "1", "z"], ROWS),
        apart=lambda d: np.where(d.y == 1, 1 + random.random(ROWS), -random.random(ROWS)).round(3),
        rare=lambda d: np.where((d.y == 1) & (d.index < 20), "odd", random.choice(["usual", "other"], ROWS)),
        lone=(np.arange(ROWS) == 7).astype(int),
    )


def table_of(data, **options):
    return read_table(data.to_csv(index=False).encode(), **options)


def hostile_table():
    random, rows = np.random.default_rng(4), 600
    data = pd.DataFrame({name: random.normal(size=rows).round(3) for name in NAMES})
    data["le\"vel's\\"] = random.choice(LEVELS, rows)
    data["=gaps"] = pd.Series(random.choice(LEVELS[:2] + LEVELS[3:12], rows)).mask(random.random(rows) < 0.1)
    data["y\n# coding: rot13"] = random.choice(['"); quit(status = 3) #', "\\"], rows)
    return table_of(data, marked={"le\"vel's\\": {"NA": False}})


@dataclass(frozen=True)
class NewShape(Log):
    """One that the exporters have never heard of."""

    name = "hinge"

    def column(self, x, k):
        return np.log(np.maximum(x * x, 1e10)) * (x < 8e5)

    def formula(self, k):
        return "LN(MAX(x*x,1e10))*(x<8e5)"


BASIC = ["Age", "balance", "smoker", "region"]
FILLED = {"features": ["weight", "colour", "left", "plan"], "fill_missing": True}
CROSSED = {"features": [*BASIC, "plan"], "interactions": [("region", "plan"), ("region", "Age"), ("Age", "balance")]}
SHAPED = {"shapes": {"Age": "spline", "income": "log", "balance": [-3, 0.1], "weight": "square"}}
SHAPED["features"] = [*SHAPED["shapes"], "plan"]
CURVED = {"features": ["Age", "income", "plan"], "degree": 3}
FITS = {
    "plain": {"features": BASIC, "references": {"region": "south"}},
    "no features": {"features": []},
    "numbers as levels": {"features": ["grade"], "categorical": ["grade"]},
    "merged and pooled": {"features": ["town", "region"], "merges": {"region": [["north", "east"]]}},
    "gaps left out": FILLED | {"fill_missing": False},
    "gaps filled": FILLED | {"interactions": [("colour", "plan"), ("colour", "weight")]},
    "dates": {"features": ["joined", "seen"]},
    "shaped dates": {"features": ["joined", "seen"], "shapes": {"joined": "square", "seen": "spline"}},
    "shapes": SHAPED | {"interactions": [("Age", "plan")], "fill_missing": True, "references": {"plan": "pro"}},
    "spline of two values": {"features": ["dose"], "shapes": {"dose": "spline"}},
    "degree 2": {"features": ["Age", "balance", "smoker"], "degree": 2},
    "degree 3": CURVED,
    "degree 6": {"features": ["income"], "degree": 6},
    "interactions": CROSSED,
    "redundant": {"features": ["Age", "months", "coast", "region"], "interactions": [("months", "region")]},
    "empty cell": {"features": ["region", "tier"], "interactions": [("region", "tier")]},
    "names that R would join": {"features": ["a", "ab"]},
    "counts": {"features": BASIC, "counts": "n"},
    "trials": {"target": "events", "trials": "n", "features": BASIC, "shapes": {"Age": "spline"}},
    "filter and split": {"features": BASIC, "keep": [("plan", "!=", "pro")], "learn_from": [("Age", "<", "65")]},
    "cut": {"target": "balance", "cut": -1, "features": ["Age"]},
    "Firth, complete": {"features": ["apart", "region"]},
    "Firth, partial": {"features": ["rare", "Age"]},
    "Firth, counted": {"features": ["rare", "Age"], "counts": "grade"},
    "Firth, filled": FILLED | {"features": ["rare", "colour", "weight"]},
    "penalty, no features": {"features": [], "penalty": "l2"},
    "penalty, one term": {"features": ["Age"], "penalty": "l1"},
    "penalty, one event": {"target": "lone", "features": BASIC, "penalty": "l2"},
    "penalty, constant power": {"features": ["dose", "Age"], "degree": 2, "penalty": "l2"},
    "penalty, redundant": {"features": ["Age", "months", "region", "tier"], "penalty": "l2"}
    | {"interactions": [("region", "tier")]},
    "penalty, auto": {"features": BASIC, "penalty": "l1", "strength": "auto"},
    **{
        f"{penalty}, {name}, standardise {on}": options | {"penalty": penalty, "standardise": on}
        for penalty in ("l1", "l2")
        for on in (True, False)
        for name, options in {
            "crossed": CROSSED,
            "counted": FILLED | {"counts": "n"},
            **({"shaped": SHAPED, "curved": CURVED} if on else {}),
        }.items()
    },
}
RUNS = {"run": {}, "run, raw": {"standardise": False}, "run, L2": {"penalty": "l2"}}


@pytest.fixture(scope="module")
def table():
    return table_of(frame())


@pytest.fixture(scope="module")
def made(table):
    found = {name: fit(table, **{"target": "y"} | options) for name, options in FITS.items()}
    for name, options in RUNS.items():
        found[name] = train(table, "y", optimiser="newton", epochs=30, **CROSSED, **options)
    plain = Settings(target="y", features=("income",))
    found["new shape"] = best_on(replace(pose(table, plain), shapes={"income": NewShape()}), plain)
    tumours = read_table(ROOT / "data" / "breast_cancer.csv")
    found["thoroughly separated"] = fit(tumours, "diagnosis")
    hostile = hostile_table()
    *features, target = hostile.names
    found["hostile"] = fit(hostile, target, features=features, fill_missing=True)
    found["hostile, L1"] = fit(hostile, target, features=features, penalty="l1", strength=0.005)
    return found


# Each script runs as written, in a folder and a scope of its own. A warning is a failure.
IN_PYTHON = """
import contextlib, os, runpy, sys, traceback, warnings
for folder in sys.argv[1:]:
    os.chdir(folder)
    with open("python.txt", "w", encoding="utf-8") as out, contextlib.redirect_stdout(out):
        try:
            warnings.simplefilter("error")
            runpy.run_path("refit.py")
        except Exception:
            traceback.print_exc(file=out)
"""
IN_R = """
options(warn = 2)
for (folder in commandArgs(TRUE)) {
    setwd(folder)
    sink("r.txt")
    tryCatch(source("refit.R", local = new.env()), error = function(e) print(e))
    sink()
}
"""


@pytest.fixture(scope="module")
def folders(made, tmp_path_factory):
    found = {name: tmp_path_factory.mktemp("refit") for name in made}
    for name, folder in found.items():
        refit = refit_of(made[name])
        (folder / ROWS_FILE).write_bytes(refit.to_csv())
        (folder / "refit.py").write_text(refit.python, "utf-8")
        (folder / "refit.R").write_text(refit.r, "utf-8")
    return found


def run_all(command, folders, output, locale):
    environment = os.environ | {"LC_ALL": locale, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    subprocess.run([*command, *folders.values()], check=True, env=environment, timeout=600)
    return {name: (folder / output).read_text("utf-8") for name, folder in folders.items()}


def run_in_r(folders, locale):
    has_packages = ["Rscript", "-e", "invisible(find.package('glmnet'))"]
    if not shutil.which("Rscript") or subprocess.run(has_packages, capture_output=True).returncode:
        pytest.skip("R with glmnet is not installed")
    return run_all(["Rscript", "-e", IN_R.strip()], folders, "r.txt", locale)


def check_printed(text, made):
    model = getattr(made, "model", made)
    names = model.recipe.names
    lines = [re.fullmatch(r" *(-?[\d.]+(?:e[-+]\d+)?)  (.*)", line) for line in text.split("\n")[-len(names) - 1 : -1]]
    assert all(lines), text
    assert [line[2] for line in lines] == names
    # Within a millionth of a unit of log-odds over each term's spread, or five digits.
    slack = 1e-6 * np.abs(model.recipe.to_own_units).sum(axis=1)
    missed = np.abs([float(line[1]) for line in lines] - model.estimates)
    assert (missed <= slack + 1e-5 * abs(model.estimates)).all(), (text, model.estimates)


def check_all(printed, made):
    faults = {}
    for name, text in printed.items():
        try:
            check_printed(text, made[name])
        except AssertionError as fault:
            faults[name] = str(fault)[-900:]
    assert not faults, "\n\n".join(f"{name}: {fault}" for name, fault in faults.items())


def test_python_prints_the_models_coefficients(made, folders):
    check_all(run_all([sys.executable, "-c", IN_PYTHON], folders, "python.txt", "C"), made)


def test_r_prints_the_models_coefficients(made, folders):
    check_all(run_in_r(folders, "C"), made)


def test_r_reads_the_same_words_in_a_utf8_locale(made, folders):
    check_all(run_in_r({"hostile": folders["hostile"]}, "C.UTF-8"), made)


@pytest.mark.parametrize("language", ["python", "r"])
def test_the_code_refuses_another_models_rows(language, tmp_path):
    table = table_of(frame())
    first, second = (refit_of(train(table, "y", features=["Age"], epochs=1, seed=seed)) for seed in (1, 2))
    (tmp_path / ROWS_FILE).write_bytes(second.to_csv())
    (tmp_path / "refit.py").write_text(first.python, "utf-8")
    (tmp_path / "refit.R").write_text(first.r, "utf-8")
    here = {"stale": tmp_path}
    said = (
        run_in_r(here, "C") if language == "r" else run_all([sys.executable, "-c", IN_PYTHON], here, "python.txt", "C")
    )
    assert "is for another model" in said["stale"] and "Age" not in said["stale"]


def test_the_cases_are_what_they_say(made):
    assert {name for name in FITS if made[name].method == "Firth"} == {name for name in FITS if "Firth" in name}
    assert any(made["merged and pooled"].recipe.features[0].pooled)
    assert len(made["hostile"].recipe.features) == len(NAMES) + 2
    assert "NA" in made["hostile"].recipe.features[-2].levels


def test_an_ordinary_model_reads_as_one_would_write_it(made):
    refit = refit_of(made["plain"])
    assert "y ~ age + balance + smoker + region" in refit.r
    assert 'levels = c("south", ' in refit.r
    assert "glm(formula, family = binomial, data = rows" in refit.r
    assert 'formula = "y ~ age + balance + smoker + region"' in refit.python
    assert max(len(code.splitlines()) for code in (refit.python, refit.r)) < 36


def test_the_code_holds_no_rows(made):
    refit = refit_of(made["merged and pooled"])
    assert "Only Person" not in refit.python + refit.r + refit.about + refit.to_csv().decode()


def test_the_file_has_the_rows_learned_from_by_their_numbers(made):
    data, rows = frame(), pd.read_csv(io.BytesIO(refit_of(made["filter and split"]).to_csv()))
    wanted = data[(data.plan != "pro") & (data.Age < 65)]
    assert rows.row.tolist() == (wanted.index + 1).tolist()
    assert rows.balance.tolist() == wanted.balance.tolist()


def test_no_cell_opens_as_a_formula(made):
    cells = {cell for row in csv.reader(io.StringIO(refit_of(made["hostile"]).to_csv().decode())) for cell in row}
    assert "'=1+1" in cells
    assert [cell for cell in cells if re.match(r"[=@+\t\r]|-[^\d]", cell)] == []


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=5) | st.sampled_from(["=a", "'=a", "=a (2)", "a", "a_2", "A"]), max_size=8))
def test_any_words_get_plain_names_and_cells_of_their_own(words):
    namer = Namer()
    names, cells = [namer.name(word) for word in words], cells_for(words)
    assert len(set(names)) == len(set(cells)) == len(words)
    assert all(re.fullmatch("[a-z][a-z0-9_]*", name) for name in names)
    assert all(cell and cell.isprintable() for cell in cells)


def test_a_run_says_whether_the_code_will_match_it(table, made):
    assert "match the report's" in refit_of(made["run"]).about
    assert "will differ" in refit_of(train(table, "y", features=BASIC, epochs=2)).about
    separated = refit_of(train(table, "y", features=["apart"], epochs=2))
    assert "will differ" in separated.about
    assert "Firth" in separated.r


def test_it_says_where_other_programs_may_differ(table, made):
    assert "may" not in refit_of(made["l1, crossed, standardise True"]).about
    assert "repeat others (“months”)" in refit_of(fit(table, "y", features=["Age", "months"], penalty="l1")).about
    mistyped = frame().assign(balance=lambda data: data.balance.mask(data.index == 3, 1e12))
    assert "may not reach" in refit_of(fit(table_of(mistyped), "y", features=BASIC)).about


def test_a_runs_weights_are_never_passed_off_as_a_best_fit(made):
    with pytest.raises(InputError, match="Pass the run itself"):
        refit_of(made["run"].model)


def test_a_saved_model_is_refused_with_the_reason(made):
    saved = load_model(made["plain"].to_json())
    assert not why_no_refit(made["plain"])
    with pytest.raises(InputError, match=why_no_refit(saved)):
        refit_of(saved)
