"""What is to be predicted from what: a table and settings, resolved into columns and usable rows."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..settings import Settings
from ..streams import Stream
from ..tables.columns.column import Column
from ..tables.table import Table
from ..types import Floats, Ints
from ..words import count, listing, quoted
from .cases import Cases, cases_of
from .outcome import Outcome
from .suggest import suggest_features


@dataclass(frozen=True, eq=False)
class Problem:
    cases: Cases
    columns: tuple[Column, ...]
    categorical: frozenset[str]
    references: dict[str, str]
    interactions: tuple[tuple[int, int], ...]  # places in columns
    degree: int
    rows: Ints  # those that can be trained on, each once for every case that it holds
    incomplete: int  # rows left out for a missing feature
    notes: tuple[str, ...]

    @property
    def table(self) -> Table:
        return self.cases.table

    @property
    def outcome(self) -> Outcome:
        return self.cases.outcome

    @property
    def y(self) -> Floats:
        return self.cases.y


def pose(table: Table, settings: Settings) -> Problem:
    if not isinstance(table, Table):
        raise InputError("Pass the data through read_table first.")
    cases = cases_of(table, settings)
    table, outcome, y, notes = cases.table, cases.outcome, cases.y, cases.notes
    chosen = settings.features
    if chosen is None:
        advice = suggest_features(cases, settings.fill_missing)
        chosen = (*advice.features, *settings.categorical)
        notes += [f"Left out {quoted(n)}, which {why}." for n, why in advice.reasons.items() if n not in chosen]
        notes += [giveaway_note(name) for name in advice.giveaways if name in chosen]
    paired = [name for pair in settings.interactions for name in pair]
    columns = tuple(dict.fromkeys(table[name] for name in (*chosen, *paired)))
    categorical = frozenset(table[name].name for name in settings.categorical)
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

    usable = ~np.isnan(y)
    known = cases.among(usable)
    if known < len(table) and cases.weights is None:
        notes.append(f"{count(len(table) - known, 'row')} with no class can be scored, but not trained on.")
    gaps = {c: gap for c in columns if c.missing_count and (gap := cases.among(c.missing & usable))}
    blamed = listing(f"{quoted(column.name)} in {gaps[column]:,}" for column in sorted(gaps, key=lambda c: -gaps[c]))
    if gaps and settings.fill_missing:
        notes.append(f"Filled the gaps ({blamed}) with the training median, or a category's average effect.")
    elif gaps:
        usable &= ~np.logical_or.reduce([column.missing for column in gaps])
        notes.append(f"Left out {count(known - cases.among(usable), f'incomplete {cases.unit}')}. Missing: {blamed}.")
    rows = cases.written_out(usable)
    positives = np.count_nonzero(y[rows])
    if not 0 < positives < len(rows):
        absent = quoted(outcome.names[not positives])
        advice_text = f"Missing: {blamed}. Fill the gaps, or leave those features out." if gaps else "Check the target."
        raise InputError(f"No usable row is {absent}, and training needs both classes. {advice_text}")

    places = (sorted(columns.index(table[name]) for name in pair) for pair in settings.interactions)
    return Problem(
        cases=cases,
        columns=columns,
        categorical=categorical,
        references={table[name].name: level for name, level in settings.references},
        interactions=tuple(dict.fromkeys((first, second) for first, second in places if first != second)),
        degree=settings.degree,
        rows=rows,
        incomplete=known - len(rows),
        notes=tuple(notes),
    )


def giveaway_note(name: str) -> str:
    return f"{quoted(name)} alone gets every row right. If it is known only afterwards, it gives the answer away."


def split(problem: Problem, test_share: float, seed: int) -> tuple[Ints, Ints]:
    """Training and test rows, with the classes in proportion and, where it can be, each class on both sides."""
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
    random = Stream.SPLIT.of(seed)
    return [random.permutation(np.flatnonzero(problem.y[problem.rows] == label)) for label in (0, 1)]
