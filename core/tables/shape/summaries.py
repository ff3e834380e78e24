"""A block of summary rows at either end of a table: mean, SD, N and so on. They are judged together."""

import re

import numpy as np

from ...types import Floats, Ints
from ..values.cells import Cells, as_text, distinct, holds_numbers, rising_rows
from ..values.spelling import label_key, tidy
from .figures import Statistic, figures_in, row_at
from .foot import STATISTICS, statistics_named
from .layout import Row

MOST_ROWS, LABEL_COLUMNS, FEWEST_CASES = 20, 3, 4
SPREAD = r"s\.d\.?|stdev\.?[sp]|standardabweichung|[ée]cart.type|desviaci[oó]n.*|deviazione.*"
# Within a longer label too, as in “Mean (alive)” or “± SD”. Not so “Max” or “Total”, which begin many a name.
WITHIN = re.compile(r"\b(mean|average|median|sd|sem|std?\.? ?dev\w*|standard (dev\w*|error))\b")


def _variance(values: Floats) -> float:
    return float(values.var(ddof=len(values) > 1))


def _mode(values: Floats) -> float:
    different, counts = np.unique(values, return_counts=True)
    return float(different[counts.argmax()])


# Alone, “N” or “SE” is as likely a region, so these count only in a block.
IN_A_BLOCK: dict[str, tuple[Statistic, ...]] = STATISTICS | {
    r"n|obs(ervations)?|valid n|anzahl": (len,),
    r"m|mw|media": (np.mean,),
    SPREAD: (np.std, lambda values: _variance(values) ** 0.5),
    r"s\.?e\.?(m\.?)?|st(d|andard)?\.? ?err(or)?": (lambda values: (_variance(values) / len(values)) ** 0.5,),
    r"var(iance)?": (np.var, _variance),
    r"highest|largest": (np.max,),
    r"lowest|smallest": (np.min,),
    r"range": (np.ptp,),
    r"mode": (_mode,),
    r"25%|q1": (lambda values: float(np.quantile(values, 0.25)),),
    r"50%": (np.median,),
    r"75%|q3": (lambda values: float(np.quantile(values, 0.75)),),
}


def summaries_of(columns: list[Cells], rows: Ints) -> list[int]:
    """Those of these rows that are in such a block, at the foot or at the head."""
    foot = _block(columns, rows[::-1])
    return sorted([*foot, *_block(columns, rows[: len(rows) - len(foot)])])


def _block(columns: list[Cells], inwards: Ints) -> list[int]:
    """From the table's end to the last row that names a statistic."""
    near = inwards[: min(MOST_ROWS, len(inwards) - FEWEST_CASES)] if len(inwards) > FEWEST_CASES else inwards[:0]
    for cells in columns[:LABEL_COLUMNS]:
        labels = [] if holds_numbers(cells) or not near.size else _texts_at(cells, near)
        named = {at: found for at, label in enumerate(labels) if (found := _statistics(label))}
        if len(named) < 2 or len({labels[at] for at in named}) < len(named):  # those of groups repeat
            continue
        size = max(named) + 1
        block = [row_at(columns, index) for index in near[:size].tolist()]
        cases = [cells.take(inwards[size:]) for cells in columns]
        borne_out = {at: found for at, found in named.items() if _is_borne_out(block[at], cases, found)}
        if len(set(borne_out.values())) < 2:
            continue
        size = 1 + max(at for at in named if at in borne_out or _is_no_case(block[at], cases))
        if all(at in named or _is_no_case(block[at], cases) for at in range(size)):
            return near[:size].tolist()
    return []


def _statistics(label: str) -> tuple[Statistic, ...]:
    within = WITHIN.search(label_key(label))
    return statistics_named(label, IN_A_BLOCK) or (statistics_named(within[0], IN_A_BLOCK) if within else ())


def _texts_at(cells: Cells, rows: Ints) -> list[str]:
    texts = [tidy(text or "") for text in as_text(rising_rows(cells, np.sort(rows))).to_pylist()]
    return texts if rows[0] <= rows[-1] else texts[::-1]


def _is_borne_out(row: Row, cases: list[Cells], statistics: tuple[Statistic, ...]) -> bool:
    figures = [figure for cell, cells in zip(row, cases, strict=True) for figure in figures_in(cell, cells, statistics)]
    agreeing = [figure for figure in figures if figure.agrees]
    if sum(figure.is_finer_than_the_cases for figure in figures) >= 2:  # such as the means of one group
        return True
    return 2 * len(agreeing) > len(figures) and any(len(np.unique(figure.above)) > 2 for figure in agreeing)


def _is_no_case(row: Row, cases: list[Cells]) -> bool:
    """Under a name that is not listed, such as “Skewness”, it fits none of the columns that have two values."""
    known = [({tidy(text) for text in distinct(cells)[0]} - {""}, cell) for cell, cells in zip(row, cases, strict=True)]
    return not any(cell in values for values, cell in known if len(values) == 2)
