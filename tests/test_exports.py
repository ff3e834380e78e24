import io

import formulas
import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import CASES, HOSTILE, case, hostile_frame, run_of

from core import fit, read_table, train
from core.exports.live_workbook import live_workbook
from core.exports.notebook import DATA_FILE, notebook_code, training_rows
from core.fitting.optimisers import OPTIMISERS


def hostile():
    frame = hostile_frame()
    model = fit(read_table(frame), "*y*", interactions=[("<b>", HOSTILE[-1])])
    frame.loc[0, HOSTILE[-1]], frame.loc[1, "<b>"] = "ab", np.nan
    return model, frame[:8].to_csv(index=False).encode()


def messy():
    return fit(case("na_is_a_place"), "cured"), (CASES / "new_rows.csv").read_bytes()


def curved():
    model = train(case("clean"), "cured", degree=3).model
    return model, b"".join((CASES / "decimal_comma.csv").read_bytes().splitlines(keepends=True)[:7])


def dated():
    frame = pd.read_csv(CASES / "clean.csv").assign(
        when=pd.date_range("2020-01-01", periods=40, freq="9D"), age=lambda f: f.age // 4
    )
    model = fit(read_table(frame), "cured", features=["when", "age"], categorical=["age"])
    return model, b"when,age\n13/02/2020,7\n1 March 2020,12.0\n,99\n"


@pytest.mark.parametrize("make", [hostile, messy, curved, dated])
def test_the_workbook_recalculates_to_the_download(make, tmp_path):
    model, data = make()
    scored = model.predict(read_table(data))
    book = openpyxl.load_workbook(io.BytesIO(live_workbook(scored)))
    features = len(model.recipe.features)
    assert all(cell.data_type == "s" for cell in book["Predictions"][1])
    assert all(cell.data_type != "f" for name in ("Model", "Features", "Levels") for row in book[name] for cell in row)
    book.save(tmp_path / "model.xlsx")  # this drops the stored results, so only the formulas can give them
    cells = formulas.ExcelModel().loads(str(tmp_path / "model.xlsx")).finish().calculate()

    def column(place):
        letter = openpyxl.utils.get_column_letter(place)
        return [cells[f"'[model.xlsx]PREDICTIONS'!{letter}{row + 2}"].value[0, 0] for row in range(len(scored.z))]

    np.testing.assert_allclose(column(features + 1), scored.probability, rtol=1e-9)
    assert column(features + 2) == scored.frame.predicted.tolist()


@pytest.mark.parametrize(
    "changes",
    [
        *({"optimiser": name} for name in OPTIMISERS),
        {"optimiser": "momentum", "penalty": "l1", "batch_size": 50, "summed": True, "learning_rate": 0.002},
        {"penalty": "l2", "summed": True, "learning_rate": 0.001, "degree": 3},
        {
            "features": ["bill_depth_mm", "species"],
            "interactions": [("bill_depth_mm", "species")],
            "fill_missing": True,
        },
        {"standardise": False, "features": ["bill_depth_mm"], "learning_rate": 0.001, "start": (1, -0.1)},
        {"features": []},
    ],
)
def test_the_code_shown_gets_the_runs_weights(changes, tmp_path, monkeypatch):
    run = run_of("penguins", epochs=80, **changes)
    (tmp_path / DATA_FILE).write_bytes(training_rows(run))
    monkeypatch.chdir(tmp_path)
    scope = {}
    exec(notebook_code(run), scope)
    np.testing.assert_allclose(scope["model"].w, run.weights, atol=1e-9)
