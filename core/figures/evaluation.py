"""The Evaluate page's charts."""

import numpy as np

from ..evaluate.metrics import Judged
from ..evaluate.sampling import running_histogram
from ..stage.colours import (
    ACCENT,
    CLASS_COLOURS,
    INK,
    MUTED,
    SAMPLED,
    SAMPLED_BAND,
)
from ..stage.spec import Action, Json, Panel, Slider, Stage, Text
from ..types import Floats
from . import parts

Names = tuple[str, str]
BINS = 25


def confusion(names: Names, cell: dict[str, Text]) -> list[list[Text]]:
    return [
        [[], [f"Said {names[1]}"], [f"Said {names[0]}"]],
        [[f"Really {names[1]}"], cell["tp"], cell["fn"]],
        [[f"Really {names[0]}"], cell["fp"], cell["tn"]],
    ]


def threshold_stage(
    judged: Judged, names: Names, threshold: float, unit: str = "row", edit: Action | None = None
) -> Stage:
    thresholds = np.unique([*np.arange(1, 100) / 100, 0.001, 0.002, 0.005, 0.995, 0.998, 0.999, threshold])
    at, curve = judged.at(thresholds), judged.curve()

    def share(name: str, absent: str) -> Json:
        return parts.number(at[name], "percent", f"none: {absent}")

    figures: list[list[Text]] = [
        [["Figure"], ["Value"]],
        [
            [f"Accuracy: {unit}s classed rightly"],
            [share("accuracy", ""), " (", share("accuracy_low", ""), " to ", share("accuracy_high", ""), ")"],
        ],
        [[f"Precision: right when it says {names[1]}"], [share("precision", "it never says so")]],
        [[f"Recall: share of {names[1]} found"], [share("recall", f"no such {unit}s")]],
        [[f"Specificity: share of {names[0]} found"], [share("specificity", f"no such {unit}s")]],
        [["F1: precision and recall together"], [parts.number(at["f1"], "fixed", "none: no positives")]],
    ]
    counts: dict[str, Text] = {name: [parts.number(at[name], "whole")] for name in ("tp", "fn", "fp", "tn")}
    panels = [
        Panel(
            "confusion",
            "Confusion matrix",
            table=confusion(names, counts),
            caption=[f"Always saying the commoner class gets {judged.baseline['accuracy']:.1%} right."],
        ),
        Panel("figures", "At this threshold", table=figures),
        _histograms(judged, names, thresholds),
    ]
    if judged.has_both:
        roc = [
            parts.line(curve["false_positive_rate"], curve["recall"], "ROC", ACCENT, key=()),
            guessing_line(),
        ]
        panels.append(
            Panel(
                "roc",
                "ROC curve",
                roc,
                roc_axes(),
                [parts.dot(at["false_positive_rate"], at["recall"], size=11)],
                height=185,
            )
        )
        steps = parts.line(curve["recall"], curve["precision"], "precision", ACCENT, key=())
        steps["line"]["shape"] = "vh"
        axes = {"xaxis": parts.share_axis("recall"), "yaxis": parts.share_axis("precision")}
        data = [steps, parts.level((0, 1), judged.share, "guessing")]
        panels.append(
            Panel(
                "precision",
                "Precision and recall",
                data,
                axes,
                [parts.dot(at["recall"], at["precision"], size=11)],
                height=185,
            )
        )
    slider = Slider("Threshold", thresholds, int(np.searchsorted(thresholds, threshold)), edit=edit)
    return Stage("threshold", panels, [slider], grid="threshold", stamp=f"{threshold:g}")


def guessing_line() -> Json:
    return parts.line([0, 1], [0, 1], "guessing", MUTED, 1.5, "dot")


def roc_axes() -> Json:
    return {"xaxis": parts.share_axis("false alarms: 1 − specificity"), "yaxis": parts.share_axis("recall")}


def _histograms(judged: Judged, names: Names, thresholds: Floats) -> Panel:
    centres = (np.arange(BINS) + 0.5) / BINS
    data = [parts.bars(centres, judged.histogram(label, BINS), names[label], CLASS_COLOURS[label]) for label in (0, 1)]
    data[1]["marker"]["pattern"] = {"shape": "/", "solidity": 0.15, "fillmode": "overlay"}
    layout = {"xaxis": parts.share_axis(f"P({names[1]})", (0, 1)), "yaxis": parts.axis("cases"), "bargap": 0.05}
    return Panel("histogram", "Probabilities", data, layout, [parts.cursor(thresholds)], height=185)


def calibration_panel(judged: Judged, names: Names, unit: str = "row", fewest: int = 1) -> Panel:
    """A group of fewer than `fewest` rows has no point."""
    every = judged.calibration()
    groups = {name: values[every["rows"] >= fewest] for name, values in every.items()}
    label = f"a group of {unit}s, with its 95% interval"
    whiskers = parts.whiskers(groups["seen"], groups["low"], groups["high"], ACCENT)
    data = [
        parts.line([0, 1], [0, 1], "perfectly calibrated", MUTED, 1.5, "dot"),
        parts.points(groups["said"], groups["seen"], label, ACCENT, size=9, error_y=whiskers),
    ]
    layout = {
        "xaxis": parts.share_axis(f"P({names[1]}) that the model gave"),
        "yaxis": parts.share_axis(f"share really {names[1]}"),
    }
    return Panel("calibration", "Calibration", data, layout, height=340)


def draws_panel(judged: Judged, accuracies: Floats, by_threshold: float, growing: bool = False) -> Panel:
    """With `growing`, frame k shows the first k + 1 draws."""
    edges, tally = running_histogram(accuracies, len(judged))
    heights = np.pad(np.repeat(tally, 2, axis=1), ((0, 0), (1, 1)))
    top, expected = 1.1 * float(tally.max()), judged.sampled.value
    live = {"y": {"row": heights if growing else heights[-1:]}}
    data = [
        parts.line(np.repeat(edges, 2), None, "draws", SAMPLED, 1, live=live, fill="toself", fillcolor=SAMPLED_BAND),
        parts.line([expected] * 2, [0, top], f"{expected:.1%} on average", SAMPLED, 2.5, "dash"),
        parts.line([by_threshold] * 2, [0, top], f"{by_threshold:.1%} by threshold", INK, 2.5),
    ]
    low, high = min(edges[0], by_threshold) - 0.01, max(edges[-1], by_threshold) + 0.01
    layout = {"xaxis": parts.axis("accuracy", (low, high), tickformat=".1~%"), "yaxis": parts.axis("draws", (0, top))}
    overlays = [parts.dot(accuracies, [0.03 * top], SAMPLED, 13)] if growing else []
    return Panel("draws", "Sampled accuracy", data, layout, overlays, height=280)


def shares_panel(names: Names, truth: float, by_threshold: float, sampled: float, unit: str = "row") -> Panel:
    values = [sampled, by_threshold, truth]
    texts = [f"{value:.1%}" for value in values]
    data = [
        parts.bars(
            values,
            [0, 1, 2],
            "",
            CLASS_COLOURS[1],
            orientation="h",
            text=texts,
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
    ]
    layout = {
        "xaxis": parts.share_axis(f"share of {unit}s called {names[1]}", (0, min(1.25 * max(values) + 0.02, 1.15))),
        "yaxis": parts.label_axis("", ["by sampling", "by threshold", "really"]),
    }
    return Panel("shares", "Class shares", data, layout, height=280)
