"""The methods paragraph says what was done, and nothing else."""

import pytest
from test_refit import frame, table_of

from core import InputError, Settings, compare, fit, load_model, train
from core.evaluate.held_out import evaluate_fit, evaluate_run
from core.evaluate.second_file import Second, on_second_file
from core.explain.crude import crude_ratios
from core.explain.paper import paper_table
from core.exports.methods import methods
from core.settings import RULES

TABLE = table_of(frame())
BASE = Settings(target="y", features=("Age", "balance", "region", "weight"), epochs=20, learning_rate=0.5)
L2, GRADES = {"penalty": "l2"}, {"target": "grade", "positive": ("10",)}
EVENTS = {"target": "y", "features": ("balance",)}
# For each setting: what else it needs, a new value, and words that only the new value should bring.
CHANGES = {
    "target": ({}, "smoker", "in “smoker”"),
    "positive": ({}, ("0",), "positive class is “0”"),
    "negative": (GRADES, ("1",), "“2” is in neither class"),
    "cut": ({"target": "income", "cut": 3e5}, 5e5, "above 500000"),
    "counts": ({}, "grade", "“grade” says how many cases"),
    "trials": (EVENTS | {"trials": "grade"}, "Age", "out of “Age”"),
    "failures": (EVENTS | {"failures": "grade"}, "Age", "without it in “Age”"),
    "features": ({}, (), "no predictors"),
    "categorical": ({"features": ("grade",)}, ("grade",), "“grade” (3 levels"),
    "references": ({}, (("region", "west"),), "reference “west”"),
    "interactions": ({}, (("Age", "balance"),), "interaction “Age” × “balance”"),
    "shapes": ({}, (("Age", "spline"),), "natural cubic spline"),
    "merges": ({}, (("region", "east", "east"), ("region", "west", "east")), "merged “east” and “west”"),
    "degree": ({}, 2, "up to degree 2"),
    "fill_missing": ({}, True, "We filled the gaps"),
    "keep": ({}, (("plan", "=", "pro"),), "plan is pro"),
    "learn_from": ({}, (("Age", "<", "60"),), "Age is below 60"),
    "shuffled_last": ({}, "0", "shuffled last"),
    "seed": ({}, 7, "seed 7"),
    "standardise": (L2, False, "not standardised"),
    "penalty": ({}, "l1", "L1 penalty of λ = 0.01"),
    "strength": (L2, "auto", "had the lowest log loss"),
    "threshold": ({}, 0.25, "at least 0.25"),
}
OF_A_RUN = {
    "test_share": ({}, 0.4, "(40%)"),
    "standardise": ({}, False, "not standardised"),
    "learning_rate": ({}, 0.125, "learning rate 0.125"),
    "epochs": ({}, 31, "31 epochs"),
    "optimiser": ({}, "adam", "Adam"),
    "momentum": ({"optimiser": "momentum"}, 0.6, "momentum 0.6"),
    "batch_size": ({}, 32, "batches of 32"),
    "summed": ({}, True, "summed over rows"),
    "start": ({"features": ("Age",)}, (1.5, -2), "starting weights 1.5, -2"),
}


def of_a_fit(settings):
    model = fit(TABLE, settings=settings)
    return methods(model, evaluation=evaluate_fit(model.problem, model, settings))


def of_a_run(settings):
    run = train(TABLE, settings=settings)
    return methods(run, evaluation=evaluate_run(run))


def test_every_setting_that_changes_a_result_is_tried():
    assert {name for name, rule in RULES.items() if rule.stage not in ("data", "view")} == {*CHANGES, *OF_A_RUN}


@pytest.mark.parametrize(
    ("write", "name", "change"),
    [(of_a_fit, *item) for item in CHANGES.items()] + [(of_a_run, *item) for item in (CHANGES | OF_A_RUN).items()],
    ids=lambda value: value if isinstance(value, str) else getattr(value, "__name__", ""),
)
def test_a_setting_is_mentioned_only_when_it_is_used(write, name, change):
    needs, value, words = change
    assert words not in write(BASE.but(**needs))
    assert words in write(BASE.but(**needs | {name: value}))


def test_nothing_undone_is_claimed():
    plain = BASE.but(features=("Age",), optimiser="adam", test_share=0.4, standardise=False)
    said = methods(fit(TABLE, settings=plain), plain)
    undone = "cross-validation seed Adam epoch held standardised Firth profile compared Crude tested predicted left λ"
    assert [word for word in undone.split() if word in said] == []
    assert "all 240 usable rows" in said


def test_a_run_mentions_only_what_acted_on_it():
    said = of_a_run(BASE.but(optimiser="adam", summed=True, batch_size=5000, test_share=0))
    assert [word for word in ("momentum", "summed", "batches", "held out", "Wald") if word in said] == []
    assert "flatter" in said
    assert "fold" not in of_a_run(BASE)
    with pytest.raises(InputError, match="Pass the run itself"):
        methods(train(TABLE, settings=BASE).model)


def test_a_run_that_blew_up_says_so():
    assert "diverged" in of_a_run(BASE.but(penalty="l2", strength=100, learning_rate=1e6, epochs=500))


def test_the_judge_is_the_one_that_was_used():
    model = fit(TABLE, settings=BASE)
    second = on_second_file(model, Second(table_of(frame().head(50))), (model.problem.cases, model.problem.rows))
    said = methods(model, BASE, evaluation=second)
    assert "of the second file" in said
    assert [word for word in ("fold", "seed") if word in said + of_a_fit(BASE.but(judge="own"))] == []
    assert "5-fold" in of_a_fit(BASE)


def test_the_intervals_and_tests_are_those_shown():
    model = fit(TABLE, settings=BASE)
    assert "intervals are from the profile likelihood" in methods(model.with_profile(), BASE)
    paper = paper_table(model, crude_ratios(model.recipe, model.problem), model.feature_tests)
    assert "likelihood-ratio test for dropping" in methods(model, BASE, paper=paper)
    separated = BASE.but(features=("apart",))
    assert "profile penalised likelihood" in of_a_fit(separated)
    assert "Wald" not in of_a_fit(separated) + of_a_fit(BASE.but(**L2))


def test_a_comparison_names_its_models_and_only_its_tests():
    def said(**other):
        found = compare(TABLE, {"small": {"features": ["Age"]}, "other": other}, target="y")
        return methods(fit(TABLE, settings=BASE), BASE, comparison=found)

    nested, penalised = said(features=["Age", "plan"]), said(features=["plan"], **L2)
    assert "compared “other” with “small” on the same 240 held-out rows" in nested
    assert [(word in nested, word in penalised) for word in ("likelihood-ratio", "AIC")] == [(True, False)] * 2


def test_a_run_does_not_take_credit_for_a_comparison():
    found = compare(TABLE, {"small": {"features": ["Age"]}, "other": {"features": ["plan"]}}, target="y")
    said = methods(train(TABLE, settings=BASE), comparison=found).split("We compared")[1]
    assert "exactly, and did not use the run" in said and "5-fold cross-validation" in said


def test_rare_labels_are_not_named():
    said = of_a_fit(BASE.but(features=("town",)))
    assert "pooled 6 levels" in said
    assert "Only Person" not in said


def test_a_saved_model_says_only_what_it_knows():
    saved = load_model(train(TABLE, settings=BASE.but(optimiser="adam", **L2)).model.to_json())
    said = methods(saved, BASE.but(keep=(("plan", "=", "pro"),)))
    assert "L2 penalty of λ = 0.01" in said
    assert [word for word in ("Adam", "epoch", "seed", "plan", "standardised") if word in said] == []
