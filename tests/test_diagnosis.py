import pytest
from helpers import case, random_frame, run_of

from core import read_table, train
from core.datasets.library import built_in
from core.explore.diagnosis import cure, diagnose
from ui.lessons.l6_faults import FAULTS

LESSON_KINDS = ["oscillates", "unfinished", "unscaled", "majority", "threshold", "separable", "overfits"]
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
            ("majority", "circles", {"degree": 1}),
            ("majority", "blobs", {"penalty": "l1", "strength": 1}),
        ]
    ),
]


@pytest.mark.parametrize(("kind", "settings"), SICK, ids=[f"{kind}-{settings.dataset}" for kind, settings in SICK])
def test_each_fault_is_named_and_its_cure_cures(kind, settings):
    table = built_in()[settings.dataset].table(settings)
    run = train(table, settings=settings)
    found = diagnose(run)
    assert found.kind == kind
    after = diagnose(train(table, settings=cure(run, found)))
    # Scaling the sea lions uncovers their other trouble.
    assert (after and after.kind) == ("separable" if (kind, settings.dataset) == ("unscaled", "sea_lions") else None)


@pytest.mark.parametrize("dataset", [key for key in built_in() if key != "sea_lions"])
@pytest.mark.parametrize(
    "changes", [{}, {"optimiser": "momentum"}, {"penalty": "l2", "strength": 0.01}, {"test_share": 0}]
)
def test_healthy_runs_get_no_diagnosis(dataset, changes):
    assert diagnose(run_of(dataset, **changes)) is None


def test_a_huge_value_is_named_as_the_reason_why_a_run_cannot_finish():
    frame = random_frame(1)
    frame["tied"] += 3 * frame.y
    frame.loc[frame.y.idxmax(), "tied"] = 999_999_999
    found = diagnose(train(read_table(frame), "y", test_share=0))
    assert (found.kind, "999,999,999 in “tied”" in found.sentence, found.cures) == ("outlier", True, ())


def test_a_cure_is_tried_on_the_counted_cases():
    run = train(case("successes_of_trials"), "died", learning_rate=0.0001)
    assert diagnose(train(case("successes_of_trials"), settings=cure(run, diagnose(run)))) is None
