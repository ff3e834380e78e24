"""The loss and accuracy charts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core import Model
from core.types import Floats, Ints

from ..stage.colours import (
    ACCENT,
    INK,
    PIN_COLOURS,
    SAMPLED,
    SAMPLED_BAND,
)
from ..stage.spec import Json, Panel, Text
from . import parts


@dataclass(frozen=True, eq=False)
class Pinned:
    """What is kept of a pinned run. Its rows are not, so a pin is small whatever the data."""

    epochs: Ints
    loss: Floats
    accuracy: Floats
    model: Model


@dataclass(frozen=True, eq=False)
class Curves:
    """A run's history at the frames sent; or, for a sweep, a whole history for each frame."""

    epochs: Ints
    values: dict[str, Floats]
    last_epoch: int
    pins: Sequence[tuple[str, Pinned]] = ()
    subject: str = ""

    @property
    def is_sweep(self) -> bool:
        return self.values["loss"].ndim == 2

    @property
    def span(self) -> tuple[float, float]:
        last = max(self.last_epoch, 1, *(int(pin.epochs[-1]) for _, pin in self.pins))
        return -0.015 * last, 1.015 * last

    def figure(self, curve: str, form: str) -> Json:
        return parts.number(self.values[curve][:, -1] if self.is_sweep else self.values[curve], form)

    def trace(self, curve: str, name: str, key: Text, *style: object) -> Json:
        values = self.values[curve]
        live = {"y": {"row": values}} if self.is_sweep else None
        return parts.line(self.epochs, None if live else values, name, *style, live=live, key=key)  # type: ignore[arg-type,misc]

    def cursors(self, *curves: tuple[str, str]) -> list[Json]:
        dots = (parts.dot(self.epochs, self.values[curve], colour) for curve, colour in curves if curve in self.values)
        return [] if self.is_sweep else [parts.cursor(self.epochs), *dots]

    def pinned(self, curve: str, key: Text | None) -> list[Json]:
        pairs = zip(self.pins, PIN_COLOURS, strict=False)
        return [parts.line(pin.epochs, getattr(pin, curve), name, colour, key=key) for (name, pin), colour in pairs]


def loss_panel(curves: Curves, optimum: float | None, penalised: bool, caption: Text = ()) -> Panel:
    name = "training, with penalty" if penalised else "training"
    data = [*curves.pinned("loss", None), curves.trace("loss", name, [f"{name} ", curves.figure("loss", "fixed")], INK)]
    if "test_loss" in curves.values:
        data.append(
            curves.trace("test_loss", "test", ["test ", curves.figure("test_loss", "fixed")], ACCENT, 2, "dash")
        )
    if optimum is not None:
        data.append(parts.level(curves.span, optimum, "optimum", key=[f"optimum {optimum:.3f}"]))
    losses = [curves.values[name] for name in ("loss", "test_loss") if name in curves.values]
    start = float(losses[0].flat[0])
    highest = max(float(np.nanmax(loss)) for loss in (*losses, *(pin.loss for _, pin in curves.pins)))
    y = parts.axis("loss", (0, 1.06 * (min(highest, 2 * start) if curves.is_sweep else highest)), nticks=5)
    if highest > 1000 * max(start, 1) and not curves.is_sweep:  # a run that blows up would flatten all the rest
        y = parts.axis("loss", (-2, np.log10(highest) + 0.3), type="log", nticks=5)
    layout = {"xaxis": parts.axis("epoch", curves.span), "yaxis": y}
    overlays = curves.cursors(("loss", INK), ("test_loss", ACCENT))
    return Panel("loss", "Loss", data, layout, overlays, caption, subject=curves.subject)


def accuracy_panel(curves: Curves, majority: float) -> Panel:
    values = curves.values

    def key(words: str, curve: str) -> Text:
        return [f"{words} ", curves.figure(curve, "percent")]

    data = [
        curves.trace("threshold_accuracy", "by threshold", key("threshold", "threshold_accuracy"), INK),
        curves.trace("sampled_accuracy", "by sampling", key("sampled", "sampled_accuracy"), SAMPLED, 1),
        curves.trace(
            "expected_accuracy", "expected by sampling", key("expected", "expected_accuracy"), SAMPLED, 2, "dash"
        ),
    ]
    if not curves.is_sweep:  # the band is smooth, so a few points will do
        few = np.unique(np.linspace(0, (len(curves.epochs) - 1) ** 0.5, 100) ** 2 + 0.5).astype(int)
        data.append(
            parts.band(
                curves.epochs[few], values["sampled_low"][few], values["sampled_high"][few], "95% band", SAMPLED_BAND
            )
        )
    if "test_threshold_accuracy" in values:
        data.append(
            curves.trace(
                "test_threshold_accuracy",
                "test, by threshold",
                [*key("test", "test_threshold_accuracy"), *key(" / sampled", "test_sampled_accuracy")],
                ACCENT,
                2,
                "dash",
            )
        )
    data += [parts.level(curves.span, majority, "majority class", key=[f"majority {majority:.1%}"])]
    data += curves.pinned("accuracy", ())
    # The random start can score anything, so it does not set the range unless the run stays there.
    trained = values["threshold_accuracy"][..., min(1, len(curves.epochs) - 1) :]
    y = parts.share_axis(
        "accuracy", (min(np.nanmin(values["sampled_low"]), np.fmin.reduce(trained, None, initial=0.45)) - 0.03, 1.02)
    )
    overlays = curves.cursors(("threshold_accuracy", INK), ("sampled_accuracy", SAMPLED))
    layout = {"xaxis": parts.axis("epoch", curves.span), "yaxis": y | {"nticks": 6}}
    return Panel("accuracy", "Accuracy", data, layout, overlays, subject=curves.subject)
