"""Choosing a threshold when one kind of error costs more than the other."""

import numpy as np

from core import Settings
from core.evaluate.metrics import Judged, cost_threshold
from core.figures import parts
from core.rules import Rule
from core.stage.colours import ACCENT, CLASS_COLOURS, CLASS_SHAPES, INK
from core.stage.spec import Json, Panel, Slider, Stage, Text
from core.streams import Stream
from core.types import Floats

from ..session.looking import Knob
from ..session.visitor import Visitor
from ..stage import component as stage
from . import Content, Lesson, Question, answered, place_of, preset, slid_to, trained

ALARM, MISS, EXAMPLE = 10, 90, 0.2  # the costs in dollars, and the question's probability
THRESHOLDS = np.arange(1, 100) / 100
THRESHOLD = Knob("threshold", Rule("view", "Threshold", "number", 0, 1), 0.5)
PARTS = preset("rare_class", test_share=0, false_positive_cost=ALARM, false_negative_cost=MISS)


def experiment(me: Visitor) -> Settings:
    return PARTS.but(threshold=slid_to(me, THRESHOLD, THRESHOLDS))


def content(me: Visitor) -> Content:
    run = trained(PARTS)
    rows = run.setup.training.rows
    judged = Judged(rows.y, rows.X @ run.weights)
    at = judged.at(THRESHOLDS)
    bill, accuracy = ALARM * at["fp"] + MISS * at["fn"], at["accuracy"]
    even = cost_threshold(ALARM, MISS)
    usual, chosen = place_of(THRESHOLD.default, THRESHOLDS), place_of(even, THRESHOLDS)
    panels = [_parts_panel(judged, run.setup.problem.outcome.names), _bill_panel(bill, even if answered(me) else None)]
    footer: Text = [
        *("False alarms: ", parts.number(at["fp"], "whole"), f" × ${ALARM}. "),
        *("Missed faults: ", parts.number(at["fn"], "whole"), f" × ${MISS}. "),
        *("In all: $", parts.number(bill, "whole"), ". "),
        *("Accuracy: ", parts.number(accuracy, "percent"), "."),
    ]
    slider = Slider("Threshold", THRESHOLDS, usual, "percent")
    shipping, scrapping = EXAMPLE * MISS, (1 - EXAMPLE) * ALARM
    # Markdown would read the words between two bare dollar signs as a formula.
    return Content(
        f"A model gives each of {len(rows)} parts a probability of being faulty, and the factory scraps those that "
        rf"reach the **threshold**. Scrapping a sound part is a **false alarm**, and wastes \${ALARM}. Shipping a "
        rf"faulty one is a **missed fault**, and costs \${MISS}. Drag the threshold to make the bill as small as you "
        "can.",
        [Stage("costs", panels, [stage.linked(me, THRESHOLD.name, slider)], footer)],
        Question(
            f"A part has a {EXAMPLE:.0%} chance of being faulty. Which costs less, on average?",
            ["Ship it: it is probably sound", "Scrap it", "They cost the same"],
            "Scrap it",
            rf"Shipping risks {EXAMPLE:.0%} × \${MISS} = \${shipping:.0f}, and scrapping only {1 - EXAMPLE:.0%} × "
            rf"\${ALARM} = \${scrapping:.0f}. They break even at {ALARM} ÷ ({ALARM} + {MISS}) = {even:.0%}. That "
            rf"threshold, instead of {THRESHOLDS[usual]:.0%}, cuts the bill from \${bill[usual]:,.0f} to "
            rf"\${bill[chosen]:,.0f}, though accuracy falls from {accuracy[usual]:.0%} to {accuracy[chosen]:.0%}.",
        ),
    )


def _parts_panel(judged: Judged, names: tuple[str, str]) -> Panel:
    heights = judged.y + Stream.JITTER.of(PARTS.seed).uniform(-0.35, 0.35, len(judged))
    data = []
    for label, name in enumerate(names):
        own = judged.y == label
        style = CLASS_COLOURS[label], CLASS_SHAPES[label], 5 + 3 * label
        data.append(parts.points(judged.p[own], heights[own], name, *style, key=(), hoverinfo="x+name"))
    # A box from the threshold to the right-hand edge, whose other three sides are out of sight.
    corners = {"x": {"each": [THRESHOLDS, THRESHOLDS, np.array([2.0]), np.array([2.0])]}}
    shade: Json = {"fill": "toself", "fillcolor": "rgba(128,128,128,0.2)", "hoverinfo": "skip"}
    data.append(parts.line(None, [-1, 2, 2, -1], "scrapped", INK, live=corners, **shade))
    layout = {
        "xaxis": parts.share_axis("probability of a fault"),
        "yaxis": parts.label_axis("really", names) | {"showgrid": False},
    }
    return Panel("parts", "The parts", data, layout)


def _bill_panel(bill: Floats, even: float | None) -> Panel:
    top = 1.08 * float(bill.max())
    data = [parts.line(THRESHOLDS, bill, "bill", ACCENT, 3, key=["$", parts.number(bill, "whole")])]
    if even:
        data.append(parts.line([even, even], [0, top], f"break-even, {even:.0%}", INK, 1.5, "dash"))
    layout = {"xaxis": parts.share_axis("threshold"), "yaxis": parts.axis("dollars", (0, top))}
    return Panel("bill", "The bill", data, layout, [parts.dot(THRESHOLDS, bill, size=13)])


LESSON = Lesson("When errors differ in cost", content, experiment)
