"""Rows of a counted table that only add up other rows, such as margins and subtotals."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from ..errors import Answer, Question
from ..tables.columns.column import Column
from ..tables.columns.guided import exact_counts
from ..tables.table import Table
from ..tables.values.cells import as_text
from ..tables.values.total_words import EVERYONE, SUM, TOGETHER
from ..types import Floats, Ints, Mask
from ..words import quoted
from .counting import is_examined
from .keys import as_written, pattern_of

TOTAL_WORDS = re.compile(rf"(?i)\b({SUM}|{EVERYONE}|{TOGETHER})\b")
PLAIN_TOTAL = re.compile(rf"(?i)(.+ )?({SUM})\W*|({EVERYONE})( .+)?")  # unlike “Both”, or “Total hip”
MOST_KEYS, DEEPEST = 6, 4
NEARLY = 0.8  # of a sum
LEAST_SLACK, MOST_SLACK = 0.01, 0.1  # of a sum, for rounding
ROUNDED_TO = (1000, 100, 10, 5, 1)
RARE, OVERWHELMING = 1e-2, 1e-4  # the chance of such sums in a table without totals: to ask, and to drop rows unasked


def total_rows(table: Table, counted: list[Column], asking: bool = False) -> Mask:
    """Where a label does not bear the sums out, its rows stay, or if `asking` there is a question."""
    totals = np.zeros(len(table), bool)
    if not is_examined(table) or any(column.kind != "number" for column in counted):
        return totals
    counts = np.column_stack([exact_counts(column) for column in counted])
    labelled = [column for column in table.columns if column not in counted]
    steps = np.array([next((step for step in ROUNDED_TO if not (c % step > 0).any()), 1) for c in counts.T])
    doubts: list[tuple[Column, Ints]] = []
    tries = len(labelled) * 2 ** min(len(labelled) - 1, MOST_KEYS)  # each column, in each grouping
    for keys in _groupings(labelled):
        rows = np.flatnonzero(~totals)
        groups = _Groups.of(rows, pattern_of(keys, len(table))[rows], counts[rows], steps)
        for column in (c for c in labelled if c not in keys and (groups.chance < 1).any()):
            for code, chance, is_throughout in groups.labels_of_sums(column):
                is_marked = code < 0 and column.has_own_marks and bool(column.marks_found)
                if code >= 0 and TOTAL_WORDS.search(column.labels.names[code]):
                    totals[groups.sums_labelled(column, code, or_withheld=True)] |= (
                        is_throughout or chance * tries < RARE
                    )
                elif is_throughout and code < 0 and chance * tries < (RARE if is_marked else OVERWHELMING):
                    totals[groups.sums_labelled(column, code, or_withheld=is_marked)] = True
                elif code < 0 and not keys and column.missing_count == 1 and column.missing[-1] and chance < RARE:
                    totals[-1] = True  # where a total usually stands, so no other place was tried
                elif is_throughout and code >= 0 and chance * tries < RARE:
                    doubts.append((column, np.flatnonzero(column.labels.codes == code)))
    named = [column for column in labelled if column.kind != "number"]
    heads = _headings(np.flatnonzero(~totals), counts, list(map(as_written, named)))
    if heads.size and (chance := _chance(counts[heads], 0, steps, (~totals).sum() / len(heads)).prod()) < RARE:
        column = max(named, key=lambda column: len(np.unique(as_written(column).labels.codes[heads])))
        totals[heads] = chance < OVERWHELMING or (column.has_own_marks and column.missing[heads].all())
        doubts.append((column, heads))
    worded = {column: found for column in labelled if (found := _has_a_total_word(column)).any()}
    for column, is_worded in worded.items():
        totals |= is_worded & column.missing
    if asking:
        for column, doubted in doubts:
            if not (column.has_own_marks or (totals | column.missing)[doubted].all()):
                raise _question(column, doubted)
        _check_for_rough_totals(worded, counts, ~totals)
    return totals


def _chance(counts: Floats, off: Floats | int, steps: Ints, size: Floats | float) -> Floats:
    """Roughly, that a row among `size` comes this near to the sum of the rest. To outweigh many is the rarer."""
    near = np.minimum((2 * np.abs(off) + steps) / np.maximum(counts, steps), 1)
    return np.nanprod(near, axis=1) / np.maximum(size * (size - 2), 1)


def _has_a_total_word(column: Column) -> Mask:
    if column.is_quantity and not column.missing_count:
        return column.missing
    return np.asarray(pc.match_substring_regex(as_text(column.cells), TOTAL_WORDS.pattern).fill_null(False))


def _check_for_rough_totals(worded: dict[Column, Mask], counts: Floats, left: Mask) -> None:
    """A total is off where figures are withheld, or a group is not shown. But so a large group may be."""
    plain = left & ~np.any([*worded.values()], axis=0)
    sums = np.nansum(counts[plain], axis=0)
    for column, is_worded in worded.items():
        codes, rows = column.labels.codes, is_worded & left
        if column.has_own_marks or not rows.any() or len(np.unique(codes[plain])) < 2:
            continue
        own = np.nansum(counts[rows], axis=0)
        is_known = ~np.isnan(counts[rows]).all(axis=0)
        may_be_larger = all(PLAIN_TOTAL.fullmatch(column.labels.names[code]) for code in np.unique(codes[rows]))
        is_near = (own >= NEARLY * sums) & (may_be_larger | (NEARLY * own <= sums))
        if is_known.any() and is_near[is_known].all():
            raise _question(column, rows)


def without_totals(target: Column, table: Table, counts: str) -> Column:
    """A margin's label is no class."""
    if not counts or len(target.labels.names) <= 2:
        return target
    totals = total_rows(table, [table[counts]])
    return target.taken(np.flatnonzero(~totals)) if totals.any() else target


