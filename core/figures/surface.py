"""The model among its data points: a curve, a map, a 3D surface, or the sigmoid over z."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..explore.points import Shown, observed_shares, shown_rows
from ..explore.slices import Axis, axis_features, slice_of
from ..fitting.objective import logit, sigmoid
from ..models.run import Setup
from ..prepare.features import Category, Feature, learn_quantity
from ..prepare.recipe import Recipe
from ..settings import Settings
from ..stage.colours import CLASS_COLOURS, CLASS_SHAPES, INK, MUTED, PAPER, SURFACE
from ..stage.spec import Json, Panel
from ..types import Floats
from ..words import chance, count, listing
from . import marks, parts
from .look import PLAIN, Look

MOST_POINTS = 1000
BASIS_CELLS = 12_000  # points × terms that the view along z may send
AXIS_IN_3D = {"gridcolor": "#999", "nticks": 5}
PIN_WIDTH = 4  # so that a pin shows on both sides of a run that lies on top of it
LIFT = 0.03  # in 3D, so that a point is not inside the surface where that is flat


def boundary(recipe: Recipe, weights: Floats, x: Axis, y: Axis, threshold: float) -> Json:
    return {
        "boundary": _product(recipe, weights, x, y) | {"x": x.positions, "y": y.positions, "level": logit(threshold)}
    }


def _product(recipe: Recipe, weights: Floats, x: Axis, y: Axis | None) -> Json:
    cut = slice_of(recipe, x, y)
    return {"weights": np.atleast_2d(weights) @ cut.fold, "across": cut.across, "up": cut.up if y else None}


def feature_count(settings: Settings, recipe: Recipe) -> int:
    """A drawing keeps its two axes, whichever of them the model uses."""
    return 2 if settings.dataset == "drawn" else len(recipe.features)


def view_of(settings: Settings, recipe: Recipe) -> str:
    """Many features open along z, since a row's place on a slice does not show its probability."""
    features = feature_count(settings, recipe)
    if not features or (settings.view == "auto" and features > 2 and not settings.axes):
        return "z"
    return "map" if settings.view == "auto" or (settings.view == "3d" and features == 1) else settings.view


def map_axes(setup: Setup, weights: Floats, settings: Settings) -> list[Axis]:
    if settings.dataset != "drawn":
        return [Axis.of(feature) for feature in axis_features(setup.training, weights, settings.axes)]
    columns = [setup.problem.table[name] for name in "xy"]
    return [
        Axis.of(replace(learn_quantity(column, column.values, False), is_yes_no=False), (0, 10)) for column in columns
    ]


