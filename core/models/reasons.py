"""Reasons: the features that did most to put a row where it is, in the data's own words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..parallel import TEXT_COST, each
from ..prepare.features import MISSING, UNSEEN, Category, Input, Quantity
from ..rules import Rule
from ..streams import scattered
from ..tables.table import Table
from ..tables.values.cells import Cells
from ..tables.values.labels import Labels
from ..types import Floats, Ints, Mask, Progress, silent
from ..words import listing, quoted
from .amounts import amount, amounts
from .fitted import Fitted
from .offsets import ROWS_FOR_OVERLAP, Partners, offset_by, partners_by_covariance, partners_in
from .training_summary import WIDEST_SHARE, sample_size

REASONS = ("reason_1", "reason_2", "reason_3")
HOW_MANY = Rule("view", "The number of reasons", "whole", 0, len(REASONS))
AGAINST = 1 / 3  # what a share counts for in the ranking if the row went the other way
SMALLEST = 0.01  # log-odds. A smaller share changes the odds by under 1%, and is no reason.
LONGEST = 40  # characters of a name or a label


@dataclass(frozen=True, eq=False)
class Reasons:
    columns: tuple[Cells, ...] = field(repr=False)  # each row's first reason, and so on; null where it has no more
    warning: str  # empty unless some are offset by an overlapping feature
    basis: str

    def of(self, row: int) -> list[str]:
        return [text for column in self.columns if (text := column[row].as_py())]


@dataclass(frozen=True, eq=False)
class Reasoner:
    """For one model and the table that it scored."""

    model: Fitted
    table: Table
    inputs: Sequence[Input]
    z: Floats

    def reasons(self, how_many: int, rows: Ints | None = None, progress: Progress = silent) -> Reasons:
        how_many = HOW_MANY.checked(how_many)
        chosen = np.arange(len(self.z)) if rows is None else np.asarray(rows, int)
        size = min(max(2_000_000 // len(self.model.weights), 2000), 50_000)
        blocks = [chosen[at : at + size] for at in range(0, len(chosen), size)]
        partners, offsets = self.partners, Counter[tuple[int, int]]()
        chunks: list[list[Cells]] = [[] for _ in range(how_many)]
        cells = len(chosen) * (len(self.inputs) + TEXT_COST * how_many)
        for at, (texts, pairs) in enumerate(each(lambda some: self._block(some, how_many, partners), blocks, cells)):
            offsets += pairs
            for column, chunk in zip(chunks, texts, strict=True):
                column.append(chunk)
            progress((at + 1) / len(blocks))
        columns = tuple(pa.chunked_array(column, pa.string()) for column in chunks)
        return Reasons(columns, offset_warning(self.model, dict(offsets.most_common())), self.model.reason_basis)

    @cached_property
    def partners(self) -> Partners:
        """An older file does not say which features overlap, but enough new rows do."""
        scored = np.flatnonzero(np.isfinite(self.z))
        if self.model.has_summary or len(scored) < ROWS_FOR_OVERLAP:
            return own_partners(self.model)
        rows = scored[scattered(len(scored), sample_size(self.model.recipe))]
        shares = self.model.shares.of([values[rows] for values in self.inputs], len(rows))
        return partners_in(np.nan_to_num(shares).clip(-WIDEST_SHARE, WIDEST_SHARE))

    @cached_property
    def _labels(self) -> dict[int, Labels]:
        """As the file spells them, so that a reason names the row's own label and not its pooled or merged level."""
        features = enumerate(self.model.recipe.features)
        return {place: f.labels(self.table[f.name]) for place, f in features if isinstance(f, Category)}

    def _block(self, rows: Ints, how_many: int, partners: Partners) -> tuple[list[Cells], Counter[tuple[int, int]]]:
        features = self.model.recipe.features
        shares = self.model.shares.of([values[rows] for values in self.inputs], len(rows))
        picks = np.array(list(ranked(shares, np.isfinite(self.z[rows]), how_many))).reshape(how_many, len(rows))
        endings = pa.array([*(f", but is offset by the overlapping {_short(f.name)}" for f in features), ""])
        ways = pa.array([" lowers the chance", " raises the chance"])
        pieces, places, taken = [pa.array([], pa.string())], np.full(picks.shape, -1), 0
        pairs = Counter[tuple[int, int]]()
        for place in np.flatnonzero(np.bincount(picks.ravel() + 1)[1:]).tolist():
            slots, some = np.nonzero(picks == place)
            own = shares[place, some]
            others = offset_by(own, shares[:, some] if partners[place] else shares, partners[place])
            pairs.update({(place, other): n for other, n in enumerate(np.bincount(others + 1)[1:].tolist()) if n})
            way, ending = ways.take((own > 0).astype(np.int8)), endings.take(others % len(endings))
            pieces.append(_joined(self._values(place, rows[some]), way, ending))
            places[slots, some] = taken + np.arange(len(some))
            taken += len(some)
        texts = pa.concat_arrays(pieces)
        return [texts.take(pa.array(slot, mask=slot < 0)) for slot in places], pairs

    def _values(self, place: int, rows: Ints) -> Cells:
        feature, values = self.model.recipe.features[place], self.inputs[place][rows]
        if isinstance(feature, Category):
            return _level_words(feature, self._labels[place], rows, values)
        mean = self.model.shares.factor_means.get((place, 1)) if feature.shape.is_polynomial else None
        if mean is None or not self.model.knows_its_average:
            return _number_words(feature, values, "median", feature.median)
        average = min(max(feature.centre + feature.scale * mean, feature.low), feature.high)
        return _number_words(feature, values, "average", average)


