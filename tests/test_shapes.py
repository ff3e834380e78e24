"""Shaped numbers and merged levels, against statsmodels on columns made by hand, and against R."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import random_frame, text_table
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicSpline
from scipy.special import expit
from tab import Tab

from core import InputError, Settings, fit, load_model, read_table, train
from core.explain.bends import bends
from core.explain.effects import marginal_effects
from core.explain.observed import Seen
from core.explain.summary import own_rows
from core.explore.slices import Axis, slice_of
from core.explore.working import worked_out
from core.exports.script import standalone_script
from core.models.run import set_up
from core.prepare.problem import pose
from core.prepare.shapes import Bands, Log, Spline, Square
from ui.session.choices import ChooseReference
from ui.session.corrections import Rename, Retype
from ui.session.shaping import ChooseShape, Merge, SetEdges
from ui.session.undo import Undo

FRAME = random_frame(3).assign(age=np.random.default_rng(3).integers(18, 80, 400))
TABLE = read_table(FRAME)
R_NS = [
    0.275894756,
    -0.109027017,
    -1.031104199,
    -0.727358902,
    0.547559922,
    0.536547434,
    0.451464146,
    -0.339591107,
    1.494556765,
]
BANDED = "C(pd.cut(age, [0, 30, 50, 99], right=False))"


def theirs(formula, frame=FRAME):
    return smf.logit(f"y ~ {formula}", frame).fit(disp=False)


@pytest.mark.parametrize(
    ("options", "formula"),
    [
        ({"shapes": {"age": "square"}}, "C(group) + age + I(age**2)"),
        ({"shapes": {"AGE": "Log"}}, "C(group) + np.log(age)"),
        ({"shapes": {"age": [50, 30]}}, f"C(group) + {BANDED}"),
        ({"shapes": {"age": [5, 30, 50, 200]}}, f"C(group) + {BANDED}"),
        ({"shapes": {"age": "log"}, "degree": 3}, "C(group) + np.log(age)"),
        ({"merges": {"group": ["c", "B"]}}, "I(group != 'a') + age"),
        ({"merges": {"group": ["a", "c"]}, "references": {"group": "b"}}, "I(group != 'b') + age"),
        ({"shapes": {"age": "square"}, "interactions": [("group", "age")]}, "C(group) * (age + I(age**2))"),
    ],
)
def test_the_estimates_are_those_of_columns_made_by_hand(options, formula):
    ours, peer = fit(TABLE, "y", features=["group", "age"], **options), theirs(formula)
    np.testing.assert_allclose(np.sort(ours.coefficients.estimate), np.sort(peer.params), rtol=1e-6)
    np.testing.assert_allclose(np.sort(ours.coefficients.std_error), np.sort(peer.bse), rtol=1e-6)
    np.testing.assert_allclose(ours.predict(TABLE).probability, peer.predict(), rtol=1e-7)


def test_a_splines_columns_are_those_of_ns_in_r():
    spline, x = Spline().learned(np.array([1.0, 2, 4, 7, 11, 16, 22])), np.array([-3.0, 5, 30])
    in_r = np.reshape(R_NS, (3, 3))  # predict(ns(c(1, 2, 4, 7, 11, 16, 22), df = 3), c(-3, 5, 30))
    np.testing.assert_allclose([spline.column(x, k) for k in (1, 2, 3)], in_r, atol=1e-8)


@given(st.lists(st.integers(-50, 50), min_size=3, max_size=30, unique=True), st.sampled_from([1e-6, 1, 1e7]))
def test_a_splines_columns_are_natural_cubics_through_its_knots(values, scale):
    spline = Spline().learned(np.array(values) * scale)
    knots, x = np.array(spline.knots), np.linspace(min(values), max(values), 9) * scale
    for k in range(1, spline.width + 1):
        peer = CubicSpline(knots, spline.column(knots, k), bc_type="natural")
        np.testing.assert_allclose(spline.column(x, k), peer(x), atol=1e-9)
        np.testing.assert_allclose(spline.slope(x, k) * scale, peer(x, 1) * scale, atol=1e-8)


@pytest.mark.parametrize("shape", [Square(), Log(), Spline((-4.0, -1.0, 1e-3, 1e6)), Bands((-2.0, 0.5, 3.0), 2)])
def test_a_formula_gives_its_column(shape):
    x = np.array([x for x in (-9, -2, -0.5, 1e-4, 0.5, 3, 70, 2e6) if x > 0 or not shape.needs])
    for k in range(1, shape.width + 1):
        found = [eval(shape.formula(k), {"x": value, "MIN": min, "MAX": max, "LN": np.log}) for value in x]
        np.testing.assert_allclose(found, shape.column(x, k), rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("values", [[0] * 80 + [1, 2, 3, 5, 9] * 4, [0, 1, 2, 2] * 25, [3, 8] * 50])
def test_a_spline_copes_with_ties_at_its_knots(values):
    frame = pd.DataFrame({"x": values, "y": np.arange(100) % 3 == 0}).astype(int)
    model = fit(read_table(frame), "y", features=["x"], shapes={"x": "spline"}, counts="")
    assert -2 * theirs("C(x)", frame).llf - 1e-6 <= model.deviance <= -2 * theirs("x", frame).llf + 1e-6


def test_bands_are_named_and_any_can_be_the_reference():
    model = fit(TABLE, "y", features=["age"], shapes={"age": [30, 50.5]}, references={"age": 30})
    assert list(model.coefficients.index[1:]) == ["age = under 30", "age = 50.5 or more"]
    assert expit(model.coefficients.estimate.iloc[0]) == pytest.approx(FRAME.y[FRAME.age.between(30, 50)].mean())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shapes": {"tied": "log"}}, "needs values above 0"),
        ({"shapes": {"age": "cube"}}, "must be straight, square, log or spline"),
        ({"shapes": {"age": "bands"}}, "edges"),
        ({"shapes": {"age": [500]}}, "in one band"),
        ({"shapes": {"age": [20, float("nan")]}}, "not a number"),
        ({"shapes": {"group": "log"}}, "is a category"),
        ({"shapes": {"huge": "log"}}, "not among the features"),
        ({"merges": {"age": [20, 21]}}, "holds numbers"),
        ({"merges": {"group": ["a", "z"]}}, "no level “z”"),
        ({"merges": {"group": ["a"]}}, "two or more"),
    ],
)
def test_a_shape_that_cannot_be_names_the_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        fit(TABLE, "y", features=["age", "tied", "group"], **options)


def test_a_value_that_a_shape_cannot_take_gets_a_note_and_no_prediction(tmp_path):
    model = load_model(fit(TABLE, "y", features=["age"], shapes={"age": "log"}).to_json())
    (tmp_path / "in.csv").write_text("id,age\n1,40\n2,0\n3,-4\n4,\n")
    frame = model.predict(read_table(tmp_path / "in.csv")).frame
    assert list(frame.note[1:3]) == ["Not scored: the model uses the log of age, which needs a value above 0."] * 2
    exec(standalone_script(model), script := {"__name__": "score"})
    script["main"](tmp_path / "in.csv", tmp_path / "out.csv")
    expected = theirs("np.log(age)").predict(pd.DataFrame({"age": [40, np.nan, np.nan, FRAME.age.median()]}))
    for found in (frame, scripted := pd.read_csv(tmp_path / "out.csv")):
        np.testing.assert_allclose(found.probability, expected, rtol=1e-7)
    assert list(scripted.note.notna()) == [False, True, True, False]


@pytest.mark.parametrize(
    "spoil", [{"name": "cube"}, {"knots": [18, 18, 79]}, {"knots": [0, 40, 79]}, {"name": "log"}, {"reference": 1}]
)
def test_a_damaged_shape_is_refused(spoil):
    document = json.loads(fit(TABLE, "y", features=["age"], shapes={"age": "spline"}).to_json())
    document["features"][0]["shape"] |= spoil
    with pytest.raises(InputError, match="damaged"):
        load_model(json.dumps(document))


@pytest.mark.parametrize("shape", ["square", "log", "spline", [30, 50]])
def test_the_players_surface_and_working_give_the_models_own_log_odds(shape):
    run = train(TABLE, "y", features=["age", "huge"], shapes={"age": shape}, interactions=[("age", "huge")], epochs=20)
    recipe = run.model.recipe
    x, y = map(Axis.of, recipe.features)
    cut = slice_of(recipe, x, y)
    grid = np.einsum("g,gi,gj->ij", run.weights @ cut.fold, cut.across, cut.up)
    row = pd.DataFrame({"age": [x.positions[40]], "huge": [y.positions[9]]})
    z = run.model.predict(read_table(row)).z[0]
    working = worked_out(recipe, run.weights, [row.age.to_numpy(), row.huge.to_numpy()])
    assert np.isfinite(grid).all()
    assert (grid[40, 9], working.bias + sum(line.size for line in working.products)) == pytest.approx((z, z))


@pytest.mark.parametrize("shape", ["square", "log", "spline"])
def test_a_shapes_average_effect_is_the_slope_of_its_predictions(shape):
    settings = Settings(target="y", features=["age", "group"], shapes={"age": shape}, interactions=[("age", "group")])
    model = fit(TABLE, settings=settings)
    up, down = (model.predict(read_table(FRAME.assign(age=FRAME.age + h))).probability for h in (1e-4, -1e-4))
    found = marginal_effects(model, *own_rows(model, set_up(TABLE, settings)))
    assert found.effect["age"] == pytest.approx((up - down).mean() / 2e-4, rel=1e-5)


def test_observed_rates_are_the_rows_own_and_split_by_a_category_in_or_out_of_the_model():
    rates = FRAME.groupby(["group", "tied"]).y.mean()
    for features in (["tied", "group"], ["tied"]):
        model = fit(TABLE, "y", features=features)
        effect = Seen.of(model, model.problem, model.problem.rows).effect(0, "group")
        layer = next(layer for layer in effect.layers if layer.name == "group = b")
        assert dict(zip(layer.rates.x, layer.rates.share, strict=True)) == pytest.approx(rates["b"].to_dict())


def test_a_bend_is_found_where_there_is_one_and_nowhere_else():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(1500, 8)), columns=list("abcdefgh"))
    frame["y"] = 1 * (random.random(1500) < expit(frame.a - frame.b + frame.c**2 / 2 - 1))
    (bend,) = bends(pose(read_table(frame), Settings(target="y")))
    knots = frame.c.quantile([0, 1 / 3, 2 / 3, 1]).to_numpy()
    curves = CubicSpline(knots, np.eye(4)[:, 1:3], bc_type="natural")(frame.c)
    line = " + ".join("abcdefgh")
    gain = 2 * (theirs(f"{line} + u + v", frame.assign(u=curves[:, 0], v=curves[:, 1])).llf - theirs(line, frame).llf)
    assert (bend.feature, bend.df, bend.chi2) == ("c", 2, pytest.approx(gain, rel=1e-4))


def uploaded():
    return Tab().upload(FRAME[["age", "tied", "group", "y"]].to_csv(index=False))


@pytest.mark.parametrize("typed", ["30, 50", "30,50", "50 30", "30; 50", "[30, 50]", "30 and 50", "30,0; 50,0"])
def test_band_edges_as_people_type_them(typed):
    names = uploaded().do(SetEdges("age", typed)).me.setup.training.recipe.names
    assert names[1:3] == ["age = 30 to under 50", "age = 50 or more"]


def test_a_refused_shape_changes_nothing():
    tab = uploaded().do(ChooseShape("tied", "bands"))
    before = tab.settings
    for edit, cause in ((ChooseShape("tied", "log"), "above 0"), (SetEdges("tied", "low"), "must be a number")):
        assert (cause in tab.do(edit).notes, tab.settings) == (True, before)


def test_shapes_and_merges_follow_their_columns():
    tab = uploaded().do(ChooseShape("age", "log"), Merge("group", 0, "c"), Merge("group", 0, "a"))
    tab.do(Rename("age", "years"), Rename("group", "ward"), ChooseReference("ward", "b"))
    assert tab.me.setup.training.recipe.names == ["Intercept", "ln(years)", "tied", "ward = a or c"]
    assert "nothing to compare" in tab.do(Merge("ward", 0, "b")).notes
    tab.do(Retype("years", "category"), Retype("years", "number"), Merge("ward", 0, "c", on=False))
    assert tab.me.setup.training.recipe.names == ["Intercept", "ln(years)", "tied", "ward = a", "ward = c"]


def test_a_merged_level_never_takes_another_levels_name():
    table = text_table("g,y\n" + "a,1\na,0\nb,1\nb,0\na or b,0\na or b,1\na or b,1\n" * 5)
    model = fit(table, "y", merges={"g": ["a", "b"]})
    assert model.predict(text_table("g,n\na or b,1\nb,2\n")).probability == pytest.approx([2 / 3, 1 / 2])


@pytest.mark.parametrize(
    ("typed", "options", "edges"),
    [("2,500", {}, "2500"), ("100,200", {}, "100_200"), ("900,5", {"sep": ";", "decimal": ","}, "900.5")],
)
def test_a_comma_in_an_edge_is_read_as_suits_the_column(typed, options, edges):
    tab = Tab().upload(FRAME.assign(pay=FRAME.age * 60.25 - 1000)[["pay", "y"]].to_csv(index=False, **options))
    assert tab.do(SetEdges("pay", typed)).settings.shapes == (("pay", edges),)


def test_a_spline_names_a_value_that_is_too_far_for_it():
    table = read_table(FRAME.assign(age=FRAME.age.where(FRAME.index > 0, 12_345_678)))
    with pytest.raises(InputError, match="12345678, so far"):
        fit(table, "y", features=["age"], shapes={"age": "spline"})


def test_a_judged_row_that_a_shape_cannot_take_is_left_out_alone():
    table = read_table(FRAME.assign(n=range(400), age=FRAME.age.where(FRAME.index < 399, 0)))
    run = train(table, "y", features=["age"], shapes={"age": "log"}, learn_from=("n", "<", 300), epochs=1)
    assert (len(run.setup.test.rows), run.model.notes[-1]) == (99, "Not judged: 1 row whose “age” has no log.")


def test_a_new_version_of_the_file_loses_only_the_shape_that_it_cannot_take():
    def file(frame):
        return frame[["age", "huge", "y"]].to_csv(index=False)

    tab = Tab().upload(file(FRAME)).do(ChooseShape("huge", "log"), ChooseShape("age", "spline"))
    tab.upload(file(FRAME.assign(huge=FRAME.huge.where(FRAME.index > 0, 0))))
    assert (tab.settings.shapes, "“huge” has 0" in tab.notes) == ((("age", "spline"),), True)


def test_undo_takes_back_a_shape_and_still_reaches_the_upload():
    tab = uploaded().do(*(ChooseShape("age", shape) for shape in ("log", "square", "spline") * 2))
    assert tab.do(Undo()).settings.shapes == (("age", "square"),)
    assert tab.do(*[Undo()] * 6).me.work.dataset != "upload"
