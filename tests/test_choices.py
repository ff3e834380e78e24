import numpy as np
import pandas as pd
import pytest
from helpers import case, random_frame, text_table

from core import InputError, fit, likely_targets, read_table
from core.explain.effects import effect_curve
from core.explain.sentences import sentences
from core.prepare.targets import is_named_as_the_target, suggest_target


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ("yes no", "yes"),
        ("TRUE FALSE", "TRUE"),
        ("1 2", "2"),
        ("9 10", "10"),
        ("-1 1", "1"),
        ("fraud legit", "fraud"),
        ("cured uncured", "cured"),
        ("cat dog", "dog"),
    ],
)
def test_the_usual_positive_class_is_chosen_and_stated(labels, positive):
    model = fit(text_table("y\n" + "\n".join(labels.split() * 3)), "y")
    assert model.outcome.positive == (positive,)
    assert f"positive class is “{positive}”" in model.notes[0]


def test_more_classes_need_a_choice_or_a_cut():
    table = read_table(random_frame(1))
    with pytest.raises(InputError, match="which count as positive"):
        fit(table, "tied")
    picked, cut = fit(table, "tied", positive=[3, 4.0]), fit(table, "tied", cut=2)
    np.testing.assert_allclose(picked.weights, cut.weights)
    with pytest.raises(InputError, match="“7” is not in"):
        fit(table, "tied", positive=7)


def test_poor_features_are_left_out_each_with_its_reason():
    frame, random = random_frame(2), np.random.default_rng(0)
    extra = {
        "n": (np.arange(1, 401), "row number"),
        "customer_id": (random.integers(1e6, 1e7, 400), "ID"),
        "remark": ([f"call {n}" for n in range(400)], "free text"),
        "site": ("north", "constant"),
        "sparse": (np.where(random.random(400) < 0.8, np.nan, random.random(400)), "mostly empty"),
        "gappy": (np.where(random.random(400) < 0.4, np.nan, random.random(400)), "too few complete rows"),
        "outcome again": (frame.y.map({0: "lost", 1: "won"}), "gives the answer away"),
        "when": (pd.date_range("2020-01-01", periods=400), "dates"),
    }
    table = read_table(frame.assign(**{name: values for name, (values, _) in extra.items()}))
    model = fit(table, **suggest_target(table))
    assert [feature.name for feature in model.recipe.features] == ["tiny", "huge", "tied", "group"]
    for name, (_, reason) in extra.items():
        assert any(f"“{name}”" in note and reason in note for note in model.notes), name


def test_incomplete_rows_are_left_out_and_blamed_or_filled():
    frame = random_frame(3)
    frame.loc[:9, "huge"], frame.loc[20:22, "y"] = np.nan, np.nan
    table = read_table(frame)
    model = fit(table, "y")
    assert model.row_count == 387
    assert any("10 incomplete rows" in note and "“huge”" in note for note in model.notes)
    assert not model.predict(table).frame.probability.isna().any()
    by_hand = frame.fillna({"huge": frame.dropna(subset="y").huge.median()})
    np.testing.assert_allclose(
        fit(table, "y", fill_missing=True).weights, fit(read_table(by_hand), "y").weights, atol=1e-9
    )


def test_constant_and_redundant_columns_are_left_out_by_name():
    for features in (None, ["dose", "saturday", "sunday", "weekend", "site"]):
        model = fit(case("weekend_dummies"), "cured", features=features)
        assert model.deviance == pytest.approx(49.674322, abs=1e-6)
        assert list(model.coefficients.index) == ["Intercept", "dose", "saturday", "sunday"]
        assert all(f"“{name}”" in " ".join(model.notes) for name in ("site", "weekend"))


def test_the_reference_level_changes_the_coefficients_but_not_the_fit():
    table = read_table(random_frame(4))
    first, other = fit(table, "y"), fit(table, "y", references={"group": "B"})
    assert other.coefficients.estimate["group = a"] == pytest.approx(-first.coefficients.estimate["group = b"])
    assert other.deviance == pytest.approx(first.deviance)


def test_rare_levels_are_pooled_only_among_many():
    frame = random_frame(5).assign(town=[f"t{n % 10}" for n in range(394)] + ["x", "x", "y", "y", "z", "z"])
    model = fit(read_table(frame), "y", features=["town"])
    assert model.recipe.features[0].pooled == ("x", "y", "z")
    assert len(model.weights) == 11


def test_a_tiny_level_that_separates_is_named_with_its_rows():
    frame = random_frame(6)
    frame.loc[:1, ["group", "y"]] = ["d", 1]
    model = fit(read_table(frame), "y")
    assert model.method == "Firth"
    assert "“group = d” (2 rows" in model.notes[-1]