def _groupings(columns: list[Column]) -> Iterator[tuple[Column, ...]]:
    """The finest come first, so that a grand total is compared with rows that hold no subtotals."""
    repeating = (c for c in columns if c.kind != "text" and 1 < len(c.labels.names) <= len(c.cells) / 2)
    keys = sorted(repeating, key=lambda column: len(column.labels.names))[:MOST_KEYS]
    for size in range(len(keys), -1, -1):
        yield from combinations(keys, size)


@dataclass(frozen=True, eq=False)
class _Groups:
    """Some of a table's rows, grouped by some of its columns. Each array has an entry for each of these rows."""

    rows: Ints
    group: Ints
    is_checked: Mask  # it has company, and in some column no count of its group is withheld
    is_the_sum: Mask  # of the others in its group, in every such column, to within rounding
    chance: Floats  # of that, where it is so and several of them hold cases; elsewhere 1

    @classmethod
    def of(cls, rows: Ints, group: Ints, counts: Floats, steps: Ints) -> _Groups:
        def in_group(values: Floats | Ints | Mask) -> Floats:
            return np.bincount(group, values).astype(float)[group]

        sums, size = np.column_stack([in_group(column) for column in counts.T]), np.bincount(group)[group]
        is_checked = (size > 1) & ~np.isnan(sums).all(axis=1)
        slack = np.clip(np.outer(size, steps) / 2, LEAST_SLACK * counts, MOST_SLACK * counts)

        def is_one_of(totals: int) -> Mask:
            return np.logical_not((np.abs(sums - (totals + 1) * counts) > slack).any(axis=1))

        # A total may be given twice, as “All” and as “England”. Those two are then the group's only large rows.
        is_twice = is_one_of(2) & (in_group(is_one_of(2)) == 2) & (size > 3)
        is_the_sum = is_checked & (is_one_of(1) | is_twice)
        held = in_group(counts.any(axis=1))
        chance = _chance(counts, sums - (2 + is_twice[:, None]) * counts, steps, held)
        return cls(rows, group, is_checked, is_the_sum, np.where(is_the_sum & (held > 2), chance, 1))

    def labels_of_sums(self, column: Column) -> Iterator[tuple[int, float, bool]]:
        """Each label or gap that marks a sum wherever it occurs: its code, its chance, and if most groups have it."""
        codes = column.labels.codes[self.rows]
        gaps = codes < 0  # a real gap may stand beside the one that marks the total
        is_beside_its_total = gaps & np.isin(self.group, self.group[gaps & self.is_the_sum])
        belied = codes[self.is_checked & ~self.is_the_sum & ~is_beside_its_total]
        sums = np.bincount(codes[self.is_the_sum] + 1)
        groups = np.count_nonzero(np.bincount(self.group[self.is_checked]))
        for code in np.setdiff1d(codes[self.chance < 1], belied).tolist():
            fewest, own = 2 if column.is_quantity and code >= 0 else 1, codes == code
            chance = (self.chance * np.bincount(self.group, own)[self.group])[own].clip(max=1).prod()
            yield code, float(chance), bool(sums[code + 1] >= fewest and 2 * sums[code + 1] > groups)

    def sums_labelled(self, column: Column, code: int, or_withheld: bool) -> Ints:
        is_withheld = ~self.is_checked & (np.bincount(self.group)[self.group] > 1)
        return self.rows[(column.labels.codes[self.rows] == code) & (self.is_the_sum | (is_withheld & or_withheld))]


def _headings(rows: Ints, counts: Floats, labelled: list[Column]) -> Ints:
    """Totals that go by their groups' own names, as in a compact pivot table. They must part the whole table."""
    for depth in range(DEEPEST, 0, -1):
        left = rows
        for level in range(depth, 0, -1):
            ways = (_heads(order, counts[order], level) for order in (left, left[::-1]))
            heads = next((heads for heads in ways if _have_own_names(heads, left, labelled)), rows[:0])
            if len(heads) < (2 if level == 1 else 1):
                break
            left = np.setdiff1d(left, heads)
        else:
            return np.setdiff1d(rows, left)
    return rows[:0]


def _heads(rows: Ints, counts: Floats, level: int) -> Ints:
    """The rows that each add up a run of the next ones, which holds every case `level` times; none if any fails."""
    running, heads = np.cumsum(counts, axis=0), [0]
    rising = running.sum(axis=1)
    while (head := heads[-1]) < len(rows):
        wanted = running[head] + level * counts[head]
        end = int(np.searchsorted(rising, wanted.sum(), side="right"))
        if end <= head + 1 or (running[end - 1] != wanted).any():
            return rows[:0]
        heads.append(end)
    are_sums = np.count_nonzero(np.diff(heads) > 2) >= min(2, len(heads) - 1)  # and not just pairs of equal rows
    return rows[heads[:-1]] if are_sums else rows[:0]


def _have_own_names(heads: Ints, rows: Ints, labelled: list[Column]) -> bool:
    """In some column their labels differ, and are mostly those of no other row."""
    others = np.setdiff1d(rows, heads)
    return heads.size > 0 and any(
        len(np.unique(codes[heads])) >= min(2, len(heads)) and np.isin(codes[heads], codes[others]).mean() < 0.5
        for codes in (column.labels.codes for column in labelled)
    )


def _question(column: Column, rows: Ints | Mask) -> Question:
    labels = [column.labels.names[code] for code in np.unique(column.labels.codes[rows]) if code >= 0]
    return Question(
        f"In {quoted(column.name)}, is {quoted(labels[0])} a total of other rows, or a group of its own?",
        Answer("A total", "missing", [*column.marks_found, *labels], column.name),
        Answer("A group of its own", "missing", list(column.marks_found), column.name),
    )
