"""What is to be predicted from what: a table and settings, resolved into columns and usable rows."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..notes import around, harmless
from ..settings import Settings, Triple
from ..streams import Stream
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.yes_no import spelled_as
from ..types import Floats, Ints, Mask
from ..words import count, listing, quoted
from .cases import Cases, cases_of
from .conditions import have_values, in_words, meeting
from .features import Feature, Input, Quantity
from .outcome import Outcome, usual_positive
from .shapes import STRAIGHT, Shape
from .shaping import Groups, check_shape, groups_in, shape_for
from .suggest import suggest_features


@dataclass(frozen=True, eq=False)
class Problem:
    cases: Cases
    columns: tuple[Column, ...]
    categorical: frozenset[str]
    references: dict[str, str]
    interactions: tuple[tuple[int, int], ...]  # places in columns
    degree: int
    shapes: dict[str, Shape]  # of the numbers that are not straight, before they have learned their knots
    merges: dict[str, Groups]
    rows: Ints  # those that can be trained on, each once for every case that it holds
    apart: Ints  # likewise those that a split by a column keeps for judging
    shuffled_last: int  # the class, 0 or 1
    incomplete: int  # rows left out for a missing feature
    notes: tuple[str, ...]
    learn_from: tuple[Triple, ...] = ()

    @property
    def table(self) -> Table:
        return self.cases.table

    @property
    def outcome(self) -> Outcome:
        return self.cases.outcome

    @property
    def y(self) -> Floats:
        return self.cases.y

    @property
    def usable(self) -> Ints:
        """On either side of a split by a column."""
        return np.concatenate([self.rows, self.apart]) if self.apart.size else self.rows

    @property
    def offered(self) -> Ints:
        """Like `rows`, before any were held out at random or left out for a missing feature."""
        known = ~np.isnan(self.y)
        return self.cases.written_out(known & meeting(self.table, self.learn_from) if self.learn_from else known)

    def values_of(self, feature: Feature, rows: Ints) -> Input:
        """Its own numbers need none of a second file's checks, which on a wide table take longer than a fit."""
        column = self.table[feature.name]
        return (column.values if isinstance(feature, Quantity) else feature.read(column))[rows]

    def on(self, rows: Ints) -> Problem:
        """The same, to be learned from these rows alone."""
        return replace(self, rows=rows)


def pose(table: Table, settings: Settings) -> Problem:
    if not isinstance(table, Table):
        raise InputError("Pass the data through read_table first.")
    cases = cases_of(table, settings)
    table, notes = cases.table, cases.notes
    categorical = frozenset(table[name].name for name in settings.categorical)
    columns, on_features = _columns(cases, settings, categorical)
    usable, on_gaps = _usable(cases, columns, settings.fill_missing)
    references = {table[name].name: level for name, level in settings.references}
    numbers = [column for column in columns if column.is_quantity and column.name not in categorical]
    asked = {table[name]: text for name, text in settings.shapes}
    shapes = {c.name: shape_for(c, asked[c], references.get(c.name)) for c in numbers if c in asked}
    learning, apart, on_split = _sides(cases, usable, settings, shapes)
    for name, shape in shapes.items():
        check_shape(table[name], shape, cases.written_out(learning))
    places = (sorted(columns.index(table[name]) for name in pair) for pair in settings.interactions)
    return Problem(
        cases=cases,
        columns=columns,
        categorical=categorical,
        references=references,
        interactions=tuple(dict.fromkeys((first, second) for first, second in places if first != second)),
        degree=settings.degree,
        shapes={name: shape for name, shape in shapes.items() if shape != STRAIGHT},
        merges=groups_in(table, settings.merges),
        rows=cases.written_out(learning),
        apart=cases.written_out(apart),
        shuffled_last=_shuffled_last(cases, settings.shuffled_last),
        incomplete=cases.among(~np.isnan(cases.y) & ~usable),
        notes=(*notes, *map(harmless, on_features), *on_gaps, *on_split),
        learn_from=settings.learn_from,
    )


def _columns(cases: Cases, settings: Settings, categorical: frozenset[str]) -> tuple[tuple[Column, ...], list[str]]:
    """The features, and notes on how they were chosen."""
    table, outcome, chosen, notes = cases.table, cases.outcome, settings.features, []
    if chosen is None:
        advice = suggest_features(cases, settings.fill_missing)
        chosen = (*advice.features, *settings.categorical, *dict(settings.shapes))
        notes += [f"Left out {quoted(n)}, which {why}." for n, why in advice.reasons.items() if n not in chosen]
        notes += [giveaway_note(name) for name in advice.giveaways if name in chosen]
    paired = [name for pair in settings.interactions for name in pair]
    columns = tuple(dict.fromkeys(table[name] for name in (*chosen, *paired)))
    for column in columns:
        if column.name == outcome.column:
            raise InputError(f"{quoted(column.name)} is the target, so it cannot be a feature too.")
        if column.name == outcome.counting.column:
            raise InputError(f"{quoted(column.name)} counts the cases, so it cannot be a feature too.")
        if column.question and column.name not in categorical:
            raise column.question.again()
        cases.check_for_codes(column)
        if column.kind != "text" and column.missing_count == len(table):
            raise InputError(f"The feature {quoted(column.name)} has no values. Leave it out.")
    return columns, notes


