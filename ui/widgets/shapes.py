"""The controls for how one feature enters the model. They go inside a `together`."""

from typing import Any

from core.prepare.features import Category, Feature, Quantity
from core.prepare.shapes import SHAPES, Bands
from core.tables.values.labels import in_order

from ..session.choices import ChooseReference
from ..session.shaping import ChooseShape, Merge, SetEdges, edges_of, merged_groups
from ..session.visitor import Visitor
from .controls import choose, choose_many, control

SHAPING = "Square adds x², log uses ln x, a spline bends smoothly, and bands make the number a category."
MOST_MERGEABLE = 300


def feature_called(me: Visitor, name: str) -> Feature | None:
    return next((feature for feature in me.setup.training.recipe.features if feature.name == name), None)


def can_be_shaped(feature: Feature | None) -> bool:
    return isinstance(feature, Quantity) and not feature.is_yes_no


def shape_picker(feature: Quantity, label: str = "Shape", **more: Any) -> None:
    offered = [name for name, shape in SHAPES.items() if not (feature.is_date and shape.needs)]
    choose(label, ChooseShape(feature.name), offered, feature.shape.name, **{"width": 130} | more)


def edges_box(me: Visitor, feature: Quantity, label: str = "Bands start at") -> None:
    if edges := edges_of(me, feature.name):
        control("text", label, SetEdges(feature.name), 220, value=", ".join(edges))


def grouping_controls(me: Visitor, feature: Feature) -> None:
    """A number's band edges, or a category's merged levels; and the reference among them."""
    name = feature.name
    if isinstance(feature, Category):
        _merging(me, feature)
        first_label = {level: label for label, level in reversed(feature.merged)}
        levels = {first_label.get(level, level): level for level in in_order(feature.levels)}
        reference = first_label.get(feature.levels[0], feature.levels[0])
        choose("Reference level", ChooseReference(name), levels, reference, width=220)
    elif isinstance(feature.shape, Bands):
        edges_box(me, feature)
        rising = sorted(range(len(feature.groups)), key=feature.in_group)
        bands = {feature.exact_text(feature.in_group(group)): feature.groups[group] for group in rising}
        choose("Reference band", ChooseReference(name), bands, feature.exact_text(feature.in_group(0)), width=200)


def _merging(me: Visitor, feature: Category) -> None:
    labels = me.table[feature.name].labels.names
    if not 2 < len(labels) <= MOST_MERGEABLE:
        return
    groups = merged_groups(me, feature.name)
    has_room = all(len(group) > 1 for group in groups) and len(labels) - sum(map(len, groups)) > 1
    for number, group in enumerate(groups + [[]] * has_room):
        label = "Merge these levels" if not number else f"Merge these too ({number + 1})"
        choose_many(label, Merge(feature.name, number), labels, group, placeholder="None", width=260)
