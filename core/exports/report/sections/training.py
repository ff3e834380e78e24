"""How a run went, and the surface that the model ended with."""

from collections.abc import Iterator
from dataclasses import replace

from ....explore.diagnosis import diagnose
from ....figures.landscape import CLICK_TO_START
from ....figures.look import PLAIN
from ....figures.player import player
from ....figures.saved import saved_surface
from ....figures.surface import surface_panel, view_of
from ....fitting.objective import Rows
from ....models.run import Run, Setup
from ....notes import worded
from ....prepare.design import Design
from ....stage.spec import Stage
from ....text_table import TextTable
from ....words import figure
from ..document import Block, Chart, Words
from ..findings import Findings
from ..privacy import as_drawn, with_round_ranges
from .settings import of_descent, setting_rows

SURFACE_HEIGHT = 330
HEIGHTS = {"loss": 200, "accuracy": 200, "landscape": SURFACE_HEIGHT}  # of the player's panels that are shown
FINAL_FIGURES = {
    "loss": ("Loss", ".3f"),
    "threshold_accuracy": ("Accuracy by threshold", ".1%"),
    "sampled_accuracy": ("Accuracy by sampling", ".1%"),
}


def training(found: Findings) -> Iterator[Block]:
    run = found.run
    if not found.is_run:
        yield Words(
            f"{found.model.title} is solved exactly, so it has no epochs. These curves are those of My run, which "
            "trains the same terms by gradient descent. No other part of this report comes from it."
        )
        yield TextTable(["Setting", "Value"], setting_rows(run.settings, of_descent(run.settings)), "My run")
    played = player(run, run.settings, found.look)
    panels = [
        replace(panel, height=HEIGHTS[panel.name], caption=[said for said in panel.caption if said != CLICK_TO_START])
        for panel in played.panels
        if panel.name in HEIGHTS
    ]
    yield Chart(replace(played, panels=panels, footer=(), grid="single"))
    sides = {"Training": "", **({"Test": "test_"} if run.setup.test else {})}
    rows = [
        [name, *(_final(run, side + key, form) for side in sides.values())]
        for key, (name, form) in FINAL_FIGURES.items()
    ]
    header = ["Figure", *(f"{side} {run.model.unit}s" for side in sides)]
    note = "The training loss includes the penalty." * run.settings.is_penalised
    yield TextTable(header, rows, f"After epoch {run.path.epochs[-1]:,}", note=note)
    if fault := diagnose(run):
        yield Words(worded(fault.sentence, found.in_full), "warning")


def _final(run: Run, curve: str, form: str) -> str:
    last = float(run.curves[curve][-1])
    return format(last, form) if abs(last) < 1e4 else figure(last)


def surface(found: Findings) -> Iterator[Block]:
    if not found.has_rows:
        model = as_drawn(found, found.model)
        strongest = [model.recipe.features[one.place] for one in found.ranked[:2]]
        yield Chart(Stage("surface", [saved_surface(model, strongest)], grid="single"))
        return
    chosen, look = found.settings, found.look if found.is_run else PLAIN
    # Along z there would be nothing to see without the rows, and 3D does not print.
    if not (found.with_rows and view_of(chosen, found.model.recipe) == "z"):
        chosen = chosen.but(view="map")
    look = replace(look, without_rows=not found.with_rows)
    setup = _setup(found)
    if not found.in_full:
        setup = replace(setup, training=replace(setup.training, recipe=with_round_ranges(setup.training.recipe)))
    panel = surface_panel(setup, found.model.weights[None], chosen, look)
    key = [(pin.colour, pin.name) for pin in look.pins]
    yield Chart(Stage("surface", [replace(panel, height=max(panel.height, SURFACE_HEIGHT))], grid="single", key=key))


def _setup(found: Findings) -> Setup:
    """A best fit's rows, in the form that a run has them."""
    if isinstance(found.made, Run):
        return found.made.setup
    problem = found.problem
    design = Design(found.model.recipe, Rows(found.X, problem.y[problem.rows]), problem.rows)
    return Setup(problem, design, design.applied_to(problem, problem.apart) if problem.apart.size else None)
