import numpy as np
import pandas as pd
import pytest
from helpers import case, random_frame, run_of

from core import read_table, train
from core.datasets.library import built_in
from core.explore.diagnosis import cure, diagnose
from ui.lessons.l6_faults import FAULTS

LESSON_KINDS = ["oscillates", "slow", "unscaled", "majority", "threshold", "separable", "overfits"]
SICK = [
    *zip(LESSON_KINDS, FAULTS.values(), strict=True),
    *(
        (kind, built_in()[dataset].settings.but(**changes))
        for kind, dataset, changes in [
            ("diverges", "election", {"learning_rate": 1000}),
            ("diverges", "blobs", {"learning_rate": 100, "penalty": "l2", "strength": 1}),
            ("diverges", "election", {"summed": True}),
            ("oscillates", "election", {"learning_rate": 15}),
            ("oscillates", "election", {"learning_rate": 1, "batch_size": 8}),
            ("unfinished", "iris", {"epochs": 3}),
            ("unfinished", "cookies", {"epochs": 0}),
            ("unscaled", "sea_lions", {"standardise": False}),
            ("unscaled", "penguins", {"standardise": False, "optimiser": "adam"}),
            ("oscillates", "election", {"standardise": False, "optimiser": "adam", "learning_rate": 1, "epochs": 500}),
            ("majority", "circles", {"degree": 1}),
            ("crushed", "blobs", {"penalty": "l1", "strength": 1}),
            ("crushed", "breast_cancer", {"penalty": "l2", "strength": 1}),
            ("majority", "xor", {"interactions": (), "penalty": "l1", "strength": 0.001, "start": (0, 1, 1)}),
            ("majority", "xor", {"interactions": (), "learning_rate": 0.0001}),
            ("slow", "sea_lions", {"learning_rate": 0.0001}),
            ("slow", "breast_cancer", {"learning_rate": 0.0001, "start": (0, -3, 4)}),
            ("slow", "election", {"optimiser": "adam", "learning_rate": 0.0001}),
            ("slow", "penguins", {"optimiser": "newton", "learning_rate": 0.001, "standardise": False}),
            ("slow", "breast_cancer", {"learning_rate": 0.0001, "batch_size": 32, "epochs": 100}),
            ("unfinished", "sea_lions", {"epochs": 2}),
            ("unfinished", "iris", {"optimiser": "newton", "learning_rate": 1, "epochs": 2}),
            ("unfinished", "election", {"optimiser": "momentum", "learning_rate": 1, "epochs": 10}),
            ("diverges", "breast_cancer", {"learning_rate": 100, "epochs": 20, "start": (0, -3, 4)}),
            ("diverges", "breast_cancer", {"learning_rate": 1000, "penalty": "l2", "strength": 1}),
            ("oscillates", "election", {"optimiser": "momentum", "momentum": 0.999}),
            ("separable", "sea_lions", {"learning_rate": 10_000}),
            ("separable", "sea_lions", {"optimiser": "newton", "learning_rate": 1, "epochs": 30}),
        ]
    ),
]

# The settings that each word on a button lets it change.
NAMED = {
    "rate": {"learning_rate"},
    "faster": {"learning_rate"},
    "longer": {"epochs"},
    "momentum": {"momentum"},
    "standardise": {"standardise"},
    "penalty": {"penalty", "strength"},
    "λ": {"strength"},
    "interaction": {"interactions"},
    "curved": {"degree"},
    "start": {"start"},
    "threshold": {"threshold"},
}


@pytest.mark.parametrize(("kind", "settings"), SICK, ids=[f"{kind}-{settings.dataset}" for kind, settings in SICK])
def test_each_fault_is_named_and_its_cure_cures(kind, settings):
    table = built_in()[settings.dataset].table(settings)
    run = train(table, settings=settings)
    found = diagnose(run)
    assert found.kind == kind
    assert len(found.sentence) < 150
    cured = cure(run, found)
    allowed = {name for word in found.remedy.lower().split() for name in NAMED.get(word, ())}
    assert {*cured.differences(settings), *(name for changes in found.cures for name in changes)} <= allowed
    after = diagnose(train(table, settings=cured))
    # Training well uncovers the sea lions' other trouble, and that of a course's λ.
    uncovered = "separable" if settings.dataset == "sea_lions" else "crushed" if settings.l2 == 1 else None
    assert (after and after.kind) == (None if uncovered == kind else uncovered)


@pytest.mark.parametrize("dataset", [key for key in built_in() if key != "sea_lions"])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"optimiser": "momentum"},
        {"optimiser": "adam", "learning_rate": None},
        {"optimiser": "newton", "learning_rate": None, "epochs": 30},
        {"penalty": "l2", "strength": 0.01},
        {"test_share": 0},
    ],
)
def test_healthy_runs_get_no_diagnosis(dataset, changes):
    assert diagnose(run_of(dataset, **changes)) is None


@pytest.mark.parametrize("optimiser", ["plain", "momentum", "adam", "newton"])
@pytest.mark.parametrize("start", [(0, -3, 4), (0, -2, 0), (-0.7, 3.3, 0.9)])
def test_a_run_is_judged_by_where_it_ends_wherever_it_starts(optimiser, start):
    assert diagnose(run_of("breast_cancer", optimiser=optimiser, start=start, learning_rate=None)) is None


@pytest.mark.parametrize(("rate", "words"), [(0.0001, "too slow"), (1, "partly separable")])
def test_a_level_of_one_class_is_named_only_once_the_rest_is_learned(rate, words):
    frame = random_frame(1)
    frame.loc[frame.index[frame.y == 1][:12], "group"] = "d"
    assert words in diagnose(train(read_table(frame), "y", learning_rate=rate, test_share=0)).sentence


def test_pure_noise_gets_no_button():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=900), "b": random.normal(size=900), "y": random.integers(0, 2, 900)})
    found = diagnose(train(read_table(frame), "y", penalty="l1"))
    assert (found.kind, found.cures, found.sentence.endswith("Try other features.")) == ("majority", (), True)


def test_a_huge_value_is_named_as_the_reason_why_a_run_cannot_finish():
    frame = random_frame(1)
    frame["tied"] += 3 * frame.y
    frame.loc[frame.y.idxmax(), "tied"] = 999_999_999
    found = diagnose(train(read_table(frame), "y", test_share=0))
    assert (found.kind, "999,999,999 in “tied”" in found.sentence, found.cures) == ("outlier", True, ())


def test_a_cure_is_tried_on_the_counted_cases():
    run = train(case("successes_of_trials"), "died", learning_rate=0.0001)
    assert diagnose(train(case("successes_of_trials"), settings=cure(run, diagnose(run)))) is None
