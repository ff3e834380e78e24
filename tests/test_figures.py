import numpy as np
import plotly.graph_objects as go
import pytest
from helpers import run_of

from core.datasets.library import built_in
from core.evaluate.metrics import Judged
from core.explain.importance import Comparable, Importance
from core.explain.observed import Seen
from core.explain.odds_ratios import LogRatio
from core.explore.landscape import landscape
from core.explore.slices import Axis, slice_of
from core.explore.sweep import sweep
from core.figures import effects, evaluation, explanation
from core.figures.look import Ground, Look
from core.figures.player import ladder_stage, player
from core.stage.plotly_private import plotly_script

ALL_CANCER = built_in()["breast_cancer"].fixed.names[:-1]


@pytest.mark.parametrize("standardise", [True, False])
def test_a_slice_multiplies_out_to_the_models_own_log_odds(standardise):
    features = ["bill_depth_mm", "species", "bill_length_mm", "island"]
    pairs = [("species", "bill_depth_mm"), ("island", "bill_length_mm")]
    model = run_of("penguins", features=features, degree=3, interactions=pairs, standardise=standardise, epochs=3).model
    x, y = (Axis.of(feature) for feature in model.recipe.features[:2])
    cut = slice_of(model.recipe, x, y)
    z = np.einsum("g,gi,gj->ji", model.weights @ cut.fold, cut.across, cut.up)
    inputs = model.recipe.unknown(z.size)
    inputs[:2] = (grid.ravel() for grid in np.meshgrid(x.positions, y.input_for(y.feature)))
    np.testing.assert_allclose(z.ravel(), model.log_odds(inputs, z.size), rtol=1e-9)


def test_figures_are_valid_plotly():
    run = run_of("penguins", features=["bill_depth_mm", "species"], interactions=[("bill_depth_mm", "species")])
    judged, names = Judged(run.setup.test.rows.y, run.setup.test.rows.X @ run.weights), ("a", "b")
    look = Look(ground=Ground(landscape(run, 1, 2), 1, 2), detailed=True, log_epochs=True)
    stages = [player(run, run.settings.but(view=view), look) for view in ("map", "3d", "z")]
    stages += [ladder_stage(run, run.settings, sweep(run.setup, run.settings), look)]
    stages += [evaluation.threshold_stage(judged, names, 0.5)]
    panels = [panel for stage in stages for panel in stage.panels]
    panels += [evaluation.calibration_panel(judged, names), evaluation.shares_panel(names, 0.1, 0.2, 0.3)]
    panels += effects.effect_panels(
        run.model, list(map(Seen.of(run.model, run.setup.problem, run.setup.training.index).effect, (0, 1)))
    )
    panels += [
        explanation.importance_panel(run.model, [Importance(0, "a", 0.2), Importance(1, "b", 0.1)], {1}, 0.2),
        explanation.forest_panel([Comparable("a", LogRatio(1, 0.5, 1.5, "Wald"), "")]),
        explanation.waterfall_panel(run.model, 0, {"a": 1, "b": -2}),
    ]
    for panel in panels:
        spec = panel.spec()
        assert len(go.Figure(spec["data"], spec["layout"]).data) == len(panel.data)
        kinds = {trace["type"] for trace in spec["data"]}
        assert all(f'moduleType:"trace",name:"{kind}"' in plotly_script("scene" in panel.layout) for kind in kinds)


def test_plotly_is_cut_down_to_what_we_draw():
    flat, solid = plotly_script(False), plotly_script(True)
    assert len(flat) < 1_400_000 < len(solid) < 2_000_000  # the whole has 4,800,000
    assert "Licensed under the MIT license" in flat


@pytest.mark.parametrize(
    ("dataset", "changes"),
    [
        *((dataset, {"epochs": 2000}) for dataset in built_in()),
        ("breast_cancer", {"epochs": 2000, "features": ALL_CANCER}),
        ("breast_cancer", {"epochs": 2000, "features": ALL_CANCER, "view": "z"}),
        ("breast_cancer", {"epochs": 2000, "features": ALL_CANCER[:4], "degree": 6}),
        ("election", {"epochs": 2000, "learning_rate": 300, "batch_size": 400}),
        ("moons", {"epochs": 100_000, "degree": 6, "size": 400}),
        ("moons", {"epochs": 2000, "degree": 6, "size": 2000, "noise": 1, "learning_rate": 20}),
    ],
)
def test_a_change_sends_under_150_kb(dataset, changes):
    run = run_of(dataset, **changes)
    page_around_it = 15_000
    assert len(player(run, run.settings).packed()) < 150_000 - page_around_it


def test_the_player_gets_every_epoch_of_an_ordinary_run():
    run = run_of("breast_cancer", epochs=2000)
    assert player(run, run.settings).sliders[0].values.tolist() == list(range(2001))
