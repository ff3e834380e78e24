"""Saying which columns separate the classes."""

import numpy as np

from ..fitting.far.rows import FarRows
from ..notes import Note
from ..prepare.design import Design
from ..prepare.features import Category, Feature, Input
from ..prepare.problem import Problem
from ..types import Floats, Mask
from ..words import count, names, quoted

MOST_CULPRITS = 30
FIRTH = (
    "Ordinary maximum likelihood would push the weights to infinity, so this is Firth's fit: a gentle "
    "penalty that keeps every estimate finite and removes most small-sample bias."
)
MERGING = "Merging such a level with a similar one, on the Data page, is another remedy."


def escape_behind_filling(problem: Problem, design: Design) -> Floats | None:
    """Along a level whose rows are all of one class, in a category that has gaps.

    A filled row has a small share of every level. That leaves the likelihood a maximum, but an absurd one.
    """
    recipe, y = design.recipe, design.rows.y
    for place, feature in enumerate(recipe.features):
        column = problem.table[feature.name]
        if not (isinstance(feature, Category) and column.missing_count and column.missing[design.index].any()):
            continue
        levels = feature.read(column)[design.index]
        rows, positives = (np.bincount(levels[levels >= 0], each) for each in (None, y[levels >= 0]))
        for level in np.flatnonzero((positives == 0) | (positives == rows)).tolist():
            own = [(place, k) for k in range(1, len(feature.levels)) if level in (0, k)]
            along = np.array([0.0, *(len(term.factors) == 1 and term.factors[0] in own for term in recipe.terms)])
            if along.any():
                return along if bool(positives[level]) == bool(level) else -along
    return None


def separation_note(problem: Problem, design: Design, escape: Floats) -> str:
    """`escape` is a direction in which no row's log-odds get worse."""
    recipe, y = design.recipe, design.rows.y == 1
    inputs = [problem.values_of(feature, design.index) for feature in recipe.features]
    alone = [
        _alone(feature, values, y, problem.outcome.names)
        for feature, values in zip(recipe.features, inputs, strict=True)
    ]
    culprits = [phrase for phrases, _ in alone for phrase in phrases]
    one_does_it_all = any(completely for _, completely in alone)

    gain, pace = (design.rows.X @ escape) * np.where(y, 1, -1), np.abs(escape)
    if isinstance(design.rows, FarRows):  # so that a huge value does not make all else look like rounding
        gain = gain.clip(None, gain[~design.rows.is_far].max())
        pace *= design.rows.typical
    moving = np.flatnonzero(pace[1:] > 1e-6 * pace[1:].max())
    involved = sorted({place for at in moving for place, _ in recipe.terms[at].factors})
    blamed = [feature.name for feature, (phrases, _) in zip(recipe.features, alone, strict=True) if phrases]
    if not one_does_it_all and any(not alone[place][0] for place in involved):
        blamed += [recipe.features[place].name for place in involved]
        jointly = names((recipe.features[place].name for place in involved), 12)
        culprits.insert(0, f"{jointly} together" if len(involved) > 1 else jointly)

    complete = one_does_it_all or gain.min() > 1e-9 * gain.max()
    extent = "Complete separation: every row" if complete else "Partial separation: some rows"
    more = f"; and {len(culprits) - MOST_CULPRITS:,} more" * (len(culprits) > MOST_CULPRITS)
    can_merge = any(
        isinstance(feature, Category) and len(feature.levels) > 2 and phrases and not completely
        for feature, (phrases, completely) in zip(recipe.features, alone, strict=True)
    )
    written, discreet = (
        f"{extent} can be classed without error. Responsible: {responsible}. {FIRTH}"
        for responsible in ("; ".join(culprits[:MOST_CULPRITS]) + more, names(dict.fromkeys(blamed), MOST_CULPRITS))
    )
    return Note(written, discreet, MERGING * can_merge)


def _alone(feature: Feature, values: Input, y: Mask, classes: tuple[str, str]) -> tuple[list[str], bool]:
    """How this feature separates rows on its own, and whether it separates them all."""
    if isinstance(feature, Category):
        rows, positives = (np.bincount(v[v >= 0], minlength=len(feature.levels)) for v in (values, values[y]))
        pure = np.flatnonzero((positives == 0) | (positives == rows)).tolist()
        phrases = [
            f"{quoted(feature.factor_name(level))} ({count(int(rows[level]), 'row')}, "
            f"{'all ' if rows[level] > 1 else ''}{classes[bool(positives[level])]})"
            for level in pure
        ]
        return phrases, bool(rows[pure].sum() == len(y))
    filled = feature.factor(values, 1)
    ones, zeros = filled.compress(y), filled.compress(~y)
    gap = max(ones.min() - zeros.max(), zeros.min() - ones.max())
    return [quoted(feature.name)] if gap >= 0 else [], bool(gap > 0)
