"""The shapes that a number can take in a model. Each gives its own basis columns, numbered from 1.

A column's formula is in x, with numbers, + - * / and comparisons, MIN, MAX and LN. It means the same to a spreadsheet
and to Python, so that no exporter needs to know the shapes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np
import scipy

from ..types import Floats, Ints, Mask

SUPERSCRIPTS = {1: "", 2: "²", 3: "³", 4: "⁴", 5: "⁵", 6: "⁶"}
MOST_BANDS = 30
Text = Callable[[float], str]  # writes a value as its feature does


@dataclass(frozen=True)
class Straight:
    """Its further columns are powers, which the polynomial degree uses."""

    name: ClassVar[str] = "straight"
    is_polynomial: ClassVar[bool] = True  # its x is standardised first, and may be multiplied out again
    needs: ClassVar[str] = ""  # what `takes` asks of a value

    knots: tuple[float, ...] = ()
    reference: int = 0

    def learned(self, present: Floats) -> Self:
        """For these training values."""
        return self

    @property
    def is_sound(self) -> bool:
        """Whether the fields, which may come from a file, can be those of this shape."""
        return not (self.knots or self.reference)

    @property
    def width(self) -> int:
        """How many columns a feature of this shape brings."""
        return 1

    def takes(self, x: Floats) -> Mask:
        return np.ones(len(x), bool)

    def column(self, x: Floats, k: int) -> Floats:
        return x if k == 1 else x**k

    def slope(self, x: Floats, k: int) -> Floats:
        return k * x ** (k - 1)

    def formula(self, k: int) -> str:
        return "*".join("x" * k)

    def column_name(self, name: str, k: int, text: Text) -> str:
        return name + SUPERSCRIPTS[k]

    def groups(self, text: Text) -> tuple[str, ...]:
        """For a shape that sorts values into groups, their names, with the reference first."""
        return ()


@dataclass(frozen=True)
class Square(Straight):
    name = "square"

    @property
    def width(self) -> int:
        return 2


@dataclass(frozen=True)
class Log(Straight):
    name, is_polynomial, needs = "log", False, "above 0"

    def takes(self, x: Floats) -> Mask:
        return ~(x <= 0)

    def column(self, x: Floats, k: int) -> Floats:
        return np.log(np.where(x > 0, x, np.nan))

    def slope(self, x: Floats, k: int) -> Floats:
        return 1 / x

    def formula(self, k: int) -> str:
        return "LN(x)"

    def column_name(self, name: str, k: int, text: Text) -> str:
        return f"ln({name})"


@dataclass(frozen=True)
class Spline(Straight):
    """A natural cubic spline: cubic between its knots, and straight beyond the first and the last."""

    name, is_polynomial = "spline", False

    def learned(self, present: Floats) -> Self:
        low, high = float(present.min()), float(present.max())
        inner = [knot for knot in np.quantile(present, [1 / 3, 2 / 3]).tolist() if low < knot < high]
        if not inner and (between := present[(low < present) & (present < high)]).size:  # most values are at an end
            inner = [float(np.median(between))]
        return type(self)(tuple(sorted({low, *inner, high})))

    @property
    def is_sound(self) -> bool:
        return 2 <= len(self.knots) <= 4 and _is_rising(self.knots) and not self.reference

    @property
    def width(self) -> int:
        return len(self.knots) - 1

    @cached_property
    def _pieces(self) -> Floats:
        """[k - 1, piece, power]: each column between two knots, as a cubic in the share of the way between them.

        The columns are those of R's ns: the mixtures of B-splines that have no curvature at the two ends.
        """
        knots = (np.array(self.knots) - self.knots[0]) / (self.knots[-1] - self.knots[0])
        splines = scipy.interpolate.BSpline(np.pad(knots, 3, "edge"), np.eye(len(knots) + 2)[:, 1:], 3)
        mixtures = np.linalg.qr(splines([0, 1], 2).T, "complete").Q[:, 2:]
        steps = np.diff(knots)[:, None]
        powers = [splines(knots[:-1], n) @ mixtures * steps**n / (1, 1, 2, 6)[n] for n in range(4)]
        return np.array(powers).T

    def _end_slopes(self, k: int) -> tuple[float, float]:
        (first, *_), (*_, last), widths = self._pieces[k - 1], self._pieces[k - 1], np.diff(self.knots)
        return float(first[1] / widths[0]), float(last @ np.arange(4) / widths[-1])

    def _located(self, x: Floats) -> tuple[Ints, Floats]:
        """Each value's piece, and its share of the way along it."""
        piece, knots = np.searchsorted(self.knots[1:-1], x), np.array(self.knots)
        return piece, ((x - knots[piece]) / np.diff(knots)[piece]).clip(0, 1)

    def column(self, x: Floats, k: int) -> Floats:
        (piece, t), (below, above) = self._located(x), self._end_slopes(k)
        a, b, c, d = self._pieces[k - 1].T[:, piece]
        beyond = below * np.minimum(x - self.knots[0], 0) + above * np.maximum(x - self.knots[-1], 0)
        return np.asarray(a + t * (b + t * (c + t * d)) + beyond)

    def slope(self, x: Floats, k: int) -> Floats:
        piece, t = self._located(x)
        _, b, c, d = self._pieces[k - 1].T[:, piece]
        return np.asarray((b + t * (2 * c + 3 * t * d)) / np.diff(self.knots)[piece])

    def formula(self, k: int) -> str:
        """Every column is 0 at the first knot, so it is the sum of what each piece adds."""
        below, above = self._end_slopes(k)
        parts = [f"({below!r})*MIN(x-({self.knots[0]!r}),0)", f"({above!r})*MAX(x-({self.knots[-1]!r}),0)"]
        for (start, end), (_, b, c, d) in zip(pairwise(self.knots), self._pieces[k - 1].tolist(), strict=True):
            t = f"MIN(MAX((x-({start!r}))/{end - start!r},0),1)"
            parts.append(f"{t}*(({b!r})+{t}*(({c!r})+{t}*({d!r})))")
        return "+".join(parts)

    def column_name(self, name: str, k: int, text: Text) -> str:
        return f"{name} (spline {k})"


