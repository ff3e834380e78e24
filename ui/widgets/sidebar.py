"""The controls that every page shares."""

from contextlib import suppress
from itertools import combinations

import streamlit as st

from core import InputError
from core.prepare.conditions import in_words
from core.prepare.suggest import unsuitable
from core.words import count, listing

from ..session.cache import Halted
from ..session.choices import TO_UPLOAD, ClearFeatures, Include, OpenDataset, Reset, Tick
from ..session.looking import OpenDialog, Present
from ..session.project import SaveProject
from ..session.results import run_settings, saved_model, scored_title
from ..session.saved import LeaveSaved
from ..session.undo import Redo, Undo, last_step
from ..session.visitor import Visitor
from ..session.work import COUNTING, SAVED
from .bound import fold, setting
from .controls import button, choose, choose_many, control, switch, together
from .dials import dials
from .penalty import penalty_controls
from .saved import retrain_button
from .text import say
from .threshold import threshold_box

MOST_PAIRS, MOST_NAMED = 1000, 12
FORGETTING = "Clears this tab's files and choices from this browser and the server, for good."


def dataset_picker(me: Visitor) -> None:
    saved = {SAVED: f"Saved model: {me.work.saved.file.name}"} if me.work.saved else {}
    choose("Dataset", OpenDataset(), {TO_UPLOAD: "Upload your own…"} | saved | me.titles, me.work.subject)
    with st.container() if saved and not me.work.uses_saved else st.empty():
        if saved and not me.work.uses_saved:
            button("Back to the saved model", OpenDataset(SAVED))


def saved_controls(me: Visitor) -> None:
    """All that can still be changed is its threshold."""
    model = saved_model(me)
    features, (negative, positive) = [feature.name for feature in model.recipe.features], model.outcome.names
    used = f"{count(len(features), 'feature')}: {listing(features, MOST_NAMED)}" if features else "no features"
    say(f"It predicts {positive} against {negative}, from {used}.", "small")
    if title := scored_title(me):
        say(f"It scores {title}.", "small")
    with together("saved model", "column"):
        threshold_box(me)
        if me.work.second:
            retrain_button("Retrain on this file")
        button("Leave the saved model", LeaveSaved(), help="Goes back to the dataset that was open before.")


def model_controls(me: Visitor, training: bool) -> None:
    """Without `training`, only what changes the best fit is shown."""
    present, drawn = me.view.present, me.work.dataset == "drawn"
    if not present or drawn:  # a drawing's story is its instructions
        say(me.dataset.story, "small")
    settings = me.settings
    if me.dataset.fixed is None and not drawn and not present:
        for column, name, step in zip(st.columns(2), ("size", "noise"), (20, 0.05), strict=True):
            with column:
                setting(me, name, slider=True, step=step)
    spent = [getattr(settings, name) for name in ("target", *COUNTING)]
    offered = me.cache.remember(me.job("offered", settings).then("offered", *spent), lambda: _offered(me, spent))
    features = settings.features or ()
    choices = list(dict.fromkeys([*offered, *features]))
    if settings.keep or settings.learn_from:
        with suppress(InputError):  # the page gives the reason
            _rows_reminder(me)
    if training:  # the dials need these, and a progress bar's Stop button must not join their group of controls
        with suppress(InputError, Halted):
            run_settings(me)
    with together("settings", "column"):
        choose_many("Features", Tick(), choices, features, placeholder="Choose a feature", clearing=ClearFeatures())
        if training and me.view.page != "playground":  # there they stand beside the player
            dials(me)
        if not present and fold(me, "More options"):
            _terms(me)
            _scaling(me)
            penalty_controls(me)
            if training:
                _training(me)
            threshold_box(me)
            setting(me, "seed", 1, help="Decides the split, the folds, the starting weights and the sampled draws.")


def _rows_reminder(me: Visitor) -> None:
    """A filter or a split changes every page, so it must not be forgotten."""
    settings = me.settings
    kept = [me.setup.problem.cases.kept_note] if settings.keep else []
    split = [f"Learning only where {in_words(settings.learn_from)}."] if settings.learn_from else []
    say(" ".join(kept + split), "info")


def footer(me: Visitor) -> None:
    step = last_step(me.work)
    with together("footer"):
        switch("Presentation mode", Present(), me.view.present, field="on")
        button("Share", OpenDialog("share"))
        button("Undo", Undo(), help=f"Brings back {step.what if step else 'the last thing replaced'}.")
        if me.view.page != "learn":
            what = "the saved model" if me.work.uses_saved else "this dataset"
            button("Reset", Reset(), help=f"Returns {what} to its first settings. Undo brings yours back.")
        if not me.view.present:
            button("Save project", SaveProject(), help="One file with your data and every choice. Data opens it.")
            control("forget", "Forget my data", None, "content", help=FORGETTING)
        if me.work.undone:
            button("Redo", Redo())


def _offered(me: Visitor, spent: list[str]) -> list[str]:
    """IDs and free text can be ticked on the Data page, beside the reason why they were left out."""
    columns = (column for column in me.table.columns if column.name not in spent)
    return [c.name for c in columns if c.kind not in ("text", "empty") and "constant" not in unsuitable(c)]


def _terms(me: Visitor) -> None:
    bends = "Adds powers and products of the number features, which bend the boundary."
    setting(me, "degree", 1, slider=True, help=bends)
    chosen, features = me.settings.interactions, me.settings.features or ()
    pairs = [pair for pair in list(combinations(features[:100], 2))[:MOST_PAIRS] if pair[::-1] not in chosen]
    choose_many(
        "Interactions",
        Include("interactions"),
        {pair: " × ".join(pair) for pair in (*pairs, *chosen)},
        chosen,
        placeholder="None",
        help="Lets one feature's effect depend on another, by adding their product.",
    )


def _scaling(me: Visitor) -> None:
    meaning = (
        "Gives every term mean 0 and spread 1, so that one rate suits them all and a penalty treats them alike. "
        "With no penalty, the best fit is the same either way."
    )
    setting(me, "standardise", help=meaning)


def _training(me: Visitor) -> None:
    ways = "Momentum keeps rolling, Adam scales each weight's step, and Newton's method uses the curvature."
    setting(me, "optimiser", help=ways)
    if me.settings.optimiser == "momentum":
        setting(me, "momentum", 0.05)
    setting(me, "batch_size", 8, help="Rows used for each step. 0 uses them all.")
    setting(me, "test_share", 0.05, slider=True, help="The run never trains on these rows, so they judge it fairly.")
    setting(me, "summed", help="Some courses sum instead of averaging. That multiplies the rate by the number of rows.")
