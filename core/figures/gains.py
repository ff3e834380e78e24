"""Gains, lift and profit, against how many rows are tried."""

import numpy as np

from ..evaluate.gains import HEADLINE_SHARE, Gains, Profit
from ..stage.colours import ACCENT, INK, MUTED
from ..stage.spec import Panel, Slider, Stage, Text
from ..types import Ints
from . import parts

STEPS, HEIGHT = 200, 230


def gains_stage(gains: Gains, profit: Profit | None = None) -> Stage:
    tried = gains.top(np.arange(1, STEPS + 1) / STEPS)
    if profit and profit.best:
        tried = np.append(tried, profit.best)
    tried = np.unique(tried)
    start = int(np.searchsorted(tried, gains.top(np.array([HEADLINE_SHARE]))[0]))
    panels = [
        _gains_panel(gains, tried),
        _lift_panel(gains, tried),
        *([_profit_panel(profit, tried)] if profit else []),
    ]
    return Stage(
        "gains", panels, [Slider(f"{gains.unit.title()}s tried", tried, start, "whole")], subject=gains.sentence
    )


def _gains_panel(gains: Gains, tried: Ints) -> Panel:
    share, found = tried / len(gains.judged), gains.found(tried)
    data = [
        parts.line(np.append(0, share), np.append(0, found), "the model", ACCENT),
        parts.line([0, gains.judged.share, 1], [0, 1, 1], "a perfect order", MUTED, 1, "dash"),
        parts.line([0, 1], [0, 1], "chance", MUTED, 1.5, "dot"),
    ]
    layout = {
        "xaxis": parts.share_axis(f"share of {gains.unit}s tried, likeliest first"),
        "yaxis": parts.share_axis(f"share of {gains.event} found"),
    }
    caption: Text = ["Trying ", parts.number(share, "percent"), " finds ", parts.number(found, "percent"), "."]
    return Panel("gains", "Gains", data, layout, [parts.dot(share, found)], caption, height=HEIGHT, scrubs=share)


def _lift_panel(gains: Gains, tried: Ints) -> Panel:
    share, lift = tried / len(gains.judged), gains.lift(tried)
    data = [parts.line(share, lift, "the model", ACCENT), parts.level((0, 1), 1, "chance")]
    layout = {
        "xaxis": parts.share_axis(f"share of {gains.unit}s tried, likeliest first"),
        "yaxis": parts.axis("times as many hits as chance", (0, 1.1 * lift.max())),
    }
    caption: Text = ["That is ", parts.number(lift, "cents"), " times what chance finds."]
    return Panel("lift", "Lift", data, layout, [parts.dot(share, lift)], caption, height=HEIGHT, scrubs=share)


def _profit_panel(profit: Profit, tried: Ints) -> Panel:
    amounts, rows, peak = profit.at(tried), int(tried[-1]), np.array([profit.best])
    data = [
        parts.line(np.append(0, tried), np.append(0, amounts), "the model", ACCENT),
        parts.line([0, rows], [0, amounts[-1]], "chance", MUTED, 1.5, "dot"),
        parts.points(peak, profit.at(peak), "the peak", INK, "diamond-open", 11),
    ]
    layout = {
        "xaxis": parts.axis(f"{profit.gains.unit}s tried, likeliest first", (-0.02 * rows, 1.02 * rows)),
        "yaxis": parts.axis("profit", zeroline=True, zerolinecolor=MUTED, automargin=True),
    }
    form = "whole" if np.abs(amounts).max() >= 1000 else "cents"
    caption: Text = ["Trying ", parts.number(tried, "whole"), " gives ", parts.number(amounts, form), "."]
    return Panel("profit", "Profit", data, layout, [parts.dot(tried, amounts)], caption, height=HEIGHT, scrubs=tried)
