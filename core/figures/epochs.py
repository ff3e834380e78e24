"""The axis of epochs, plain or on a log scale, and curves drawn along it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..explore.envelope import envelope
from ..fitting.descent import at_most
from ..stage.colours import faded
from ..stage.spec import Json
from ..types import Floats, Ints
from . import parts

LOG_ZERO = 0.5  # where epoch 0 stands on a log scale
PLAY_REFRESHES = 420  # a run on a log scale plays in about seven seconds


@dataclass(frozen=True, eq=False)
class Curve:
    epochs: Ints
    values: Floats

    def outline(self, most: int) -> tuple[Ints, Floats]:
        """At most this many epochs. Where that would hide a zigzag, it goes out along the top and back underneath."""
        kept = at_most(len(self.epochs), most)
        low, high = envelope(self.epochs, self.values, kept)
        epochs = self.epochs[kept]
        return (epochs, high) if (low == high).all() else parts.out_and_back(epochs, high, low)


@dataclass(frozen=True)
class EpochAxis:
    last: int
    is_log: bool = False

    @property
    def span(self) -> tuple[float, float]:
        return (LOG_ZERO if self.is_log else 0), max(self.last, 1)

    def places(self, epochs: Any) -> Any:
        return np.maximum(epochs, LOG_ZERO) if self.is_log else epochs

    def layout(self) -> Json:
        low, high = np.log10(self.span) if self.is_log else self.span
        span = low - 0.015 * (high - low), high + 0.015 * (high - low)
        if not self.is_log:
            return parts.axis("epoch", span)
        ticks = [10**power for power in range(len(str(self.last)))]
        texts = ["0", *(f"{tick:,}" if tick < 10_000 else f"{tick // 1000}k" for tick in ticks)]
        return parts.axis("epoch (log scale)", span, type="log", tickvals=[LOG_ZERO, *ticks], ticktext=texts)

    def paces(self, epochs: Ints) -> Floats | None:
        """Frames to play for each refresh, so that the cursor moves evenly along a log scale."""
        if not self.is_log or len(epochs) < 2:
            return None
        steps = np.gradient(np.log(self.places(epochs)))
        return np.asarray(np.maximum(steps.sum() / PLAY_REFRESHES / steps, 0.1))

    def line(self, curve: Curve, most: int, name: str, colour: str, width: float = 2, **more: Any) -> Json:
        epochs, values = curve.outline(most)
        is_band = len(epochs) > 1 and epochs[0] == epochs[-1]
        style = _band_style(colour) if is_band else {}
        return parts.line(self.places(epochs), values, name, colour, width, **more | style | self._hover(epochs))

    def lines_by_frame(
        self, curves: Sequence[Curve], most: int, name: str, colour: str, width: float, **more: Any
    ) -> Json:
        """One curve in each frame. All go out and back, so that any of them can be a band."""
        across, up = np.empty((2, len(curves), 2 * most))
        for frame, curve in enumerate(curves):
            epochs, values = curve.outline(most)
            if epochs[0] != epochs[-1]:
                epochs, values = parts.out_and_back(epochs, values, values)
            across[frame], up[frame] = (part.take(np.arange(2 * most), mode="clip") for part in (epochs, values))
        live = {"x": {"row": self.places(across)}, "y": {"row": up}}
        return parts.line(None, None, name, colour, width, live=live, **more | _band_style(colour))

    def faint_lines(self, curves: Sequence[Curve], most: int, colour: str) -> Json:
        outlines = [curve.outline(most) for curve in curves]
        across, up = (np.concatenate([np.r_[part, np.nan] for part in side]) for side in zip(*outlines, strict=True))
        return parts.line(self.places(across), up, "other learning rates", faded(colour), 1, hoverinfo="skip")

    def _hover(self, epochs: Ints) -> Json:
        return {"customdata": epochs, "hovertemplate": "epoch %{customdata:,}: %{y}"}


def _band_style(colour: str) -> Json:
    return {"fill": "toself", "fillcolor": faded(colour), "hoveron": "points", "dash": "solid"}
