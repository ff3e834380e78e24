"""Saying which columns separate the classes."""

import numpy as np

from .design import Design
from .features import Category
from .problem import Problem
from .types import Floats
from .words import count, listing, names, quoted

FIRTH = (
    "Ordinary maximum likelihood would push the weights to infinity, so this is Firth's fit: a gentle "
    "penalty that keeps every estimate finite and removes most small-sample bias."
)


def separation_note(problem: Problem, design: Design, escape: Floats) -> str:
    y, culprits = design.rows.y == 1, []
    for feature, values in zip(design.recipe.features, design.recipe.read(problem.table, design.index), strict=True):
        if isinstance(feature, Category):
            rows, positives = (np.bincount(v[v >= 0], minlength=len(feature.levels)) for v in (values, values[y]))
            culprits += [
                f"{quoted(feature.factor_name(level))} ({count(rows[level], 'row')}, "
                f"{'all ' * int(rows[level] > 1)}{problem.outcome.names[bool(positives[level])]})"
                for level in np.flatnonzero((positives == 0) | (positives == rows)).tolist()
            ]
        else:
            filled = feature.factor(values, 1)
            if filled[y].min() >= filled[~y].max() or filled[y].max() <= filled[~y].min():
                culprits.append(quoted(feature.name))
    gain = (design.rows.X @ escape) * np.where(y, 1, -1)
    certain = int(np.count_nonzero(gain > 1e-6 * gain.max()))
    if not culprits:
        involved = np.flatnonzero(np.abs(escape[1:]) > 1e-6 * np.abs(escape[1:]).max())
        places = sorted({place for at in involved for place, _ in design.recipe.terms[at].factors})
        culprits = [
            f"{names((design.recipe.features[place].name for place in places), 12)}{' together' * (len(places) > 1)}"
        ]
    extent = (
        "Complete separation: every row"
        if gain.min() > 0 and certain == len(y)
        else f"Partial separation: {count(certain, 'row')}"
    )
    return f"{extent} can be classed without error by {listing(culprits, 20)}. {FIRTH}"
