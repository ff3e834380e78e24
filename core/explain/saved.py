"""What can be said about a saved model, which holds none of the rows that it learned from."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..errors import InputError
from ..evaluate.second_file import with_classes
from ..fitting.objective import sigmoid
from ..models.model import Model
from ..models.scoring import Scored
from ..models.strength import penalty_words
from ..models.training_summary import WIDEST_SHARE, FeatureSummary
from ..prepare.features import Feature, Input, Quantity
from ..prepare.recipe import Factor
from ..streams import scattered
from ..tables.table import Table
from ..text_table import TextTable
from ..types import Floats, Ints, Progress, silent
from ..words import count, listing, span
from .crude import Crude
from .effects import effect_curve, partner_of
from .importance import Importance
from .observed import MOST_LAYERS, Effect, Layer, Rates, Seen
from .odds_ratios import Steps
from .overlap import Overlap
from .paper import PaperTable, paper_table

FEWEST_ROWS, MOST_ROWS, MOST_CELLS = 30, 100_000, 10_000_000
BELL = ndtri((np.arange(20) + 0.5) / 20)
NEAR_A_QUARTILE = 0.05  # as a share of the rows
TYPICAL = "every other number at its training median, and every other category at its average effect"
NO_RATES = Rates(np.empty(0), np.empty(0, int), np.empty(0), np.empty(0))
WITHOUT_ROWS = "A saved model does not hold the rows that it learned from, so it has no"
NO_CRUDE = f"{WITHOUT_ROWS} counts, crude ratios or tests of whole features."
NO_INFLUENCE = f"{WITHOUT_ROWS} list of the most influential ones."
NO_AVERAGES = (
    f"{WITHOUT_ROWS} average effects or observed rates of its own. "
    f"A file of at least {FEWEST_ROWS} rows, with values for every feature, can stand in for them."
)


def about_saved(model: Model) -> str:
    penalty = f", with {penalty_words(model.penalty, model.strength)}" if model.strength else ""
    return f"Saved model: {model.title}, made from {count(model.row_count, model.unit)}{penalty}."


def needs_table(model: Model, table: Table | None = None) -> TextTable:
    """The columns that the model reads, and which of this table's columns answer to them."""
    outcome = model.outcome
    rows = [[feature.name, *_in_training(feature)] for feature in model.recipe.features]
    rows.append([outcome.column, "target, needed only to judge the model", listing(outcome.labels)])
    if table is not None:
        table = table.answering_to(model.former_names)
        rows = [[*row, _column_for(row[0], table)] for row in rows]
    header = ["Column", "Type", "In training", *["In this file"] * (table is not None)]
    return TextTable(header, rows, "The columns that the saved model reads")


def _in_training(feature: Feature) -> tuple[str, str]:
    if not isinstance(feature, Quantity):
        return "category", listing(feature.own_labels)
    kind = "date" if feature.is_date else "yes or no" if feature.is_yes_no else "number"
    return kind, f"{span(feature.text(feature.low), feature.text(feature.high))} {feature.unit}".strip()


def _column_for(name: str, table: Table) -> str:
    try:
        column = table.find(name)
    except InputError:
        return "more than one column"
    return "absent" if column is None else "found" if column.name == name else f"found as {column.name}"


@dataclass(frozen=True, eq=False)
class StandIn:
    """The rows of a scored file, to average over in place of the model's own."""

    seen: Seen
    title: str  # as it stands in a sentence

    @property
    def rows(self) -> tuple[Sequence[Input], Floats]:
        """Their inputs and their terms."""
        return self.seen.inputs, self.seen.model.recipe.matrix(self.seen.inputs, len(self.seen.index))

    @property
    def has_classes(self) -> bool:
        return not np.isnan(self.seen.y).all()


