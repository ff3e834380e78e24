import io

import formulas
import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.api as sm
from helpers import CASES, HOSTILE, case, hostile_frame, random_frame, run_of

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


def shaped():
    frame = random_frame(1).assign(when=pd.date_range("2020-01-01", periods=400, freq="2D"), below=lambda f: -f.tiny)
    shapes = {"below": "spline", "huge": "log", "tied": [1, 3], "when": "spline"}
    options = {"merges": {"group": ["a", "c"]}, "interactions": [("tied", "group")], "references": {"tied": 2}}
    model = fit(read_table(frame), "y", features=["group", *shapes], shapes=shapes, **options)
    return model, b"below,huge,tied,when,group\n-0.0003,5e5,1,2020-06-01,a\n-0.0007,,3,2023-01-01,b\n0,4e5,,,c\n"


@pytest.mark.parametrize("make", [hostile, messy, curved, dated, shaped])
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
        {"shapes": {"bill_depth_mm": "spline", "body_mass_g": [3500, 4500]}},
        {"shapes": {"bill_depth_mm": "square", "body_mass_g": "log"}},
        *(
            {"optimiser": name, "learning_rate": None} | more
            for name in ("adam", "newton")
            for more in (
                {"penalty": "l1", "strength": 0.05, "degree": 2, "summed": True},
                {"penalty": "l2", "batch_size": 50, "summed": True},
                {"penalty": "l1", "batch_size": 50, "epochs": 5},
                {"start": (0, -3, -4), "epochs": 3},
                {"start": (0, -3, -4), "epochs": 3, "penalty": "l1"},
            )
        ),
    ],
)
def test_the_code_shown_gets_the_runs_weights(changes, tmp_path, monkeypatch):
    run = run_of("penguins", **{"epochs": 80} | changes)
    np.testing.assert_allclose(executed(run, tmp_path, monkeypatch)["model"].w, run.weights, atol=1e-9)


def executed(run, folder, monkeypatch):
    (folder / DATA_FILE).write_bytes(training_rows(run))
    monkeypatch.chdir(folder)
    scope = {}
    exec(notebook_code(run), scope)
    return scope


@pytest.mark.parametrize("standardise", [True, False])
def test_the_code_prints_each_weight_by_name_in_both_units(standardise, tmp_path, monkeypatch, capsys):
    frame = random_frame(3).assign(a=lambda f: f.tiny * 1e4, b=lambda f: f.huge / 1e5)
    options = {"degree": 2, "interactions": [("a", "group")], "optimiser": "newton", "epochs": 12, "test_share": 0}
    run = train(read_table(frame), "y", features=["a", "b", "group"], standardise=standardise, **options)
    executed(run, tmp_path, monkeypatch)
    heading, *lines = capsys.readouterr().out.splitlines()
    printed = {name: (float(trained), float(own)) for name, trained, own in (line.rsplit(None, 2) for line in lines)}

    a, b, in_b, in_c = frame.a, frame.b, 1.0 * (frame.group == "b"), 1.0 * (frame.group == "c")
    terms = {"Intercept": 1.0, "a": a, "b": b, "group = b": in_b, "group = c": in_c, "a²": a**2, "a × b": a * b}
    terms |= {"b²": b**2, "a × group = b": a * in_b, "a × group = c": a * in_c}
    peer = sm.Logit(frame.y, pd.DataFrame(terms)).fit(disp=0).params
    assert {name: own for name, (_, own) in printed.items()} == pytest.approx(peer.to_dict(), rel=1e-5)
    assert [trained for trained, _ in printed.values()] == pytest.approx(run.weights, rel=1e-5)
    assert ("(standardised)" if standardise else "(not standardised)") in heading


def test_names_stay_text_in_the_code_and_its_weights_equal_the_pages(tmp_path, monkeypatch):
    frame = hostile_frame().rename(columns={"$a$": "memory\\", "=A1": "Intercept"})
    features = list(frame.drop(columns="*y*"))
    options = {"degree": 2, "interactions": [("<b>", HOSTILE[-1])], "penalty": "l2", "epochs": 5}
    run = train(read_table(frame), "*y*", features=features, **options)
    scope = executed(run, tmp_path, monkeypatch)
    assert "os" not in scope
    assert set(features[:-1]) <= set(scope["own"].index)
    np.testing.assert_allclose(scope["own"], run.setup.training.recipe.to_own_units @ run.weights, atol=1e-9)
