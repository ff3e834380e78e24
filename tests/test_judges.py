"""The rows that judge a model: its own, a second file, or the far side of a split."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import random_frame
from hypothesis import given, settings
from hypothesis import strategies as st
from tab import Tab

from core import InputError, Settings, fit, load_model, read_table, train
from core.evaluate.held_out import cross_validate, evaluate_fit, evaluate_run, lost_by_split
from core.evaluate.metrics import Judged
from core.evaluate.mistakes import worst_mistakes
from core.evaluate.second_file import Second, filter_notes, known_rows, on_second_file
from core.explore.strain import terms_asked_for, too_many_terms
from core.models.run import set_up
from core.prepare.problem import folds
from pages.evaluate.threshold import ThresholdFromCosts
from ui.session.choices import Set
from ui.session.judging import ChooseJudge, evaluation, judge_in_use, threshold_edit
from ui.session.results import predicting_model, scored
from ui.session.undo import Undo

FRAME, OTHER = random_frame(1, 200), random_frame(2, 120)
FEATURES = ["tiny", "tied", "group"]


def judged_by(second, frame=FRAME, **options):
    model = fit(read_table(frame), **{"target": "y", "features": FEATURES} | options)
    return on_second_file(model, Second(read_table(second)), (model.problem.cases, model.problem.rows))


def statsmodels_p(learned, judged, formula="y ~ I(tiny * 1e4) + tied + group"):
    return smf.logit(formula, learned).fit(disp=0).predict(judged).to_numpy()


@pytest.mark.parametrize(
    ("options", "cells"),
    [
        ({"features": ["Lag1", "Lag2", "Lag3", "Lag4", "Lag5", "Volume"], "judge": "own"}, [557, 430, 48, 54]),
        ({"features": ["Lag2"], "learn_from": ("Year", "<=", 2008)}, [56, 34, 5, 9]),
    ],
)
def test_both_weekly_results_are_rs(reference, options, cells):
    chosen = Settings(target="Direction", **options)
    model = fit(read_table(reference / "Weekly.csv"), settings=chosen)
    found = evaluate_fit(model.problem, model, chosen)
    assert [found.judged.at([0.5])[cell][0] for cell in ("tp", "fp", "fn", "tn")] == cells
    assert found.held_out == bool(chosen.learn_from)


def test_a_second_file_says_which_rows_it_could_not_use():
    second = OTHER.astype({"y": object})
    second.loc[:2, "y"], second.loc[3, "y"], second.loc[4:5, "tiny"] = None, 7, -1e-4
    found = judged_by(second, shapes={"tiny": "log"}, keep=[("tied", "<", 4), ("group", "!=", "c")])
    learned, judged = (frame.query("tied < 4 and group != 'c'") for frame in (FRAME, OTHER[6:]))
    np.testing.assert_allclose(found.judged.p, statsmodels_p(learned, judged, "y ~ np.log(tiny) + tied + group"))
    assert found.held_out
    notes, untaken = " ".join(found.notes), len(OTHER[4:6].query("tied < 4 and group != 'c'"))
    assert "Left out 4 rows with no class" in notes
    assert f"kept {len(judged) + untaken} of 116 rows" in notes
    assert f"Left out {untaken} row" in notes


def test_a_condition_needs_neither_its_column_nor_its_level_in_the_second_file():
    assert "has no “huge” to check" in judged_by(OTHER.drop(columns="huge"), keep=("huge", ">", 4e5)).notes[0]
    without = OTHER[OTHER.group != "c"]
    assert len(judged_by(without, keep=("group", "!=", "c")).judged) == len(without)
    with pytest.raises(InputError, match="No row is left to judge by"):
        judged_by(without, keep=("group", "=", "c"))
    with pytest.raises(InputError, match="real classes are unknown"):
        judged_by(OTHER.drop(columns="y"))


def test_the_training_file_again_is_not_called_held_out():
    assert "all of them repeat" in judged_by(FRAME.sample(frac=1, random_state=1)).source
    both = judged_by(pd.concat([FRAME[:50], OTHER]))
    assert (both.held_out, "50 of them repeat" in both.source) == (False, True)
    saved = load_model(fit(read_table(FRAME), "y").to_json())
    assert [on_second_file(saved, Second(read_table(frame))).held_out for frame in (FRAME, OTHER)] == [False, True]


@pytest.mark.parametrize("seed", range(3))
def test_rows_that_are_alike_by_chance_are_still_held_out(seed):
    first, second = (random_frame(seed + n, 300).assign(tiny=lambda f: f.tiny.round(5)) for n in (0, 10))
    for columns in (["tied", "group"], ["tiny", "tied", "group"]):
        first_part, second_part = first[[*columns, "y"]], second[[*columns, "y"]]
        assert "never saw" in judged_by(second_part, first_part, features=columns).source
        assert not judged_by(first_part, first_part, features=columns).held_out


def test_counted_rows_judge_as_if_written_out_and_mistakes_are_the_second_files():
    first, second = (frame.groupby(["tied", "y"]).size().reset_index(name="n") for frame in (FRAME, OTHER))
    found = judged_by(second, first, features=["tied"], counts="n")
    np.testing.assert_allclose(np.sort(found.judged.p), np.sort(statsmodels_p(FRAME, OTHER, "y ~ tied")))
    _, rows = worst_mistakes(found, fit(read_table(first), "y", counts="n"))
    assert rows
    for number, really, _, cases, tied in rows:
        assert int(cases) == second.n[int(number) - 1]
        assert (really, tied) == (f"y = {second.y[int(number) - 1]}", str(second.tied[int(number) - 1]))


@settings(max_examples=12)
@given(st.integers(0, 1000), st.sampled_from([(0, 1), ("no", "yes"), ("cat", "dog"), ("sick", "well")]), st.booleans())
def test_swapping_the_positive_class_keeps_the_split_the_folds_and_the_draws(seed, labels, counted):
    frame = random_frame(seed, 80)[["tied", "group", "y"]].assign(y=lambda f: np.array(labels)[f.y])
    frame = frame.value_counts().reset_index(name="n") if counted else frame
    table, options = read_table(frame), {"target": "y", "features": ["tied"], "seed": seed, "counts": "n" * counted}
    runs = [evaluate_run(train(table, positive=label, epochs=1, **options)) for label in labels]
    assert runs[0].index.tolist() == runs[1].index.tolist()
    models = [fit(table, positive=label, **options) for label in labels]
    assert folds(models[0].problem, 5, seed).tolist() == folds(models[1].problem, 5, seed).tolist()
    one, other = (cross_validate(model.problem, model).judged for model in models)
    np.testing.assert_allclose(one.z, -other.z, atol=1e-7)
    draws, swapped = one.draws(20, seed), Judged(1 - one.y, -one.z).draws(20, seed)
    assert (draws["tp"].tolist(), draws["fp"].tolist()) == (swapped["tn"].tolist(), swapped["fn"].tolist())


@pytest.mark.parametrize("model", ["best", "run"])
def test_a_split_is_the_judge_until_another_is_chosen_and_undo_brings_it_back(model):
    tab = Tab().upload(FRAME.to_csv(index=False)).do(Set("model", model), Set("epochs", 5), ChooseJudge("own"))
    assert (len(evaluation(tab.me).judged), evaluation(tab.me).held_out) == ({"best": 200, "run": 160}[model], False)
    tab.do(Set("learn_from", [("tied", "<", "3")]))
    assert (judge_in_use(tab.me), evaluation(tab.me).index.tolist()) == ("split", FRAME.index[FRAME.tied > 2].tolist())
    tab.do(ChooseJudge("second")).upload(OTHER.to_csv(index=False), box="second")
    assert (tab.settings.learn_from, len(evaluation(tab.me).judged)) == ((), 120)
    assert judge_in_use(tab.do(Undo(), Undo()).me) == "split"


def test_a_saved_model_is_judged_on_the_second_file_at_a_threshold_that_acts():
    saved = fit(read_table(FRAME), "y", features=FEATURES, threshold=0.3).to_json()
    tab = Tab().upload(saved, "model.json").upload(OTHER.to_csv(index=False), box="second")
    p = statsmodels_p(FRAME, OTHER)
    np.testing.assert_allclose(evaluation(tab.me).judged.p, p)
    assert scored(tab.me).predicted.sum() == (p >= 0.3).sum()
    tab.do(type(threshold_edit(tab.me))("0.7"))
    assert (scored(tab.me).predicted.sum(), tab.settings.threshold) == ((p >= 0.7).sum(), 0.5)
    assert "Threshold must be" in tab.do(type(threshold_edit(tab.me))("1")).notes
    assert predicting_model(tab.do(Set("false_negative_cost", 9), ThresholdFromCosts()).me).threshold == 0.1


def test_a_split_says_what_it_keeps_from_the_model():
    def lost(*condition):
        model = fit(read_table(FRAME), "y", features=FEATURES, learn_from=condition)
        return lost_by_split(model.problem, model)

    assert "leaves out “group”" in lost("group", "=", "a")
    assert f"new to the model in {(FRAME.group == 'a').sum()} rows" in lost("group", "!=", "a")
    assert lost("tied", "<=", 2) == ""


def test_terms_that_three_rows_cannot_hold_are_still_counted():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 6)), columns=list("abcdef"))
    frame = frame.assign(late=np.arange(40) // 3, y=np.arange(40) % 2)
    chosen = Settings(target="y", features=[*"abcdef", "late"], learn_from=("late", "<=", 0))
    table = read_table(frame)
    said = too_many_terms(fit(table, settings=chosen), frame.y[:3].to_numpy(), terms_asked_for(set_up(table, chosen)))
    assert "only 3 rows, 7 terms" in said


def test_predicts_figures_keep_to_the_filter_and_a_saved_model_names_it():
    model = fit(read_table(FRAME), "y", features=FEATURES, keep=("huge", ">", 4e5))
    cases, found = model.problem.cases, model.predict(read_table(OTHER))
    assert known_rows(found, cases).y.tolist() == OTHER.y[OTHER.huge > 4e5].tolist()
    assert "only rows where huge is above" in filter_notes(found.table, cases)[0]
    assert "no “huge” to check" in filter_notes(read_table(OTHER.drop(columns="huge")), cases)[0]
    assert "huge is above" in " ".join(load_model(model.to_json()).notes)
