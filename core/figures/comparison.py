"""Several models in the same charts."""

from collections.abc import Mapping

import numpy as np

from ..evaluate.comparison import Comparison
from ..evaluate.metrics import Estimate
from ..stage.colours import INK, MUTED, PIN_COLOURS
from ..stage.spec import Json, Panel, Stage
from . import parts
from .evaluation import guessing_line, roc_axes

COLOURS = ("#8466e0", *PIN_COLOURS, INK)  # by a model's number: the current one, those kept, and a saved one


def comparison_stage(found: Comparison, numbers: Mapping[str, int]) -> Stage:
    colours = {name: COLOURS[number % len(COLOURS)] for name, number in numbers.items()}
    panels = [_differences("loss-gaps", "Log loss", "left", found.log_loss_differences, colours)]
    if found.judged[found.baseline].has_both:
        panels += [_differences("auc-gaps", "AUC", "right", found.auc_differences, colours), _roc(found, colours)]
    key = [(colours[name], name + " (baseline)" * (name == found.baseline)) for name in found.trials]
    return Stage("comparison", panels, key=key)


def _differences(name: str, figure: str, better: str, gaps: dict[str, Estimate], colours: Mapping[str, str]) -> Panel:
    data = [parts.line([0, 0], [-0.5, len(gaps) - 0.5], "", MUTED, 1.5, "dot")]
    for place, (model, gap) in enumerate(reversed(gaps.items())):
        value, low, high = np.array([[gap.value], [gap.low], [gap.high]])
        interval: Json = {} if np.isnan(gap.low) else {"error_x": parts.whiskers(value, low, high, colours[model])}
        data.append(
            parts.points(value, [place], model, colours[model], size=10, key=(), hoverinfo="x+name", **interval)
        )
    ends = np.abs([(gap.value, gap.low, gap.high) for gap in gaps.values()])
    reach = 1.15 * ends[np.isfinite(ends)].max(initial=1e-4)
    layout = {
        "xaxis": parts.axis(f"difference: {better} is better", (-reach, reach), nticks=5),
        "yaxis": parts.label_axis("", list(reversed(gaps)), longest=22),
    }
    return Panel(name, f"{figure} against the baseline", data, layout, height=200)


def _roc(found: Comparison, colours: Mapping[str, str]) -> Panel:
    data = [guessing_line()]
    for name, judged in found.judged.items():
        curve, dash = judged.curve(), "dash" if name == found.baseline else "solid"
        data.append(
            parts.unlisted(parts.line(curve["false_positive_rate"], curve["recall"], name, colours[name], 2, dash))
        )
    return Panel("rocs", "ROC curves", data, roc_axes(), height=200)
