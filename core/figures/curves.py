"""The loss and accuracy charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..fitting.descent import at_most
from ..models.run import Run
from ..stage.colours import ACCENT, INK, MUTED, SAMPLED, SAMPLED_BAND
from ..stage.spec import Json, Panel, Text
from ..types import Floats, Ints
from . import parts
from .epochs import Curve, EpochAxis
from .look import Look

LADDER_POINTS, PIN_POINTS = 110, 501


@dataclass(frozen=True, eq=False)
class Curves:
    """One run, with a frame for each of these places in its history; or, with no places, a frame for each run."""

    runs: Sequence[Run]
    places: Ints | None
    look: Look

    @cached_property
    def axis(self) -> EpochAxis:
        last = max(self.runs[0].settings.epochs, *(int(pin.loss.epochs[-1]) for pin in self.look.pins), 0)
        if self.places is not None and self.runs[0].blew_up and not (self.look.pins or self.look.unfinished):
            last = int(self.runs[0].path.epochs[-1])
        return EpochAxis(last, self.look.log_epochs)

    def by_frame(self, name: str) -> Floats:
        if self.places is None:
            return np.array([run.curves[name][-1] for run in self.runs])
        return self.runs[0].curves[name][self.places]

    def trace(self, name: str, title: str, colour: str, width: float = 2, **more: Any) -> Json:
        curves = [_curve(run, name) for run in self.runs]
        if self.places is None:
            return self.axis.lines_by_frame(curves, LADDER_POINTS, title, colour, width, **more)
        return self.axis.line(curves[0], len(self.places), title, colour, width, **more)

    def labelled(self, name: str, form: str, words: str, colour: str, width: float = 2, top: float = 1) -> Json:
        """`words` follow the figure, with the label's line break. An arrow marks a figure above the chart's `top`."""
        values = self.by_frame(name)
        trace = self.trace(name, words.replace("\n", " "), colour, width)
        arrow = [{"values": (values > top).astype(np.uint8), "words": ["", "↑"]}] * bool((values > top).any())
        return parts.labelled(trace, [*arrow, parts.number(values, form), f" {words}"], values)

    def keyed(self, name: str, words: str, colour: str, dash: str = "dash") -> Json:
        key: Text = [parts.number(self.by_frame(name), "percent"), f" {words}"]
        return self.trace(name, words.removeprefix("of "), colour, 1.5, dash=dash, key=key)

    def behind(self, name: str, part: str) -> list[Json]:
        """Other rates, and the pins, whose names stand under the stage."""
        others = [_curve(run, name) for run in self.look.other_rates]
        faint = [self.axis.faint_lines(others, LADDER_POINTS, INK)] if others else []
        pins = [self.axis.line(getattr(pin, part), PIN_POINTS, pin.name, pin.colour, 3) for pin in self.look.pins]
        return list(map(parts.unlisted, (*faint, *pins)))

    def cursors(self, *marked: tuple[str, str]) -> list[Json]:
        run = self.runs[0]
        if self.places is None:
            across, veil = self.axis.places(np.array([run.path.epochs[-1] for run in self.runs])), []
        else:
            across = self.axis.places(run.path.epochs[self.places])
            veil = [parts.veil(np.r_[across[:-1], np.nan])]
        return [
            *veil,
            *(parts.dot(across, self.by_frame(name), colour) for name, colour in marked if name in run.curves),
        ]


def _curve(run: Run, name: str) -> Curve:
    return Curve(run.path.epochs, run.curves[name])


def loss_panel(curves: Curves) -> Panel:
    run, look = curves.runs[0], curves.look
    rows, penalised = f"{run.setup.problem.cases.unit}s", run.settings.l1 or run.settings.l2
    data, y = curves.behind("loss", "loss"), _loss_axis(curves)
    top = 10 ** y["range"][1] if y["type"] == "log" else y["range"][1]
    if "test_loss" in run.curves:
        data.append(curves.labelled("test_loss", "fixed", f"on\ntest {rows}", ACCENT, top=top))
    words = "with\nthe penalty" if penalised else f"on\ntraining {rows}"
    data.append(curves.labelled("loss", "fixed", words, INK, top=top))
    if look.detailed and not look.unfinished and run.optimum:
        lowest = run.optimum.loss
        data.append(
            parts.level(curves.axis.span, lowest, "lowest possible", key=[f"{lowest:.3f} is the lowest possible"])
        )
    layout = {"xaxis": curves.axis.layout(), "yaxis": y}
    overlays = curves.cursors(("test_loss", ACCENT), ("loss", INK))
    title = "Loss: how surprised the model is"
    return Panel("loss", title, data, layout, overlays, subject=run.settings.dataset)


def _loss_axis(curves: Curves) -> Json:
    run = curves.runs[0]  # of a ladder, the slowest: the fastest would set the range by blowing up
    losses = [run.curves[name] for name in ("loss", "test_loss") if name in run.curves]
    highest = max(float(loss.max()) for loss in (*losses, *(pin.loss.values for pin in curves.look.pins)))
    if highest > 1000 * max(losses[0][0], 1):  # a run that blows up would flatten all the rest
        return parts.axis("loss", (-2, np.log10(highest) + 0.3), type="log", nticks=5)
    room = 1 if curves.places is None else 0  # for the rates that overshoot
    return parts.axis("loss", (0, 1.06 * max(highest, room)), nticks=5)


def accuracy_panel(curves: Curves) -> Panel:
    run = curves.runs[0]
    data = [
        *curves.behind("threshold_accuracy", "accuracy"),
        *(_accuracy_details(curves) if curves.look.detailed else ()),
        curves.labelled("sampled_accuracy", "percent", "right\nby sampling", SAMPLED, 1.2),
        curves.labelled("threshold_accuracy", "percent", "right\nby threshold", INK),
    ]
    # A random start can score anything, so it does not set the range unless the run stays there.
    trained = [
        run.curves[name][min(1, len(run.path.epochs) - 1) :] for name in ("threshold_accuracy", "sampled_accuracy")
    ]
    lowest = min(
        0.4,
        *(values.min() for values in (*trained, *(pin.accuracy.values[1:] for pin in curves.look.pins)) if len(values)),
    )
    y = parts.share_axis("accuracy", (np.floor(5 * lowest) / 5 - 0.02, 1.02)) | {"dtick": 0.2}
    overlays = curves.cursors(("sampled_accuracy", SAMPLED), ("threshold_accuracy", INK))
    title = "Accuracy: how often it is right"
    return Panel(
        "accuracy", title, data, {"xaxis": curves.axis.layout(), "yaxis": y}, overlays, subject=run.settings.dataset
    )


def _accuracy_details(curves: Curves) -> list[Json]:
    run = curves.runs[0]
    data = [curves.keyed("expected_accuracy", "by sampling, on average", SAMPLED)]
    if curves.places is not None:
        few = at_most(len(run.path.epochs), 100)  # the band is smooth
        low, high = run.curves["sampled_low"][few], run.curves["sampled_high"][few]
        data.append(parts.band(curves.axis.places(run.path.epochs[few]), low, high, "95% of draws", SAMPLED_BAND))
    if "test_loss" in run.curves:
        test = curves.keyed(
            "test_threshold_accuracy", f"of test {run.setup.problem.cases.unit}s by threshold", ACCENT, "solid"
        )
        test["meta"]["key"] += [", ", parts.number(curves.by_frame("test_sampled_accuracy"), "percent"), " by sampling"]
        data.append(test)
    majority = run.setup.majority
    key = [f"{majority:.1%} by always guessing the commoner class"]
    return [*data, parts.level(curves.axis.span, majority, "the commoner class", MUTED, key)]