def _usable(cases: Cases, columns: tuple[Column, ...], fill_missing: bool) -> tuple[Mask, list[str]]:
    """The rows that have a class and enough features, and notes on the others."""
    usable = ~np.isnan(cases.y)
    notes: list[str] = []
    known = cases.among(usable)
    if cases.weights is None and (classless := len(cases.table) - known - cases.unkept):
        rows = f"{count(classless, 'row')} with no class"
        notes.append(harmless(f"Left out {rows}.", "Such rows can be scored, but not trained on."))
    gaps = {c: gap for c in columns if c.missing_count and (gap := cases.among(c.missing & usable))}
    blamed = listing(f"{quoted(column.name)} in {gaps[column]:,}" for column in sorted(gaps, key=lambda c: -gaps[c]))
    if gaps and fill_missing:
        notes.append(harmless(f"Filled the gaps ({blamed}) with the training median, or a category's average effect."))
    elif gaps:
        usable &= ~np.logical_or.reduce([column.missing for column in gaps])
        incomplete = count(known - cases.among(usable), f"incomplete {cases.unit}")
        notes.append(harmless(f"Left out {incomplete}. Missing: {blamed}."))
    if absent := cases.absent_class(usable):
        advice = f"Missing: {blamed}. Fill the gaps, or leave those features out." if gaps else "Check the target."
        raise InputError(f"No usable row is {quoted(absent)}, and training needs both classes. {advice}")
    return usable, notes


def _sides(cases: Cases, usable: Mask, settings: Settings, shapes: dict[str, Shape]) -> tuple[Mask, Mask, list[str]]:
    """The rows to learn from, those set apart to judge by, and a note on them."""
    conditions = settings.learn_from
    if not conditions:
        return usable, np.zeros(len(usable), bool), []
    met, known, where = meeting(cases.table, conditions), have_values(cases.table, conditions), in_words(conditions)
    learning, apart, notes = usable & met, usable & known & ~met, []
    for name, shape in shapes.items():
        if refused := cases.among(apart & ~(taken := shape.takes(cases.table[name].values))):
            apart &= taken
            notes.append(f"Not judged: {count(refused, cases.unit)} whose {quoted(name)} has no {shape.name}.")
    if not (learning.any() and apart.any()):
        side = "judge by" if learning.any() else "learn from"
        raise InputError(f"Splitting where {where} leaves no rows to {side}. Choose another value.")
    if absent := cases.absent_class(learning):
        raise InputError(f"No usable row where {where} is {quoted(absent)}, and training needs both classes.")
    neither = cases.among(usable & ~known)
    rows, rest = count(cases.among(learning), cases.unit), f"and is judged on the other {cases.among(apart):,}."
    rest += f" {neither:,} with no value there are on neither side." * bool(neither)
    note = around(cases.where(conditions), lambda where: f"The model learns from the {rows} where {where}, {rest}")
    return learning, apart, [note, *map(harmless, notes)]


def _shuffled_last(cases: Cases, wanted: str) -> int:
    """It goes by the labels and not by which is positive, so that swapping the classes keeps the split."""
    outcome = cases.outcome
    if outcome.cut is not None or outcome.counting.counts_events:
        return 1
    column, sides = cases.source[outcome.column], outcome.positive + outcome.negative
    candidates = (spelled_as(wanted, sides), usual_positive(column), *reversed(column.labels.names))
    return int(next(label for label in candidates if label in sides) in outcome.positive)


def giveaway_note(name: str) -> str:
    return f"{quoted(name)} alone splits the classes. If it is known only afterwards, it gives the answer away."


def split(problem: Problem, test_share: float, seed: int) -> tuple[Ints, Ints]:
    """Training and test rows, with the classes in proportion and, where it can be, each class on both sides."""
    if problem.apart.size:
        return problem.rows, problem.apart
    held = np.zeros(len(problem.rows), bool)
    for members in _shuffled_classes(problem, seed) if test_share else ():
        held[members[: min(max(round(test_share * len(members)), 1), len(members) - 1)]] = True
    return problem.rows[~held], problem.rows[held]


def folds(problem: Problem, how_many: int, seed: int) -> Ints:
    """The fold of each usable row, dealt out like cards so that the classes stay in proportion."""
    fold = np.zeros(len(problem.rows), int)
    fold[np.concatenate(_shuffled_classes(problem, seed))] = np.arange(len(problem.rows)) % how_many
    return fold


def _shuffled_classes(problem: Problem, seed: int) -> list[Ints]:
    """Places in the problem's rows."""
    random, last = Stream.SPLIT.of(seed), problem.shuffled_last
    return [random.permutation(np.flatnonzero(problem.y[problem.rows] == label)) for label in (1 - last, last)]
