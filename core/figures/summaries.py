"""Charts of the data itself: rates by level, a number in each class, and the features that move together."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..explore.associations import Associations
from ..explore.by_class import Rates, Spreads, Summary
from ..stage.colours import CLASS_COLOURS, INK, MUTED
from ..stage.spec import Json, Panel
from ..words import percent
from . import parts

LINE = 29  # pixels, as in the table beside the chart
MOST_FEATURES, MOST_LABELLED = 30, 10
STRENGTH = [[0, "rgba(125,95,220,0.04)"], [1, "rgba(125,95,220,0.85)"]]


def summary_panels(summaries: Sequence[Summary]) -> Iterator[Panel]:
    """For each, its chart and then its table."""
    for place, summary in enumerate(summaries):
        name = f"summary-{place}"
        yield _rates_panel(name, summary) if isinstance(summary, Rates) else _spreads_panel(name, summary)
        yield Panel(f"{name}-table", "", table=[[[cell[:80]] for cell in line] for line in summary.table])


def _rates_panel(name: str, found: Rates) -> Panel:
    places = np.arange(len(found.levels))[::-1]
    hover = [f"{e:,} of {n:,}: {percent(e / n)}" for e, n in zip(found.events, found.counts, strict=True)]
    style: Json = {"orientation": "h", "width": 0.6, "hovertext": hover, "hoverinfo": "text"}
    data = [
        parts.unlisted(parts.bars(found.rates, places, "rate", CLASS_COLOURS[1], **style)),
        parts.line([found.overall] * 2, [-0.5, len(places) - 0.5], f"all: {percent(found.overall)}", MUTED, 1.5, "dot"),
    ]
    top = min(1.15 * float(found.rates.max()), 1.02) or 1
    layout = {
        "xaxis": parts.share_axis(f"rate of {found.positive}", (0, top)) | {"tickformat": ".3~p"},
        "yaxis": parts.label_axis("", found.levels[::-1], longest=24) | {"showgrid": False},
    }
    return Panel(name, found.title, data, layout, height=50 + LINE * len(places), subject=found.title)


def _spreads_panel(name: str, found: Spreads) -> Panel:
    data: list[Json] = []
    for label, spread in enumerate(found.each):
        if not spread.count:
            continue
        lowest, lower, median, upper, highest = spread.quartiles
        at, colour, listed = 1 - label, CLASS_COLOURS[label], None if not data else ()
        marks = (("median", median, "line-ns-open", 20), ("mean", spread.mean, "diamond", 8))
        data += [
            parts.line([lowest, highest], [at, at], colour=colour, width=1.5),
            parts.line([lower, upper], [at, at], colour=colour, width=16),
            *(
                parts.unlisted(
                    parts.points([x], [at], what, INK, shape, size, key=listed, hoverinfo="text")
                    | {"hovertext": f"{what} {found.text(x)}"}
                )
                for what, x, shape, size in marks
            ),
        ]
    across = parts.axis("line: all values · box: the middle half · | median · ◆ mean")
    across["title"]["font"] = {"size": 11}
    if found.is_date and found.overall.count:
        days = np.linspace(found.overall.quartiles[0], found.overall.quartiles[-1], 3).tolist()
        across |= {"tickvals": days, "ticktext": list(map(found.text, days)), "automargin": True}
    layout = {"xaxis": across, "yaxis": parts.label_axis("", found.classes[::-1], longest=24) | {"showgrid": False}}
    return Panel(name, found.title, data, layout, height=50 + 2 * LINE, subject=found.title)


def association_panel(found: Associations) -> Panel:
    """Each pair once: a row for every feature but the first, and a column for every one but the last."""
    places = found.arranged(MOST_FEATURES)
    across, down = places[:-1], places[:0:-1]
    pairs = [
        [found.pair(row, column) for column in across[: places.index(row)]] + [None] * (len(across) - places.index(row))
        for row in down
    ]
    known = [[pair if pair and not np.isnan(pair.value) else None for pair in row] for row in pairs]
    cells: Json = {
        "type": "heatmap",
        "z": [[pair and abs(pair.value) for pair in row] for row in known],
        "zmin": 0,
        "zmax": 1,
        "colorscale": STRENGTH,
        "colorbar": {"thickness": 10, "outlinewidth": 0, "len": 0.8},
        "xgap": 1,
        "ygap": 1,
        "hoverongaps": False,
        "hoverinfo": "text",
        "hovertext": [
            [
                parts.safe(f"{p.first[:40]} and {p.second[:40]}") + f"<br>{p.measure}: {p.figure}" if p else ""
                for p in row
            ]
            for row in known
        ],
    }
    if len(places) <= MOST_LABELLED:
        figures = [[pair.figure if pair else "" for pair in row] for row in known]
        cells |= {"text": figures, "texttemplate": "%{text}", "textfont": {"color": INK}}
    layout = {
        axis: parts.label_axis("", [found.names[place] for place in shown], longest=22) | {"showgrid": False}
        for axis, shown in (("xaxis", across), ("yaxis", down))
    }
    caption = ["The stronger the colour, the more closely the two move together, in either direction. "]
    if len(places) < len(found.names):
        caption.append(f"These are the {len(places)} of {len(found.names):,} features that are in the strongest pairs.")
    height = 110 + min(34 * len(down), 260 + 6 * len(down))
    return Panel("related", "How closely each pair moves together", [cells], layout, caption=caption, height=height)
