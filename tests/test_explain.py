"""What matters most, the sentences, the paper's table, and the rounding that they share."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from helpers import random_frame
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from statsmodels.stats.outliers_influence import variance_inflation_factor
from tab import Tab

from core import InputError, fit, read_table, train
from core.explain.crude import crude_ratios
from core.explain.importance import comparable_ratios, importances
from core.explain.observed import Seen
from core.explain.odds_ratios import LogRatio
from core.explain.overlap import overlaps
from core.explain.paper import Line, PaperTable, paper_table
from core.explain.sentences import sentences
from core.explore.by_class import summaries
from core.figures.explanation import forest_panel
from core.words import chance, figure, p_text, padded, ratios, span
from pages.explain import TABS
from pages.explain.odds import OddsTable
from ui.session.choices import Set
from ui.session.explaining import step_knob
from ui.session.looking import Go, Turn
from ui.session.results import chosen_model
from ui.widgets.bound import page_of


def people(seed=1, rows=500):
    frame = random_frame(seed, rows)
    return frame.assign(age=frame.tiny * 1e5 + 10, pay=frame.huge / 1e5)[["age", "pay", "tied", "group", "y"]]


def logit(frame, terms):
    return smf.logit(f"y ~ {terms}", frame).fit(disp=0, tol=1e-12)


def rows_of(model, table):
    inputs = model.recipe.read(table)
    return inputs, model.recipe.matrix(inputs, len(table))


def shifts(model, table):
    return {one.name: one.shift for one in importances(model, *rows_of(model, table))}


def paper(model, profile=False, **more):
    return paper_table(model, crude_ratios(model.recipe, model.problem, profile), model.feature_tests, **more)


@settings(max_examples=5)
@given(st.integers(0, 999), st.sampled_from("abc"))
def test_importance_is_the_move_from_the_average_over_a_features_values(seed, reference):
    frame = people(seed, 200).assign(age=lambda f: f.age.round(-1))
    table, theirs = read_table(frame), logit(frame, "group * pay + age + I(age**2)")
    options = {"shapes": {"age": "square"}, "interactions": [("group", "pay")], "references": {"group": reference}}
    found = shifts(fit(table, "y", features=["age", "group", "pay"], **options), table)
    for name in ("age", "group"):
        shares = frame[name].value_counts(normalize=True).items()
        average = sum(share * theirs.predict(frame.assign(**{name: value}), which="linear") for value, share in shares)
        assert found[name] == pytest.approx((theirs.predict(frame) - expit(average)).abs().mean(), rel=1e-5)


def test_importance_suits_a_run_and_survives_a_huge_value():
    frame = people()
    table = read_table(frame)
    best = shifts(fit(table, "y"), table)
    assert shifts(train(table, "y", test_share=0, learning_rate=2, epochs=300).model, table) == pytest.approx(
        best, rel=1e-4
    )
    frame.loc[0, ["age", "y"]] = [999999999, 1]
    table = read_table(frame, missing={"age": []})
    assert shifts(fit(table, "y"), table) == pytest.approx(best, abs=0.005)


def test_tenure_leads_telco_and_monthly_charges_is_warned_of(reference):
    model = fit(read_table(reference / "telco_churn.csv"), "Churn")
    inputs = model.recipe.read(model.problem.table, model.problem.rows)
    X = model.recipe.matrix(inputs, model.row_count)
    assert importances(model, inputs, X)[0].name == "tenure"
    warned = {model.recipe.features[place].name: one.warning for (place, _), one in overlaps(model, inputs, X).items()}
    assert "inflation 866" in warned["MonthlyCharges"]
    assert not warned.keys() & {"tenure", "Contract"}


def test_only_overlap_between_features_is_warned_of():
    frame = people().assign(group=lambda f: f.group.mask(f.index < 6, "A rare reference"))
    frame = frame.assign(twin=frame.pay + np.random.default_rng(0).normal(0, 0.1, len(frame)))
    table = read_table(frame)
    options = {"features": ["age", "group", "pay"], "shapes": {"age": "square"}, "interactions": [("age", "pay")]}
    run = train(table, "y", standardise=False, epochs=1, **options).model
    assert overlaps(run, *rows_of(run, table)) == {}
    model = fit(table, "y", features=["age", "pay", "twin"])
    found = overlaps(model, *rows_of(model, table))
    expected = variance_inflation_factor(sm.add_constant(frame[["age", "pay", "twin"]]), 2)
    assert (list(found), found[1, 1].partners, found[1, 1].inflation) == (
        [(1, 1), (2, 1)],
        ("twin",),
        pytest.approx(expected),
    )


def test_each_shape_has_its_own_sentence():
    frame = people().assign(y=lambda f: f.y.mask((f.age - 40).abs() > 15, 1))
    table, options = read_table(frame), {"features": ["pay", "tied", "group", "age"], "merges": {"group": ["b", "c"]}}
    model = fit(table, "y", shapes={"pay": "log", "tied": [1, 3], "age": "square"}, **options)
    terms = "np.log(pay) + I(1 * tied.between(1, 2)) + I(1 * (tied >= 3)) + I(1 * (group != 'a')) + age + I(age**2)"
    _, log, middle, top, merged, line, square = logit(frame, terms).params
    pay, tied, group, age = sentences(model)
    assert pay.startswith(f"Doubling pay multiplies the odds of y = 1 by {2**log:.2f}")
    assert f"by {np.exp(middle):.2f} for tied = 1 to under 3 and by {np.exp(top):.2f} for tied = 3 or more" in tied
    assert group.startswith(f"Having group = b or c instead of a multiplies the odds of y = 1 by {np.exp(merged):.2f}")
    assert f"fall until about {-line / 2 / square:.0f}, and then rise" in age
    raised = sentences(model, steps={"pay": 1.1})[0]
    assert raised.startswith(f"Making pay 1.1 times as large multiplies the odds of y = 1 by {1.1**log:.2f}")


def test_a_sentence_counts_the_levels_that_it_leaves_out():
    frame = people().assign(ward=[f"w{row % 9}" for row in range(500)])
    model = fit(read_table(frame), "y", features=["ward"])
    assert "4 more levels" in sentences(model)[0]
    shrunk = replace(model, weights=np.zeros(9), method="penalised", covariance=None, strength=0.1)
    assert sentences(shrunk) == ["ward plays no part: the penalty has set its weight to zero."]


def test_the_papers_table_matches_statsmodels():
    frame = people()
    model = fit(read_table(frame), "y", features=["group", "age", "pay"], shapes={"pay": "log"})
    found = paper(model, steps={"age": 10}).frame.set_index("level")
    whole = logit(frame, "group + age + np.log(pay)")
    for level, term, alone, units in [
        ("c", "group[T.c]", "group", 1),
        ("per 10", "age", "age", 10),
        ("per doubling", "np.log(pay)", "np.log(pay)", np.log(2)),
    ]:
        for kind, theirs in (("crude", logit(frame, alone)), ("adjusted", whole)):
            ours = found.loc[level, [f"{kind}_odds_ratio", f"{kind}_low", f"{kind}_high"]].astype(float)
            np.testing.assert_allclose(
                np.log(ours) / units, [theirs.params[term], *theirs.conf_int().loc[term]], rtol=1e-5
            )
    counts = frame.groupby("group").y.agg(["size", "sum"])
    np.testing.assert_array_equal(found.loc[list("abc"), ["cases", "events"]], counts)


def test_the_table_says_what_stands_in_a_ratios_place():
    frame = people().assign(copy=lambda f: 2 * f.tied, group=lambda f: f.group.mask(f.index < 7))
    frame.loc[10:12, ["group", "y"]] = ["rare", 1]
    frame["sure"] = frame.y + np.linspace(0, 1, 500)
    features = ["group", "age", "tied", "copy"]
    table = paper(fit(read_table(frame), "y", features=features, shapes={"age": "spline"}, fill_missing=True))
    cells = {label: rest for label, *rest in table.cells()}
    assert (cells["a"][2:4], cells["(missing)"][0]) == (["1 (reference)"] * 2, "7")
    assert (cells["age"][3], cells["age"][5]) == ("a curve", "3")
    assert cells["copy"][3:] == ["redundant", "–", "0", "–"]
    assert {line.feature for line in table.lines if "0 df" in line.warning} == {"tied", "copy"}
    first = frame.y[frame.group == "a"]
    haldane = 3.5 / 0.5 * ((first == 0).sum() + 0.5) / (first.sum() + 0.5)
    assert cells["rare"][2].startswith(f"{haldane:.2f} (") and cells["rare"][2].endswith("‡")
    assert paper(fit(read_table(frame), "y", features=["sure"])).lines[0].crude.method == "Firth"


@pytest.mark.parametrize("profile", [False, True])
@pytest.mark.parametrize(
    ("name", "shapes", "term"), [("flag", {}, "flag"), ("age", {"age": [40]}, "I(1 * (age >= 40))"), ("age", {}, "age")]
)
def test_filled_values_are_never_counted_as_observed(name, shapes, term, profile):
    frame = people().assign(flag=lambda f: 1.0 * (f.tied > 2))
    frame.loc[:149, name] = np.nan
    model = fit(read_table(frame), "y", features=[name, "pay"], shapes=shapes, fill_missing=True)
    table = paper(model, profile, steps={"age": 1})
    *seen, missing = (line for line in table.lines if line.feature == name and line.cases)
    assert (missing.label, missing.cases, missing.events) == ("(missing)", 150, frame.y[:150].sum())
    assert (sum(line.cases for line in seen), sum(line.events for line in seen)) == (350, frame.y[150:].sum())
    assert seen[-1].crude.estimate == pytest.approx(logit(frame[150:], term).params[term], rel=1e-5)
    assert f"Missing values of {name} are" in " ".join(table.notes)
    layers = Seen.of(model, model.problem, model.problem.rows).effect(1, name).layers
    assert sum(layer.rates.rows.sum() for layer in layers) == 350
    if model.recipe.features[0].groups:
        rates = summaries(model.problem.cases, name, feature=model.recipe.features[0])[-1]
        assert rates.counts.tolist() == [*(line.cases for line in seen), 150]


@pytest.mark.parametrize(("huge", "method"), [(1e12, "profile"), (1e18, "Wald"), (1e30, "Wald")])
def test_beside_a_huge_value_a_profile_is_right_or_gives_way_with_a_warning(huge, method):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=300).round(2)})
    frame["y"] = 1 * (rng.random(300) < expit(frame.x))
    frame.loc[0] = [huge, 0]
    (line,) = paper(fit(read_table(frame), "y").with_profile(), steps={"x": 1}).lines
    assert (line.adjusted.method, bool(line.warning)) == (method, method == "Wald")
    if method == "profile":  # at a negative slope the huge row costs nothing
        rest = frame[1:]
        held = sm.GLM(rest.y, np.ones(299), sm.families.Binomial(), offset=line.adjusted.low * rest.x).fit()
        assert held.deviance + 2 * logit(rest, "1").llf == pytest.approx(3.8415, abs=0.001)


def test_words_suit_the_kind_of_feature():
    table = read_table(people().assign(race=np.arange(500) % 3 + 1, flag=np.arange(500) % 2, copy=lambda f: 2 * f.age))
    for features, has_middle in ((["flag", "race"], False), (["flag", "race", "age"], True)):
        model = fit(table, "y", features=features, categorical=["race"])
        shown = comparable_ratios(model, importances(model, *rows_of(model, table)))
        assert ("middle half" in forest_panel(shown).caption[0]) == has_middle
    assert "for race = 2 and by" in sentences(model)[1]
    assert summaries(model.problem.cases, "flag")[0].levels == ("no", "yes")
    shrunk = fit(table, "y", features=["age", "copy"], penalty="l2", strength=0.1)
    assert "determine it exactly" in overlaps(shrunk, *rows_of(shrunk, table))[0, 1].warning


def test_birthwt_as_r_prints_it(reference):
    features = ["age", "lwt", "race", "smoke", "ht", "ui"]
    model = fit(read_table(reference / "birthwt.csv"), "low", features=features, categorical=["race"])
    no, yes = paper(model).cells(6)[7:9]
    assert no[:3] + yes[:4] == ["no", "115", "29 (25.2%)", "yes", "74", "30 (40.5%)", "2.02194 (1.08066 to 3.78311)"]
    assert paper(model.with_profile(), True).cells()[8][3:5] == ["2.02 (1.08 to 3.80)", "2.79 (1.31 to 6.19)"]


def test_a_step_reaches_the_download_and_never_a_link():
    frame = people().rename(columns={"age": "secret"})
    tab = Tab().upload(frame.to_csv(index=False)).do(Go("explain"))
    knob = step_knob(tab.me, tab.me.setup.training.recipe.features[0])
    tab.do(Turn(knob.place(tab.me.view), knob.name, "10"))
    assert "secret" not in tab.address
    found = pd.read_csv(io.BytesIO(tab.download(OddsTable(unrounded=True)))).iloc[0]
    assert (found.level, found.crude_odds_ratio) == (
        "per 10",
        pytest.approx(np.exp(10 * logit(frame, "secret").params.secret)),
    )
    assert "A run has no tests" in tab.do(Set("model", "run")).download(OddsTable()).decode()


@given(st.floats(1e-4, 1e11), st.integers(1, 6))
def test_a_figure_has_no_exponent_where_people_would_write_none(value, digits):
    assert float(figure(value, digits).replace(",", "")) == pytest.approx(value, rel=5.1 * 10.0**-digits)
    assert "e" not in figure(value, digits)


@given(st.floats(0, 1, exclude_min=True, exclude_max=True))
def test_rounding_never_crosses_a_mark_that_matters(value):
    assert 0 < float(chance(value)) < 1
    assert (float(p_text(value).lstrip("<> ")) < 0.05) == (value < 0.05)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((0.9996, 0.858, 1.164), ["1.00", "0.86", "1.16"]),
        ((0.984, 0.971, 0.997), ["0.984", "0.971", "0.997"]),
        ((0.962, 0.959, 0.9644), ["0.962", "0.959", "0.964"]),
        ((1.0002,), ["1.0002"]),
        ((18.714, 0.0123, 2577.6), ["18.71", "0.012", "2,578"]),
        ((3.14e12, 2e-7, np.inf), ["3.1 × 10¹²", "2.0 × 10⁻⁷", "∞"]),
    ],
)
def test_odds_ratios_are_rounded_as_papers_do(values, expected):
    assert ratios(*values) == expected


def test_figures_that_stand_together_are_written_alike(monkeypatch):
    crude, adjusted = (LogRatio(*np.log(odds), "Wald") for odds in ([0.962, 0.959, 0.9644], [0.941, 0.93, 0.953]))
    table = PaperTable(fit(read_table(people()), "y"), [Line("x", crude=crude, adjusted=adjusted)])
    assert table.cells()[0][3:] == ["0.962 (0.959 to 0.964)", "0.941 (0.930 to 0.953)"]
    values = (-1.1, 0.0062361, 3554, 12345, 464571, 0, 1e-7)
    assert [padded(v, 5) for v in values] == ["-1.1000", "0.0062361", "3,554.0", "12,345", "464,571", "0", "1.0000e-07"]
    assert (span("3554", "464,571"), span("1990", "2010")) == ("3,554 to 464,571", "1990 to 2010")
    pages = []
    monkeypatch.setattr("ui.widgets.controls.row_of", lambda _label, _edit, parts, _: pages.extend(parts.values()))
    page_of(Tab().me, "curves", 19, 9)
    assert pages == ["1–9", "10–18", "19"]


def test_a_best_fit_that_fails_leaves_my_runs_tabs_whole(monkeypatch):
    def fail(*_):
        raise InputError("It does not settle.")

    shown = []
    monkeypatch.setattr("streamlit.html", shown.append)
    monkeypatch.setattr("pages.explain.coefficients.best_fit", fail)
    for module in ("ui.widgets.controls", "ui.stage.component"):
        monkeypatch.setattr(f"{module}.mount", lambda *_: None)
    me = Tab().me
    for key in ("importance", "odds", "coefficients", "quality"):
        TABS[key][1](me, chosen_model(me))
    assert "does not settle" in "".join(shown).split("above the lowest loss")[0]
    assert "Overlap between terms" in "".join(shown)


def test_effects_warn_of_overlap_and_look_for_bends_in_the_models_own_rows(monkeypatch):
    panels, searched = [], []
    monkeypatch.setattr("streamlit.html", lambda _: None)
    monkeypatch.setattr("ui.widgets.controls.mount", lambda *_: None)
    monkeypatch.setattr("ui.stage.component.charts", lambda _me, _key, *drawn: panels.extend(drawn))
    monkeypatch.setattr("pages.explain.effects.bends", lambda problem, _: searched.append(len(problem.rows)))
    frame = people().assign(twin=lambda f: f.pay + np.random.default_rng(0).normal(0, 0.1, 500))
    tab = Tab().upload(frame[["age", "pay", "twin", "y"]].to_csv(index=False))
    for which in ("best", "run"):
        me = tab.do(Set("model", which)).me
        TABS["effects"][1](me, chosen_model(me))
    assert {panel.title for panel in panels if "Overlaps" in "".join(panel.caption)} == {"pay", "twin"}
    assert searched == [500, 500 - len(me.setup.test.index)]
