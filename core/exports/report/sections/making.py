"""The data, the settings, and how the model was trained."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ....evaluate.traits import in_brief
from ....explore.diagnosis import diagnose
from ....figures.landscape import CLICK_TO_START
from ....figures.look import PLAIN
from ....figures.player import player
from ....figures.saved import saved_surface
from ....figures.surface import surface_panel, view_of
from ....fitting.objective import Rows
from ....models.notes import Caution
from ....models.run import Run, Setup
from ....models.strength import penalty_words
from ....prepare.design import Design
from ....prepare.features import Category, Feature
from ....prepare.problem import Problem
from ....settings import DEFAULTS, RULES, Settings
from ....stage.spec import Stage
from ....text_table import TextTable
from ....words import count, figure, listing, percent
from ..document import Block, Bullets, Chart, Words
from ..findings import Findings
from ..privacy import trimmed, vetted

MOST_NOTES, MOST_UNUSED = 60, 60
SURFACE_HEIGHT = 330
HEIGHTS = {"loss": 200, "accuracy": 200, "landscape": SURFACE_HEIGHT}  # of the player's panels that are shown
FINAL_FIGURES = {
    "loss": ("Loss", ".3f"),
    "threshold_accuracy": ("Accuracy by threshold", ".1%"),
    "sampled_accuracy": ("Accuracy by sampling", ".1%"),
}


def data(found: Findings) -> Iterator[Block]:
    model = found.model
    if found.has_rows:
        problem = found.made.setup.problem if isinstance(found.made, Run) else found.problem
        table = problem.cases.source
        size = f"{count(len(table), 'row')} and {count(len(table.columns), 'column')}"
        yield Words(f"{found.source}: {size}." if found.source else f"The table has {size}.")
        yield _rows_used(found, problem)
    yield Bullets([trimmed(found, note) for note in model.notes if not isinstance(note, Caution)])
    if model.recipe.features:
        yield _features(found)
    if found.has_rows:
        yield from _left_out(found)
    if found.credit:
        yield Words(f"Data: {found.credit}", "small")


def _rows_used(found: Findings, problem: Problem) -> TextTable:
    groups = {"Usable": problem.usable, "To learn from": found.problem.rows}
    if isinstance(found.made, Run) and found.made.setup.test:
        groups["Kept for testing"] = found.made.setup.test.index
    elif problem.apart.size:
        groups["Set apart to judge by"] = problem.apart
    else:
        groups = {"Usable, and all learned from": problem.rows}
    rows = []
    for name, index in groups.items():
        events = int(problem.y[index].sum())
        rows.append(
            [name, f"{len(index):,}", f"{events:,} ({percent(events / len(index))})", f"{len(index) - events:,}"]
        )
    units, (negative, positive) = f"{problem.cases.unit}s", problem.outcome.names
    return TextTable([units.title(), "All", positive, negative], rows, f"The {units} that were used")


def _features(found: Findings) -> TextTable:
    rows = [[feature.name, _kind(feature)] for feature in found.model.recipe.features]
    if not found.has_rows:
        return TextTable(["Feature", "Read as"], rows, "The features")
    table = found.problem.cases.source
    rows = [[*row, f"{table[row[0]].missing_count:,}"] for row in rows]
    return TextTable(["Feature", "Read as", "Rows missing it"], rows, "The features")


def _kind(feature: Feature) -> str:
    if isinstance(feature, Category):
        return f"a category of {count(len(feature.levels), 'level')}, against {feature.levels[0]}"
    if feature.is_yes_no:
        return "yes or no"
    return "a date" if feature.is_date else f"a number, in {feature.unit}" if feature.unit else "a number"


def _left_out(found: Findings) -> Iterator[Block]:
    table, outcome = found.problem.cases.source, found.model.outcome
    used = {outcome.column, outcome.counting.column, *(feature.name for feature in found.model.recipe.features)}
    if unused := [name for name in table.names if name not in used]:
        yield Words(f"Columns that are not in the model: {listing(unused, MOST_UNUSED)}.")
    skipped = Counter(vetted(found, reason) for reason in table.left_out.reasons if reason)
    if table.ragged.size:
        skipped["a row with the wrong number of cells"] = table.ragged.size
    if skipped:
        yield Words(f"Not read as cases: {listing(f'{what} ({rows:,})' for what, rows in skipped.items())}.")
    if table.notes and found.with_rows:
        yield Words("How the file was read:")
        unshown = len(table.notes) - MOST_NOTES
        yield Bullets([*table.notes[:MOST_NOTES], *[f"And {unshown:,} more notes."] * (unshown > 0)])
    elif table.notes:
        notes = count(len(table.notes), "note")
        yield Words(f"Reading the file gave {notes}. Such notes can quote its cells, so they are left out.", "small")


def settings(found: Findings) -> Iterator[Block]:
    model, chosen = found.model, found.settings
    rows = [["Model", model.title], ["Target", model.outcome.column], ["Positive class", model.outcome.names[1]]]
    if found.has_rows:
        names = [column.name for column in found.problem.columns]
        rows.append(["Features", in_brief(chosen.but(features=names, penalty=None), max(len(names), 1))])
    penalty = penalty_words(model.penalty, model.strength) if model.strength else "none"
    rows.append(["Penalty", penalty + ", chosen by cross-validation" * (found.has_rows and chosen.is_tuned)])
    shown = found.made.settings if isinstance(found.made, Run) else chosen
    rows += _setting_rows(shown, _in_force(found))
    rows += _setting_rows(DEFAULTS.but(threshold=model.threshold, seed=model.seed), ["threshold", "seed"])
    yield TextTable(["Setting", "Value"], rows, "The settings that made this model")


def _in_force(found: Findings) -> list[str]:
    chosen = found.settings
    names = [name for name in ("size", "noise") if getattr(chosen, name) != getattr(DEFAULTS, name)]
    if found.is_run:
        return [*names, "standardise", *["test_share"] * (not chosen.learn_from), *_of_descent(chosen)]
    return names + ["standardise"] * (found.has_rows and chosen.is_penalised)


def _of_descent(chosen: Settings) -> list[str]:
    unusual = [name for name in ("summed", "start") if getattr(chosen, name)]
    momentum = ["momentum"] * (chosen.optimiser == "momentum")
    return ["optimiser", "learning_rate", "epochs", "batch_size", *momentum, *unusual]


def _setting_rows(chosen: Settings, names: list[str]) -> list[list[str]]:
    def text(name: str) -> str:
        value, choices = getattr(chosen, name), RULES[name].choices
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, tuple):
            return ", ".join(map(figure, value))
        return choices[value] if choices else "all rows" if (name, value) == ("batch_size", 0) else f"{value:.12g}"

    return [[RULES[name].label, text(name)] for name in names]


def training(found: Findings) -> Iterator[Block]:
    run = found.run
    if not found.is_run:
        yield Words(
            f"{found.model.title} is solved exactly, so it has no epochs. These curves are those of My run, which "
            "trains the same terms by gradient descent. No other part of this report comes from it."
        )
        yield TextTable(["Setting", "Value"], _setting_rows(run.settings, _of_descent(run.settings)), "My run")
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
        yield Words(vetted(found, fault.sentence), "warning")


def _final(run: Run, curve: str, form: str) -> str:
    last = float(run.curves[curve][-1])
    return format(last, form) if abs(last) < 1e4 else figure(last)


def surface(found: Findings) -> Iterator[Block]:
    if not found.has_rows:
        strongest = [found.model.recipe.features[one.place] for one in found.ranked[:2]]
        yield Chart(Stage("surface", [saved_surface(found.model, strongest)], grid="single"))
        return
    chosen, look = found.settings, found.look if found.is_run else PLAIN
    # Along z there would be nothing to see without the rows, and 3D does not print.
    if not (found.with_rows and view_of(chosen, found.model.recipe) == "z"):
        chosen = chosen.but(view="map")
    look = replace(look, without_rows=not found.with_rows)
    panel = surface_panel(_setup(found), found.model.weights[None], chosen, look)
    key = [(pin.colour, pin.name) for pin in look.pins]
    yield Chart(Stage("surface", [replace(panel, height=max(panel.height, SURFACE_HEIGHT))], grid="single", key=key))


def _setup(found: Findings) -> Setup:
    """A best fit's rows, in the form that a run has them."""
    if isinstance(found.made, Run):
        return found.made.setup
    problem = found.problem
    design = Design(found.model.recipe, Rows(found.X, problem.y[problem.rows]), problem.rows)
    return Setup(problem, design, design.applied_to(problem, problem.apart) if problem.apart.size else None)
