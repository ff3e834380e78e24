"""Whether a second file repeats the rows that a model learned from."""

import numpy as np
from pandas.util import hash_array

from ..errors import InputError
from ..prepare.cases import Cases
from ..tables.columns.column import Column
from ..tables.table import Table
from ..tables.values.spelling import label_key
from ..types import Ints, Progress, silent

MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing


def rows_seen_before(second: Cases, judged: Ints, training: Cases, learned: Ints, progress: Progress = silent) -> int:
    """How many judged cases equal a learned row in every shared column; 0 if chance would give as many."""
    new, old = _fingerprints(second.source, training.source, progress)
    is_a_copy = np.array_equal(np.sort(new), np.sort(old))
    judged, learned = judged // second.rows_each, np.flatnonzero(np.bincount(learned // training.rows_each))
    known, copies = np.unique(old[learned], return_counts=True)
    is_known = np.isin(new, known)

    # A new row has a twin among the learned ones about as often as one of them has among the others.
    rows = np.flatnonzero(np.bincount(judged))
    expected = len(rows) * copies[copies > 1].sum() / len(learned)
    spread = (expected * (1 + 2 * len(rows) / len(learned))) ** 0.5  # of the count, and of that estimate
    beyond_chance = is_known[rows].sum() > expected + 3 * spread + 1
    return int(is_known[judged].sum()) if is_a_copy or beyond_chance else 0


def _fingerprints(second: Table, training: Table, progress: Progress) -> tuple[Ints, Ints]:
    """A number for each row of either table. Rows that are equal in the columns that both have get the same."""
    new, old = np.zeros(len(second), np.uint64), np.zeros(len(training), np.uint64)
    for done, column in enumerate(training.columns):
        progress(done / len(training.columns))
        try:
            twin = second.find(column.name) or second.find(column.name_in_file)
        except InputError:  # several could be meant
            continue
        if twin and twin.is_quantity == column.is_quantity:
            new, old = new * MIXER + _hashed(twin), old * MIXER + _hashed(column)
    return new, old


def _hashed(column: Column) -> Ints:
    if column.is_quantity:
        return hash_array(np.where(column.missing, np.inf, column.values + 0.0))  # one NaN, and no -0
    labels = np.array([*map(label_key, column.labels.names), ""], object)
    return hash_array(labels, categorize=False)[column.labels.codes]