def test_a_one_class_target_is_not_swapped_for_a_feature():
    table = text_table("Survived,sex,age\n" + "1,m,30\n1,f,41\n" * 5)
    with pytest.raises(InputError, match="“Survived” has only one class"):
        fit(table, **suggest_target(table))


def test_columns_that_separate_only_together_are_named_together():
    frame = random_frame(7).assign(y=lambda f: 1 * (f.tiny * 1e4 + f.huge / 1e5 > 8))
    note = fit(read_table(frame), "y", features=["tiny", "huge"]).notes[-1]
    assert note.startswith("Complete separation")
    assert "“tiny” and “huge” together" in note


def test_suggested_features_fit_the_limit_on_terms(monkeypatch):
    monkeypatch.setattr("core.limits.MAX_TERMS", 3)
    model = fit(read_table(random_frame(1)), "y")
    assert list(model.coefficients.index) == ["Intercept", "tiny", "huge", "tied"]
    assert any("“group”" in note and "limit of 3 terms" in note for note in model.notes)


def made_up(names):
    """A name that ends in ? is a 0/1 column, and any other a measurement."""
    random = np.random.default_rng(3)
    columns = {n.rstrip("?"): random.integers(0, 2, 60) if n[-1] == "?" else random.normal(size=60) for n in names}
    return read_table(pd.DataFrame({"id": range(1, 61), **columns}))


@pytest.mark.parametrize(
    ("names", "target", "settled"),
    [
        ("low? age smoke? ht? ui? weight", "low", False),
        ("sex? age smoker? bp chd?", "chd", True),
        ("female? age honours? score", "honours", False),
        ("flag? age other? last?", "last", False),
        ("age default? balance y?", "y", True),
        ("age HeartDisease? sex? fasting? bp", "HeartDisease", False),
        ("age Readmitted? Complete?", "Readmitted", True),
        ("age default? balance deposit?", "deposit", False),
        ("age admission_type? lactate sepsis?", "sepsis", False),
        ("age died? bp diabetes?", "died", False),
        ("age voted? train?", "voted", False),
    ],
)
def test_the_likeliest_target_comes_first(names, target, settled):
    table = made_up(names.split())
    assert (likely_targets(table)[0], is_named_as_the_target(table, target)) == (target, settled)


@pytest.mark.parametrize(
    "name",
    ["EmployeeNumber", "rownames", "", "Unnamed: 0", "customerid", "Subject", "index", "MRN", "CLIENTNUM", "hhid"],
)
@pytest.mark.parametrize("shuffled", [False, True])
def test_an_id_with_gaps_starts_unticked(name, shuffled):
    frame = random_frame(1, 200).sample(frac=0.4, random_state=1)
    text = (frame if shuffled else frame.sort_index()).to_csv(index_label=name)
    assert [feature.name for feature in fit(text_table(text), "y").recipe.features] == ["tiny", "huge", "tied", "group"]


def test_a_sorted_measurement_is_no_id():
    frame = random_frame(1, 60).assign(income=np.arange(60) ** 2 + 900, NumberOfVisits=np.arange(60) * 7 % 41)
    assert {"income", "NumberOfVisits"} <= {feature.name for feature in fit(read_table(frame), "y").recipe.features}


@pytest.mark.parametrize("last", ["attended", "Outcome of visit"])
def test_an_evident_target_with_one_class_is_refused(last):
    table = text_table(f"sex,age,{last}\n" + "m,30,yes\nf,41,yes\nf,52,yes\n" * 5)
    with pytest.raises(InputError, match="only one class"):
        fit(table, **suggest_target(table))


def test_a_0_1_column_is_a_yes_or_no():
    model = fit(read_table(random_frame(1).assign(smoke=lambda f: 1 * (f.tied > 2))), "y", features=["smoke"])
    assert sentences(model)[0].startswith("Having smoke = yes (1) instead of no (0)")
    assert effect_curve(model, 0, model.recipe.unknown()).x.tolist() == [0, 1]


def test_an_empty_target_is_not_swapped_for_a_feature():
    table = text_table("sex,age,outcome\n" + "m,30,\nf,41,\nf,52,\n" * 5)
    with pytest.raises(InputError, match="“outcome” has no values"):
        fit(table, **suggest_target(table))


def test_a_name_that_only_resembles_an_ids_is_a_feature():
    frame = random_frame(1, 60)[["y"]].assign(paid=np.arange(60) * 37 % 61 * 9, has_phone=np.arange(60) % 2)
    assert [feature.name for feature in fit(read_table(frame), "y").recipe.features] == ["paid", "has_phone"]