def surface_panel(
    setup: Setup,
    weights: Floats,
    settings: Settings,
    look: Look = PLAIN,
    path: Floats | None = None,
    axes: Sequence[Axis] = (),
) -> Panel:
    """`weights` has a row for each frame. The run's own `path`, if the frames are not that, sets the axes."""
    recipe, path = setup.training.recipe, weights if path is None else path
    along_z = view_of(settings, recipe) == "z"
    most = int(np.clip(BASIS_CELLS // len(recipe.names), 30, MOST_POINTS)) if along_z else MOST_POINTS
    shown = shown_rows(setup, 0 if look.without_rows else most)
    view = _View(setup, weights, settings, shown, look)
    panel = view.along_z(path) if along_z else view.over(axes or map_axes(setup, path[-1], settings))
    notes = [*panel.caption]
    if 0 < len(shown.index) < shown.total:
        notes.append(f"Showing {len(shown.index):,} of {shown.total:,} {view.unit}s. ")
    return replace(panel, caption=notes, subject=settings.dataset)


def _height_for(feature: Feature) -> int:
    """A line of text for each level, or 0 where the usual height will do."""
    return 12 * len(feature.steps) + 160 if len(feature.steps) > parts.MANY_LEVELS else 0


@dataclass(frozen=True)
class _View:
    setup: Setup
    weights: Floats
    settings: Settings
    shown: Shown
    look: Look

    @property
    def recipe(self) -> Recipe:
        return self.setup.training.recipe

    @property
    def classes(self) -> tuple[str, ...]:
        return self.setup.problem.outcome.names

    @property
    def unit(self) -> str:
        return self.setup.problem.cases.unit

    @property
    def chance(self) -> str:
        return f"P({self.classes[1]})"

    @property
    def title(self) -> str:
        return f"Probability of {self.classes[1]}"

    @property
    def heights(self) -> Floats:
        """Each row at 0% or 100%, by its class."""
        return self.shown.positive + self.shown.jitter(0.05, 3)

    def points(self, x: Floats | None, y: Floats, live: Json | None = None) -> list[Json]:
        if self.look.without_rows:
            return []
        shown, size = self.shown, marks.point_size(len(self.shown.index))
        hollow = shown.is_test if self.look.detailed and self.setup.test else None
        points = marks.class_points(x, y, shown.positive, hollow, size, live=live, hoverinfo="x+y")
        points["meta"]["rows"] = shown.index
        data = [*marks.class_key(self.classes), points]
        if hollow is not None:
            data.append(marks.hollow_key(f"test {self.unit}"))
        if self.look.detailed and x is not None:
            data.append(marks.crosses(x, y, shown.wrong(self.weights, self.settings.threshold), size))
        return data

    def over(self, axes: Sequence[Axis]) -> Panel:
        features, drawn = [axis.feature for axis in axes], self.settings.dataset == "drawn"
        places, caption = self.shown.positions(self.setup.problem.table, features), self.held(features)
        if not self.look.without_rows:
            exact, places = places, places if drawn else self.shown.spread(places, features)
            axes = [axis.holding(values) for axis, values in zip(axes, places, strict=True)]
            caption += self.placing(exact, places)
        layout = {
            name: parts.feature_axis(axis.feature, axis.positions[[0, -1]].tolist())
            for name, axis in zip(("xaxis", "yaxis"), axes, strict=False)
        }
        if len(axes) == 1:
            return self.curve(axes[0], places[0], layout, caption)
        edge = boundary(self.recipe, self.weights, axes[0], axes[1], self.settings.threshold)
        surface = {
            "x": axes[0].positions,
            "y": axes[1].positions,
            "showscale": False,
            "hovertemplate": "P = %{z:.1%}<extra></extra>",
            "meta": {"live": {"z": edge["boundary"] | {"sigmoid": True}}},
        }
        if self.settings.view == "3d":
            return self.in_3d(surface, places, layout, caption)
        data = [
            surface | {"type": "heatmap", "colorscale": SURFACE, "zmin": 0, "zmax": 1, "zsmooth": "fast"},
            *(self.points(places[0], places[1]) or self.shading_key()),
        ]
        for pin in self.look.pins:
            live = boundary(pin.model.recipe, pin.model.weights, axes[0], axes[1], pin.model.threshold)
            data.append(parts.unlisted(parts.line(None, None, pin.name, pin.colour, PIN_WIDTH, live=live)))
        data.append(parts.line(None, None, f"P = {chance(self.settings.threshold)}", live=edge, hoverinfo="skip"))
        return Panel(
            "surface", self.title, data, layout, caption=caption, height=_height_for(features[1]), is_drawing=drawn
        )

    def shading_key(self) -> list[Json]:
        sides = zip(self.classes, (SURFACE[0][1], SURFACE[-1][1]), strict=True)
        return [parts.line([None], [None], f"{name} is likelier", str(colour), 0) for name, colour in sides]

    def placing(self, exact: Floats, places: Floats) -> list[str]:
        placeless = np.isnan(exact).any(axis=0)
        notes = []
        if np.mean((exact != places).any(axis=0) & ~placeless) > 0.05:
            notes.append(f"{self.unit.title()}s on one spot are spread a little. ")
        if placeless.any():
            notes.append(f"Not drawn: {count(int(placeless.sum()), self.unit)} with a missing or new level. ")
        return notes

    def held(self, features: list[Feature]) -> list[str]:
        others = [
            f"{f.name} at its average effect" if isinstance(f, Category) else f"{f.name} = {f.text(f.median)}"
            for f in self.recipe.features
            if f.name not in [shown.name for shown in features]
        ]
        what = listing(others) if len(others) < 3 else f"the other {len(others):,} features at typical values"
        warning = ", so a point's own probability may differ" * (not self.look.without_rows)
        return [f"A slice, holding {what}{warning}. "] if others else []

    def curve(self, axis: Axis, x: Floats, layout: Json, caption: list[str]) -> Panel:
        def line(recipe: Recipe, weights: Floats, name: str, colour: str, width: float) -> Json:
            live = {"y": _product(recipe, weights, axis, None) | {"sigmoid": True}}
            return parts.unlisted(parts.line(axis.positions, None, name, colour, width, live=live))

        data = [
            *self.points(x, self.heights),
            parts.level(layout["xaxis"]["range"], self.settings.threshold, "threshold"),
            *(line(pin.model.recipe, pin.model.weights, pin.name, pin.colour, PIN_WIDTH) for pin in self.look.pins),
            line(self.recipe, self.weights, self.chance, INK, 2.5),
        ]
        if self.shown.is_counted and not self.look.without_rows:
            places, shares = observed_shares(self.setup.problem, axis.feature)
            data.append(parts.points(places[:MOST_POINTS], shares[:MOST_POINTS], "observed share", INK, "diamond", 9))
        layout["yaxis"] = parts.share_axis(self.chance, (-0.08, 1.08))
        return Panel("surface", self.title, data, layout, caption=caption)

    def in_3d(self, surface: Json, places: Floats, layout: Json, caption: list[str]) -> Panel:
        pale = [[0, "#94c1e4"], [0.5, "#b8b3ab"], [1, "#f3c682"]]  # so that the points stand out against it
        data: list[Json] = [surface | {"type": "surface", "colorscale": pale, "cmin": 0, "cmax": 1, "opacity": 0.65}]
        for label, name in enumerate(self.classes):
            rows = self.shown.positive == label
            x, y, z = places[0][rows], places[1][rows], np.full(rows.sum(), label + LIFT)
            shape, size = CLASS_SHAPES[label].replace("triangle-up", "diamond"), 0.42 * marks.point_size(len(rows))
            data.append(parts.points(x, y, name, CLASS_COLOURS[label], shape, size, type="scatter3d", z=z))
            data[-1]["marker"]["line"] = {"width": 1, "color": PAPER}
        axes = layout | {"zaxis": parts.share_axis(self.chance, (-0.02, 1.02 + 2 * LIFT))}
        scene: Json = {
            name: {k: v for k, v in a.items() if k != "automargin"}
            | {"title": {"text": a["title"]["text"]}}
            | AXIS_IN_3D
            for name, a in axes.items()
        }
        scene |= {"aspectmode": "cube", "camera": {"eye": {"x": -0.95, "y": -2.0, "z": 0.9}, "center": {"z": -0.15}}}
        layout = {"scene": scene, "margin": dict.fromkeys("lrtb", 0)}
        return Panel("solid", self.title, data, layout, caption=["Drag to turn it. ", *caption])

    def along_z(self, path: Floats) -> Panel:
        cut = logit(self.settings.threshold)
        by_frame = self.shown.log_odds(self.weights)
        ends = np.abs(by_frame if path is self.weights else self.shown.log_odds(path)).max()
        reach = float(np.clip(1.05 * max(ends, abs(cut)), 4, 1e30))
        z = np.unique(np.concatenate([np.linspace(-reach, reach, 60), np.linspace(-6, 6, 60)]))
        data = [
            parts.line(z, sigmoid(z), self.chance, INK, 2.5, key=()),
            *self.points(None, self.heights, {"x": {"weights": self.weights, "across": self.shown.X.T}}),
            parts.line([cut, cut], [-0.08, 1.08], "threshold", MUTED, 1.5, "dot"),
        ]
        across = f"z, the log-odds of each {self.unit}"
        layout = {"xaxis": parts.axis(across, (-reach, reach)), "yaxis": parts.share_axis("probability", (-0.08, 1.08))}
        caption = [] if self.recipe.features else ["With no features, every row gets the same z. Choose a feature. "]
        lost = parts.beyond(by_frame, reach, f"{self.unit.title()}s")
        return Panel("surface", self.title, data, layout, caption=[*caption, *lost])