def stand_in(model: Model, scored: Scored, name: str) -> StandIn | None:
    """None if the file says too little to average over."""
    index: Ints = np.flatnonzero(np.isfinite(scored.z))
    table, y, unit = scored.table, np.full(len(scored.table), np.nan), "row"
    with suppress(InputError):  # it has no classes
        cases, z = with_classes(scored)
        if (counted := cases.written_out(np.isfinite(z))).size:
            table, index, y, unit = cases.table, counted, cases.y, cases.unit
    if len(index) < FEWEST_ROWS:
        return None
    sample = index[scattered(len(index), min(MOST_ROWS, MOST_CELLS // len(model.weights)))]
    seen = Seen.of_rows(model, table, sample, y[sample])
    if not all(map(_has_a_value, model.recipe.features, seen.inputs, strict=True)):
        return None
    which = "the" if len(sample) == len(index) else "a sample of"
    return StandIn(seen, f"{which} {count(len(sample), unit)} of {name}")


def _has_a_value(feature: Feature, values: Input) -> bool:
    return bool((~np.isnan(values) if isinstance(feature, Quantity) else values >= 0).any())


def typical_importances(model: Model, progress: Progress = silent) -> list[Importance]:
    """As `importances`, for a typical case, over what the model remembers of each feature's training values."""
    recipe, typical, found = model.recipe, model.recipe.unknown(), []
    z = model.log_odds(typical, 1)
    for place, (feature, summary) in enumerate(zip(recipe.features, model.training_summary.features, strict=True)):
        x, shares = _remembered_values(feature, summary)
        moves = np.zeros(len(x))
        for term, weight in zip(recipe.terms, model.weights[1:], strict=True):
            if term.uses(place):
                k = dict(term.factors)[place]
                change = feature.factor(x, k) - feature.factor(typical[place], k)
                moves += weight * change * recipe.rest_of(term, place, typical)
        moves = moves.clip(-WIDEST_SHARE, WIDEST_SHARE)
        shift = shares @ np.abs(sigmoid(z + moves) - sigmoid(z + shares @ moves))
        found.append(Importance(place, feature.name, float(shift), _remembered_middle(feature, summary)))
        progress((place + 1) / len(typical))
    return sorted(found, key=lambda one: -one.shift)


def _remembered_values(feature: Feature, summary: FeatureSummary) -> tuple[Input, Floats]:
    """A value for each level or bin, and its share. With no bins, a bell curve inside the range stands in."""
    if feature.steps and len(summary.bins) == len(feature.steps):
        return np.arange(len(feature.steps)), np.array(summary.bins)
    assert isinstance(feature, Quantity)
    if feature.is_yes_no:
        return np.arange(2), np.full(2, 0.5)
    if not summary.edges:
        spread = feature.scale if feature.centre else (feature.high - feature.low) / 5
        return (feature.median + spread * BELL).clip(feature.low, feature.high), np.full(len(BELL), 1 / len(BELL))
    ends = np.clip([feature.low, *summary.edges, feature.high], feature.low, feature.high)
    return (ends[:-1] + ends[1:]) / 2, np.array(summary.bins)


def _remembered_middle(feature: Feature, summary: FeatureSummary) -> tuple[float, float] | None:
    """The edges of bins that lie near the quartiles, or else the range."""
    if not isinstance(feature, Quantity) or feature.groups:
        return None
    gaps = np.abs(np.cumsum(summary.bins)[:-1, None] - [0.25, 0.75])
    if summary.edges and gaps.min(axis=0).max() < NEAR_A_QUARTILE:
        low, high = (summary.edges[at] for at in gaps.argmin(axis=0))
        return (low, high) if feature.low <= low else (feature.low, high)
    return feature.low, feature.high


def importance_basis(rows: StandIn | None) -> str:
    if rows:
        return f"This is measured on {rows.title}, since a saved model does not hold its own."
    return (
        "A saved model holds no rows, so this is rough: it varies one feature over its remembered training values, "
        f"with {TYPICAL}."
    )


def typical_effect(model: Model, place: int) -> Effect:
    """For a typical case. A feature that is multiplied by another has a curve for each of some values of that."""
    features, partner = model.recipe.features, partner_of(model, place)
    if partner is None:
        return Effect(features[place], [Layer("", effect_curve(model, place, model.recipe.unknown()), NO_RATES)])
    other, layers = features[partner], []
    if isinstance(other, Quantity) and not other.groups:
        values = {other.text(value): value for value in (other.low, other.median, other.high)}
    else:
        values = {name: other.in_group(group) for group, name in enumerate(other.groups)}
    for name, value in list(values.items())[:MOST_LAYERS]:
        case = model.recipe.unknown()
        case[partner] = np.array([value])
        layers.append(Layer(f"{other.name} = {name}", effect_curve(model, place, case), NO_RATES))
    return Effect(features[place], layers)


def curves_basis(model: Model, rows: StandIn | None) -> str:
    band = " Its band is Wald's 95% interval." * (model.covariance is not None)
    if rows is None:
        return f"A curve is the probability of a typical case, with {TYPICAL}.{band}"
    marks = " The marks are the rates observed in that file, and the rings the model's average for the same rows."
    curve = f"A curve is the average probability of {rows.title} if that feature alone changed."
    return f"{curve}{band}{marks * rows.has_classes}"


class AdjustedTable(PaperTable):
    """The paper's table without the columns that are made from rows."""

    @property
    def header(self) -> list[str]:
        return ["Feature", "Adjusted OR" + " (95% CI)" * (not self.model.why_no_tests)]

    def cells(self, digits: int = 0) -> list[list[str]]:
        whole = PaperTable(self.model, self.lines)
        return [[row[0], row[whole.header.index(self.header[1])]] for row in whole.cells(digits)]

    @property
    def notes(self) -> list[str]:
        meaning = (
            f"An event is {self.model.outcome.names[1]}. OR is the odds ratio, among {self.model.unit}s that are "
            "alike in the other features."
        )
        return [meaning, *super().notes[1:], NO_CRUDE]

    @property
    def frame(self) -> pd.DataFrame:
        return super().frame.filter(regex="^(feature|level|adjusted_.*|warning)$")


def adjusted_table(model: Model, overlaps: Mapping[Factor, Overlap], steps: Steps) -> AdjustedTable:
    empty = (np.zeros(max(len(feature.groups), 1) + 1, int) for feature in model.recipe.features)
    return AdjustedTable(
        model, paper_table(model, [Crude(none, none, {}) for none in empty], None, overlaps, steps).lines
    )
