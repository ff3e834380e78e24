"""The controls that every page shares."""

from itertools import combinations

import streamlit as st

from core.prepare.suggest import unsuitable

from ..session.visitor import Visitor
from .controls import choose, choose_many, ladder, setting
from .share import share_button
from .text import say

RATES = [float(f"{digit}e{power}") for power in range(-4, 3) for digit in (1, 2, 3, 5)][:-3]
EPOCHS = [digit * 10**power for power in range(6) for digit in (1, 2, 3, 5)][:-3]
MOST_PAIRS = 1000


def sidebar(me: Visitor, training: bool = True) -> None:
    """Without `training`, only what changes the best fit is shown."""
    settings = me.settings
    titles = {key: dataset.title for key, dataset in me.datasets.items()}
    choose("Dataset", "dataset", titles, settings.dataset, me.open_dataset)
    if not settings.present or settings.points:  # a drawing's story is its instructions
        say(me.dataset.story, "small")
    if me.dataset.fixed is None and not me.dataset.settings.points and not settings.present:
        left, right = st.columns(2)
        with left:
            setting("size", slider=True, step=20)
        with right:
            setting("noise", slider=True, step=0.05)
    offered = me.remember("offered", (me.table, settings.target), lambda: _offered(me))
    choose_many(
        "Features",
        "features",
        list(dict.fromkeys([*offered, *chosen_features(me)])),
        chosen_features(me),
        lambda names: set_features(me, names),
        placeholder="Choose a feature",
    )
    if training:
        ladder("learning_rate", RATES, step=0.1, help="How far each step goes. Too low crawls; too high overshoots.")
        ladder("epochs", EPOCHS, step=100, help="An epoch is one pass through the training rows.")
    if not settings.present:
        more = st.expander("More options", key="more options", on_change="rerun")
        if more.open:
            with more:
                _terms(me)
                if training:
                    _training(me)
                setting("threshold", step=0.05, help="A row is classed positive when its probability is at least this.")
                setting("seed", help="Decides the split, the starting weights and the sampled draws.")


def footer(me: Visitor) -> None:
    setting("present")
    share_button(me)


def _offered(me: Visitor) -> list[str]:
    """IDs and free text can be ticked on the Data page, beside the reason why they were left out."""
    columns = (column for column in me.table.columns if column is not me.table[me.settings.target or ""])
    return [c.name for c in columns if c.kind not in ("text", "empty") and "constant" not in unsuitable(c)]


def chosen_features(me: Visitor) -> list[str]:
    return [column.name for column in me.setup(me.settings).problem.columns]


def set_features(me: Visitor, names: list[str]) -> None:
    me.change(features=names, interactions=[pair for pair in me.settings.interactions if set(pair) <= set(names)])


def _terms(me: Visitor) -> None:
    setting("degree", slider=True, help="Adds powers and products of the number features, which bend the boundary.")
    features = chosen_features(me)
    pairs = {pair: " × ".join(pair) for pair in list(combinations(features[:100], 2))[:MOST_PAIRS]}
    pairs = {pair: title for pair, title in pairs.items() if pair[::-1] not in me.settings.interactions}
    pairs |= {pair: " × ".join(pair) for pair in me.settings.interactions}
    choose_many(
        "Interactions",
        "interactions",
        pairs,
        me.settings.interactions,
        lambda chosen: me.change(interactions=chosen),
        placeholder="None",
        help="Lets one feature's effect depend on another, by adding their product.",
    )


def _training(me: Visitor) -> None:
    setting("optimiser", help="Momentum carries part of each step into the next, like a rolling ball.")
    if me.settings.optimiser == "momentum":
        setting("momentum", step=0.05)
    setting("batch_size", step=8, help="Rows used for each step. 0 uses them all.")
    setting("penalty", help="Adds the size of the weights to the loss, which guards against overfitting.")
    if me.settings.penalty != "none":
        setting("strength", step=0.01)
    setting("test_share", slider=True, step=0.05, help="The run never trains on these rows, so they judge it fairly.")
    setting("standardise", help="Gives every feature mean 0 and spread 1, so that one rate suits them all.")
    setting("summed", help="Some courses sum instead of averaging. That multiplies the rate by the number of rows.")
