"""The data, and what was left out or cleaned."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ....models.notes import Caution
from ....models.run import Run
from ....notes import SMALLEST_GROUP, all_worded
from ....prepare.features import Category, Feature
from ....prepare.problem import Problem
from ....text_table import TextTable
from ....words import count, listing, percent
from ..document import Block, Bullets, Words
from ..findings import Findings
from ..privacy import vetted

MOST_NOTES, MOST_UNUSED = 60, 60


def data(found: Findings) -> Iterator[Block]:
    model = found.model
    if found.has_rows:
        problem = found.made.setup.problem if isinstance(found.made, Run) else found.problem
        table = problem.cases.source
        size = f"{count(len(table), 'row')} and {count(len(table.columns), 'column')}"
        yield Words(f"{found.source}: {size}." if found.source else f"The table has {size}.")
        yield _rows_used(found, problem)
    yield from _notes(found, [note for note in model.notes if not isinstance(note, Caution)], "the model")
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
    rows, has_a_small_group = [], not found.in_full and min(map(len, groups.values())) < SMALLEST_GROUP
    for name, index in groups.items():
        events = int(problem.y[index].sum())
        classes = [f"{events:,} ({percent(events / len(index))})", f"{len(index) - events:,}"]
        rows.append([name, f"{len(index):,}", *(["withheld"] * 2 if has_a_small_group else classes)])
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
    if all_worded(table.notes, found.in_full):
        yield Words("How the file was read:")
    yield from _notes(found, table.notes, "reading the file")


def _notes(found: Findings, notes: Sequence[str], subject: str) -> Iterator[Block]:
    shown = all_worded(notes, found.in_full)
    beyond = len(shown) - MOST_NOTES
    yield Bullets([*shown[:MOST_NOTES], *[f"And {beyond:,} more notes."] * (beyond > 0)])
    if withheld := len(notes) - len(shown):
        yield Words(f"Left out here: {count(withheld, 'note')} on {subject}, which may quote the data.", "small")