def own_partners(model: Fitted) -> Partners:
    """As far as the model alone can tell."""
    if model.has_summary or model.covariance is None:
        return model.training_summary.partners
    return partners_by_covariance(model.recipe, model.weights, model.covariance, model.row_count)


def offset_warning(model: Fitted, pairs: Iterable[tuple[int, int]]) -> str:
    """`pairs` are the places of a feature and of one that offsets it, the commonest first."""
    features = model.recipe.features
    distinct = dict.fromkeys((min(pair), max(pair)) for pair in pairs)
    if not distinct:
        return ""
    named = (f"{quoted(features[first].name)} with {quoted(features[second].name)}" for first, second in distinct)
    return (
        f"Some features overlap and push in opposite directions, so their large reasons partly cancel: "
        f"{listing(named, 3)}. The probability stands, but trust no such reason alone. For clearer reasons, leave out "
        "one of each pair, or use a stronger L2 penalty."
    )


def ranked(shares: Floats, is_scored: Mask, how_many: int) -> Iterator[Ints]:
    """For each row, the place of its first reason's feature, then of its second, and so on; -1 if it has no more.

    A high row is to be explained by what raised it, and a low one by what lowered it. So the first always pushes the
    way that the row went, and a later one pushes against it only if it is much the larger.
    """
    with np.errstate(all="ignore"):
        along = shares.T * np.where(shares.sum(axis=0) < 0, -1.0, 1.0)[:, None]
        along[~((np.abs(along) >= SMALLEST) & is_scored[:, None])] = 0
    rows, rank = np.arange(len(along)), np.column_stack([np.zeros(len(along)), along])  # the first stands for none
    for slot in range(how_many):
        best = rank.argmax(axis=1)
        rank[rows, best] = 0
        if not slot:
            rank = np.maximum(rank, -AGAINST * rank)
            rank[best == 0] = 0
        yield best - 1


def _level_words(feature: Category, labels: Labels, rows: Ints, levels: Ints) -> Cells:
    used, codes = np.unique(labels.codes[rows], return_inverse=True)
    name = _short(feature.name)
    known = pa.array([f"{name} = {_short(labels.names[code])}" if code >= 0 else "" for code in used]).take(codes)
    texts = pc.if_else(levels == UNSEEN, _joined(known, " (unseen, average effect used)"), known)
    return pc.if_else(levels == MISSING, f"{name} missing (average effect used)", texts)


def _number_words(feature: Quantity, values: Floats, middle: str, usual: float) -> Cells:
    name, gaps = _short(feature.name), np.isnan(values)
    remarks = ["" if feature.is_yes_no else f" ({middle} {amount(feature, usual, 3)})", " (far outside training)"]
    remark = pa.array(remarks).take(feature.is_far(values).astype(np.int8))
    texts = _joined(f"{name} = ", amounts(feature, np.where(gaps, feature.median, values)), remark)
    return pc.if_else(gaps, f"{name} missing (median {amount(feature, feature.median)} used)", texts)


def _joined(*pieces: Cells) -> Cells:
    return pc.binary_join_element_wise(*pieces, "")


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 11]}…{text[-10:]}"
