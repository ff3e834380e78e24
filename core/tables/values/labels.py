"""A column's different labels, and which one each row has."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...types import Floats, Ints
from .cells import Cells, distinct
from .spelling import label_key, number_label, sort_key, tidy
from .yes_no import BLANK, SIDES, full_forms, is_yes_or_no


@dataclass(frozen=True, eq=False)
class Labels:
    names: tuple[str, ...]  # in sorted order
    codes: Ints  # each row's place in names, or -1 where it is missing

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.names) + 1)[1:]


def combined(codes: Iterable[Ints], rows: int) -> Ints:
    """A number for each row, from 0, which is equal where the rows agree in all these columns."""
    pattern, kinds = np.zeros(rows, np.int64), 1
    for column in codes:
        width = int(column.max(initial=0)) + 2  # from -1
        if kinds * width >= 2**62:  # numbering is the slow step, so it waits until the digits run out
            pattern, kinds = pd.factorize(pattern)[0], rows
            if all_differ(pattern):
                return pattern
        pattern, kinds = pattern * width + column, kinds * width
    return pd.factorize(pattern)[0]


def all_differ(pattern: Ints) -> bool:
    return bool(pattern.max() + 1 == len(pattern))


def number_labels(values: Floats) -> Labels:
    codes, found = pd.factorize(values + 0.0, sort=True)
    return Labels(tuple(map(number_label, found.tolist())), codes.astype(np.int32))


def text_labels(
    cells: Cells,
    marks: frozenset[str],
    blank_counts: bool = False,
    value_labels: Mapping[str, float] | None = None,
    merge_answers: bool = True,
) -> Labels:
    texts, places = distinct(cells)
    texts = [text if not blank_counts or tidy(text) else BLANK for text in texts]
    rows = np.bincount(places, minlength=len(texts))
    keys = [key if count and key not in marks else "" for key, count in zip(map(label_key, texts), rows, strict=True)]
    keys = _one_yes_and_one_no(_in_full(keys)) if merge_answers else keys
    spelling: dict[str, str] = {}
    # The commonest spelling names the label, but CAPITALS need a clear lead.
    merit = rows * np.array([0.5 if text.isupper() else 1.5 if text.islower() else 1 for text in texts])
    for place in np.argsort(-merit, kind="stable").tolist():
        if keys[place] and keys[place] == label_key(texts[place]):
            spelling.setdefault(keys[place], texts[place])
    own = {label_key(label): number for label, number in (value_labels or {}).items()}
    order = sorted(spelling, key=lambda key: (key != BLANK, own.get(key, np.inf), sort_key(key)))
    code_of = {key: code for code, key in enumerate(order)}
    codes = np.array([code_of.get(key, -1) for key in keys], dtype=np.int32)[places]
    return Labels(tuple(tidy(spelling[key]) for key in order), codes)


def _in_full(keys: list[str]) -> list[str]:
    full = full_forms(set(keys) - {""})
    return [full.get(key, key) for key in keys]


def _one_yes_and_one_no(keys: list[str]) -> list[str]:
    """Each side goes by “yes” or “no” if that occurs, or else by its longest spelling."""
    present = set(keys) - {""}
    if not is_yes_or_no(present):
        return keys
    spellings = sorted(present & SIDES.keys(), key=lambda key: (key in ("yes", "no"), key.isalpha(), len(key), key))
    name_of = {SIDES[key]: key for key in spellings}
    return [name_of[SIDES[key]] if key in SIDES else key for key in keys]


def in_order(labels: Iterable[str]) -> list[str]:
    return sorted(labels, key=lambda label: (label != BLANK, sort_key(label_key(label))))
