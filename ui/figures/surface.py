"""The model among its data points: a curve, a map, a 3D surface, or the sigmoid over z."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core import Model, Settings
from core.explore.points import Shown, observed_shares, shown_rows
from core.explore.slices import Axis, axis_features, slice_of
from core.fitting.objective import logit, sigmoid
from core.models.run import Setup
from core.prepare.features import Category, Feature
from core.prepare.recipe import Recipe
from core.types import Floats, Mask
from core.words import listing

from ..session.edit import Edit
from ..stage.colours import (
    CLASS_COLOURS,
    CLASS_SHAPES,
    INK,
    MUTED,
    PIN_COLOURS,
    SURFACE,
)
from ..stage.spec import Json, Panel
from . import parts

MOST_POINTS = 1000
BASIS_CELLS = 12_000  # points × terms that the view along z may send


def boundary(recipe: Recipe, weights: Floats, x: Axis, y: Axis, threshold: float) -> Json:
    return {
        "boundary": _product(recipe, weights, x, y) | {"x": x.positions, "y": y.positions, "level": logit(threshold)}
    }


def _product(recipe: Recipe, weights: Floats, x: Axis, y: Axis | None) -> Json:
    cut = slice_of(recipe, x, y)
    return {"weights": np.atleast_2d(weights) @ cut.fold, "across": cut.across, "up": cut.up if y else None}


def surface_panel(
    setup: Setup, weights: Floats, settings: Settings, pins: Sequence[tuple[str, Model]] = (), click: Edit | None = None
) -> Panel:
    """`weights` has a row for each frame."""
    recipe = setup.training.recipe
    features = axis_features(recipe, settings.axes)
    along_z = settings.view == "z" or not features
    shown = shown_rows(setup, int(np.clip(BASIS_CELLS // len(recipe.names), 30, 600)) if along_z else MOST_POINTS)
    view = _View(setup, weights, settings, shown, pins, click)
    panel = view.along_z() if along_z else view.over(features)
    notes = [*panel.caption]
    if shown.is_counted:
        notes.append("Each point is one case, moved a little so that it shows. ")
    if len(shown.index) < shown.total:
        notes.append(
            f"Showing {len(shown.index):,} of {shown.total:,} {setup.problem.cases.unit}s; the figures use them all. "
        )
    return replace(panel, caption=notes, subject=settings.dataset)


@dataclass(frozen=True)
class _View:
    setup: Setup
    weights: Floats
    settings: Settings
    shown: Shown
    pins: Sequence[tuple[str, Model]]
    click: Edit | None

    @property
    def recipe(self) -> Recipe:
        return self.setup.training.recipe

    @property
    def chance(self) -> str:
        return f"P({self.setup.problem.outcome.names[1]})"

    def coordinates(self, feature: Feature, axis: int) -> Floats:
        return self.shown.positions(self.setup.problem.table, feature, axis)

    def groups(self) -> list[tuple[Mask, Json]]:
        """The rows of each class in each part of the split, and how to draw them."""
        found = []
        for is_test in (False, True):
            for label, name in enumerate(self.setup.problem.outcome.names):
                rows = (self.shown.positive == label) & (self.shown.is_test == is_test)
                style = {"name": f"{name}, test row" if is_test else name, "key": () if is_test else None}
                style |= {"colour": CLASS_COLOURS[label], "shape": CLASS_SHAPES[label] + "-open" * is_test}
                found += [(rows, style | {"size": 6 + label + 3 * (self.shown.total < 60)})] if rows.any() else []
        return found

    def scatter(self, x: Floats, y: Floats) -> list[Json]:
        bits = np.packbits(self.shown.wrong(self.weights, self.settings.threshold), axis=1)
        live = {"x": {"only": bits, "of": x}, "y": {"only": bits, "of": y}}
        size = 12 + 5 * (self.shown.total < 60)
        rings = parts.points(None, None, "classed wrongly", MUTED, "circle-open", size, live, hoverinfo="skip")
        return [*(parts.points(x[rows], y[rows], **style) for rows, style in self.groups()), rings]

    def title(self) -> str:
        return f"Probability of {self.setup.problem.outcome.names[1]}"

    def hollow(self) -> list[str]:
        return [f"Hollow points are test {self.setup.problem.cases.unit}s. "] if self.setup.test else []

    def over(self, features: list[Feature]) -> Panel:
        drawn = self.settings.dataset == "drawn"
        axes = [Axis.of(feature, (0, 10) if drawn else None) for feature in features]
        layout = {
            name: parts.feature_axis(a.feature, a.positions[[0, -1]].tolist())
            for name, a in zip(("xaxis", "yaxis"), axes, strict=False)
        }
        x = self.coordinates(features[0], 1)
        if len(features) == 1:
            return self.curve(axes[0], x, layout)
        y = self.coordinates(features[1], 2)
        edge = boundary(self.recipe, self.weights, axes[0], axes[1], self.settings.threshold)
        surface = {
            "x": axes[0].positions,
            "y": axes[1].positions,
            "showscale": False,
            "hovertemplate": "P = %{z:.1%}<extra></extra>",
        }
        surface["meta"] = {"live": {"z": edge["boundary"] | {"sigmoid": True}}}
        caption = [*self.held(features), *self.hollow()]
        if self.settings.view == "3d":
            return self.in_3d(surface, x, y, layout, caption)
        caption.insert(0, f"On the line, P = {self.settings.threshold:.3g}. ")
        data = [
            surface | {"type": "heatmap", "colorscale": SURFACE, "zmin": 0, "zmax": 1, "zsmooth": "fast"},
            *self.scatter(x, y),
            parts.line(None, None, "boundary", live=edge, key=(), hoverinfo="skip"),
        ]
        for (name, model), colour in zip(self.pins, PIN_COLOURS, strict=False):
            live = boundary(model.recipe, model.weights, axes[0], axes[1], model.threshold)
            data.append(parts.line(None, None, name, colour, live=live, key=(), hoverinfo="name"))
        return Panel("surface", self.title(), data, layout, caption=caption, click=self.click)

    def held(self, features: list[Feature]) -> list[str]:
        others = [
            f"{f.name} at its average effect" if isinstance(f, Category) else f"{f.name} = {f.text(f.median)}"
            for f in self.recipe.features
            if f not in features
        ]
        rest = " (medians)" * (len(others) > 4)
        return [f"A slice, holding {listing(others, 4)}{rest}. Rings use all features. "] if others else []

    def curve(self, axis: Axis, x: Floats, layout: Json) -> Panel:
        def probability(recipe: Recipe, weights: Floats) -> Json:
            return {"y": _product(recipe, weights, axis, None) | {"sigmoid": True}}

        data = [
            *self.scatter(x, self.shown.positive + self.shown.jitter(0.035, 3)),
            parts.level(layout["xaxis"]["range"], self.settings.threshold, "threshold"),
            parts.line(
                axis.positions, None, self.chance, INK, 2.5, live=probability(self.recipe, self.weights), key=()
            ),
        ]
        for (name, model), colour in zip(self.pins, PIN_COLOURS, strict=False):
            data.append(
                parts.line(axis.positions, None, name, colour, live=probability(model.recipe, model.weights), key=())
            )
        if self.shown.is_counted:
            places, shares = observed_shares(self.setup.problem, axis.feature)
            data.append(parts.points(places[:MOST_POINTS], shares[:MOST_POINTS], "observed share", INK, "diamond", 9))
        layout["yaxis"] = parts.share_axis(self.chance, (-0.08, 1.08))
        return Panel("surface", self.title(), data, layout, caption=self.hollow())

    def in_3d(self, surface: Json, x: Floats, y: Floats, layout: Json, caption: list[str]) -> Panel:
        colours = [[0, CLASS_COLOURS[0]], [0.5, "#e8e4de"], [1, CLASS_COLOURS[1]]]
        data = [surface | {"type": "surface", "colorscale": colours, "cmin": 0, "cmax": 1, "opacity": 0.85}]
        for rows, style in self.groups():
            style |= {"size": 3, "shape": style["shape"].replace("triangle-up", "diamond")}
            data.append(parts.points(x[rows], y[rows], **style, type="scatter3d", z=self.shown.positive[rows] * 1.0))
        axes = layout | {"zaxis": parts.share_axis(self.chance)}
        scene: Json = {
            name: {k: v for k, v in a.items() if k != "automargin"} | {"title": {"text": a["title"]["text"]}}
            for name, a in axes.items()
        }
        scene |= {"aspectmode": "cube", "camera": {"eye": {"x": -0.9, "y": -2.0, "z": 0.7}}}
        margin = dict.fromkeys("lrtb", 0)
        return Panel(
            "solid", self.title(), data, {"scene": scene, "margin": margin}, caption=["Drag to turn it. ", *caption]
        )

    def along_z(self) -> Panel:
        reach = float(np.clip(1.05 * np.abs(self.shown.log_odds(self.weights[-1])).max(), 4, 1e30))
        z = np.unique(np.concatenate([np.linspace(-reach, reach, 60), np.linspace(-6, 6, 60)]))
        heights = self.shown.positive + self.shown.jitter(0.035, 3)
        data = [parts.line(z, sigmoid(z), self.chance, INK, 2.5)]
        data.append(parts.line([logit(self.settings.threshold)] * 2, [-0.08, 1.08], "threshold", MUTED, 1.5, "dot"))
        for rows, style in self.groups():
            live = {"x": {"weights": self.weights, "across": self.shown.X[rows].T}}
            data.append(parts.points(None, heights[rows], **style, live=live))
        layout = {
            "xaxis": parts.axis("z, the log-odds", (-reach, reach)),
            "yaxis": parts.share_axis(self.chance, (-0.08, 1.08)),
        }
        caption = ["Each row stands at its own z. One on the other class's side of the threshold is classed wrongly. "]
        if not self.recipe.features:
            caption = ["With no features, every row gets the same z. Choose a feature in the sidebar. "]
        return Panel("surface", self.title(), data, layout, caption=[*caption, *self.hollow()])
