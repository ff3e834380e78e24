"""Checking that a column is in one unit in all the files of a stack, and between a model and a second file."""

from collections.abc import Iterable
from itertools import permutations

import numpy as np

from ..errors import Answer, InputError, Question
from ..types import Floats
from ..words import figure, quoted
from .columns.column import Column
from .values.cells import sample
from .values.numbers import read_numbers, style_of
from .values.units import differ, known_unit, unit_in_name, unit_key

NEAR = 1.5  # a ratio of medians. It is under 2.2, the pounds in a kilogram.


def check_one_unit(same: list[Column]) -> None:
    if not any(column.kind == "number" for column in same):
        return
    files = {number: c for number, c in enumerate(map(_as_numbers, same), start=1) if not c.missing.all()}
    _check_against_the_name(files)
    marked = {number: column for number, column in files.items() if column.unit}
    if not marked:
        return _check_no_shares_among_percentages(files)
    first, unit = min(marked), marked[min(marked)].unit
    known = np.concatenate([column.values[~column.missing] for column in marked.values()])
    refusal = f"The files cannot be stacked, because {quoted(same[0].name)} is in {unit} in file {first}"
    for number, column in files.items():
        values = column.values[~column.missing]
        if column.unit and unit_key(column.unit) != unit_key(unit):
            raise InputError(f"{refusal} and in {column.unit} in file {number}. Convert one of them.")
        if not column.unit and (not _fits(values, known) or (unit == "%" and _could_be_fractions(values, known))):
            raise InputError(
                f"{refusal}, but file {number} has numbers such as {figure(max(values, key=abs))} with no unit, "
                f"which may be on another scale. Write that column in {unit} in every file."
            )


def _check_against_the_name(files: dict[int, Column]) -> None:
    """Bare numbers under “weight (kg)” are in kilograms."""
    for (bare, column), (marked, other) in permutations(files.items(), 2):
        if not column.unit and differ(named := unit_in_name(column.name_in_file), other.unit):
            raise InputError(
                f"The files cannot be stacked, because {quoted(column.name)} is in {named} in file {bare} and in "
                f"{other.unit} in file {marked}. Convert one of them."
            )


def _check_no_shares_among_percentages(files: dict[int, Column]) -> None:
    """Bare numbers too can be 45 in one file and 0.45 in another."""
    if any(column.factor for column in files.values()):
        return
    present = {number: c.values[~c.missing] for number, c in files.items() if len(c.values) - c.missing_count >= 5}
    for (small, shares), (large, others) in permutations(present.items(), 2):
        are_shares = shares.min() >= 0 and shares.max() <= 1 and (shares % 1).any()
        if are_shares and np.median(others) > 2 and others.max() <= 100 and _fits(100 * shares, others):
            name = files[small].name
            raise Question(
                f"{quoted(name)} has {figure(shares.max())} in file {small} and {figure(others.max())} in file "
                f"{large}. If those are a share and a percentage, convert one file. Or are they on one scale?",
                Answer("They are on one scale", "types", "number", name),
            )


def _as_numbers(column: Column) -> Column:
    """Numbers that words outnumber in their own file still count as numbers in the stack."""
    if column.kind == "number":
        return column
    style = style_of(sample(column.cells))
    values = read_numbers(column.cells, style.proven or ".", style.unit)
    return Column(column.name, column.cells, "number", values, unit=style.unit)


def _fits(bare: Floats, known: Floats) -> bool:
    """Whether numbers with no unit are of the size of those that have one."""
    middle, usual = np.median(bare), np.median(known)
    return bool(known.min() <= middle <= known.max() or abs(usual) / NEAR <= abs(middle) <= abs(usual) * NEAR)


def _could_be_fractions(bare: Floats, percentages: Floats) -> bool:
    """0.45 may be 45%, or 0.45%."""
    return bool(bare.any() and (np.abs(bare).max() <= 1 or _fits(100 * bare[bare != 0], percentages)))


def check_same_unit(column: Column, unit: str, names: Iterable[str], ends: Floats) -> None:
    """For a second file. The training column had this unit in its cells, these names, and this least and greatest."""
    trained = {unit} if unit else set(map(unit_in_name, names)) - {""}
    here = {column.unit} if column.unit else {unit_in_name(column.name), unit_in_name(column.former_name)}
    for found in sorted(here):
        is_stated_twice = bool(unit and column.unit) and unit_key(unit) != unit_key(found)
        if is_stated_twice or (trained and all(differ(found, known) for known in trained)):
            raise InputError(
                f"{quoted(column.name)} is in {found} here, but the model was trained on {min(trained)}. "
                "Convert the column."
            )
    values = column.values[~np.isnan(column.values)] if known_unit(column.unit) else np.empty(0)
    if not trained and values.size and not column.factor and not _fits(values, ends):
        raise Question(
            f"{quoted(column.name)} has {figure(np.median(values))} {column.unit} here, and the training data had "
            f"{figure(ends[0])} to {figure(ends[1])} with no unit. If that was another unit, convert the column. "
            f"Or was it {column.unit} too?",
            Answer(f"It was {column.unit} too", "types", "number", column.name),
        )