@dataclass(frozen=True)
class Bands(Straight):
    """Its knots are the edges, and a band includes its lower one. Each band but the reference has a column."""

    name, is_polynomial = "bands", False

    def learned(self, present: Floats) -> Self:
        """A band with no rows joins the one before it."""
        filled = np.flatnonzero(np.bincount(self._band(present)))
        reference = max(int(np.searchsorted(filled, self.reference, "right")) - 1, 0)
        return type(self)(tuple(self.knots[band - 1] for band in filled[1:]), reference)

    @property
    def is_sound(self) -> bool:
        return 0 < len(self.knots) < MOST_BANDS and _is_rising(self.knots) and 0 <= self.reference <= len(self.knots)

    @property
    def width(self) -> int:
        return len(self.knots)

    @property
    def order(self) -> list[int]:
        """The band of each group."""
        return sorted(range(len(self.knots) + 1), key=lambda band: band != self.reference)

    def _band(self, x: Floats) -> Ints:
        return np.searchsorted(self.knots, x, "right")

    def group_of(self, x: Floats) -> Ints:
        return np.argsort(self.order)[self._band(x)]

    def _edges(self, k: int) -> tuple[float, float]:
        return list(pairwise([-np.inf, *self.knots, np.inf]))[self.order[k]]

    def column(self, x: Floats, k: int) -> Floats:
        low, high = self._edges(k)
        return ((low <= x) & (x < high)).astype(float)

    def slope(self, x: Floats, k: int) -> Floats:
        return np.zeros(len(x))

    def formula(self, k: int) -> str:
        low, high = self._edges(k)
        return "*".join(["1", *[f"(x>={low!r})"] * (low > -np.inf), *[f"(x<{high!r})"] * (high < np.inf)])

    def groups(self, text: Text) -> tuple[str, ...]:
        edges = list(map(text, self.knots))
        if not edges:
            return ()
        rising = [f"under {edges[0]}", *(f"{a} to under {b}" for a, b in pairwise(edges)), f"{edges[-1]} or more"]
        return tuple(rising[band] for band in self.order)

    def column_name(self, name: str, k: int, text: Text) -> str:
        return f"{name} = {self.groups(text)[k]}"


Shape = Straight
STRAIGHT = Straight()
SHAPES: dict[str, type[Shape]] = {shape.name: shape for shape in (Straight, Square, Log, Spline, Bands)}


def _is_rising(values: tuple[float, ...]) -> bool:
    return all(low < high for low, high in pairwise(values))
