"""What the model says, and how sure one can be of it."""

import pandas as pd
import streamlit as st

from core import Model
from core.explain.sentences import equation, sentences, tangled
from core.explain.summary import fit_statistics, own_rows, variance_inflation
from core.rules import Rule
from core.tables.writing.sheet import Sheet
from core.types import Progress
from core.words import figure, listing
from ui.figures.explanation import forest_panel
from ui.session.cache import Job
from ui.session.edit import Download
from ui.session.looking import Knob, StartJob
from ui.session.results import best_fit, chosen_job, chosen_model, my_run
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets import text
from ui.widgets.bound import knob, tabs
from ui.widgets.controls import button
from ui.widgets.models import model_in_use
from ui.widgets.navigation import container_for
from ui.widgets.text import bullets, say

from . import effects, penalty

HEADINGS = {
    "estimate": "Estimate",
    "std_error": "Std. error",
    "z": "z",
    "p_value": "p",
    "odds_ratio": "Odds ratio",
    "odds_low": "95% low",
    "odds_high": "95% high",
}
CURVES_A_PAGE = 6
TABS = {"coefficients": "Coefficients", "effects": "Effects on probability", "quality": "Quality of fit"}
TABS |= {"penalty": "Penalty"}
STANDARDISED = Knob("standardised", Rule("view", "Standardised", "switch"), False)


class CoefficientTable(Download, frozen=True):
    def make(self, me: Visitor, progress: Progress) -> tuple[str, bytes]:
        found, decimal = _table(me, _with_intervals(me, chosen_model(me))), me.table.decimal
        return "coefficients.csv", Sheet.of(found.reset_index(), ";" if decimal == "," else ",", decimal).to_csv()


def show(me: Visitor) -> None:
    model = model_in_use(me)
    for note in model.cautions("separation"):
        say(note, "warning")
    say(equation(model), "info")
    parts = {"coefficients": _coefficients, "effects": effects.show, "quality": _quality, "penalty": penalty.show}
    tab = tabs(me, TABS)
    with container_for("tab", tab):
        parts[tab](me, model)


def _p(value: float) -> str:
    return "< 0.0001" if value < 1e-4 else figure(value, 2 if value < 0.01 else 3)


def _coefficients(me: Visitor, model: Model) -> None:
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        if _can_standardise(me, model):
            knob(me, STANDARDISED, help="Per standard deviation of each term, so that their sizes can be compared.")
        button("Download the table", CoefficientTable())
    standardised = _is_standardised(me, model)
    model = _with_intervals(me, model)
    if model.method == "Firth" and not standardised and model.profile is None:
        button("Compute p-values and intervals", StartJob(_profile_job(me).name), primary=True)
    found = _table(me, model)
    shown = [name for name in HEADINGS if name in found]
    rows = [
        [str(term), *(_p(v) if name == "p_value" else figure(v, 5) for name, v in values.items())]
        for term, values in found[shown].iterrows()
    ]
    units = "standardised" if standardised else "in the data's own units"
    text.table(["Term", *(HEADINGS[name] for name in shown)], rows, f"Coefficients, {units}")
    say(_reading_help(model), "small")
    if model.method == "gradient descent":
        _beside_best_fit(me, model)
    if len(model.weights) == 1:
        say(
            "With no features, the model gives every row the same probability. Choose a feature in the sidebar.", "info"
        )
        return
    st.subheader("In words", anchor=False)
    said = sentences(model)
    if said and len(model.recipe.features) > 1:
        say("Among rows that are alike in the other features:")
    bullets(said[:60])
    curved = tangled(model)
    if curved:
        names = listing(model.recipe.features[place].name for place in curved)
        say(
            f"Powers or interactions involve {names}, so no single odds ratio describes them. Read their curves "
            "instead."
        )
    whole = model.standardised_coefficients if standardised else model.coefficients
    stage.charts(me, "forest", forest_panel(whole, "per standard deviation" if standardised else "per unit"))


def _reading_help(model: Model) -> str:
    basics = "An estimate is the change in log-odds for one unit of its term; the odds ratio is e to that power. "
    if model.method == "gradient descent":
        return basics + "Standard errors and p-values are not valid for a run. Switch to Best fit to see them."
    if model.method == "Firth":
        return basics + (
            "Wald's z is unreliable under separation, so p and the intervals come from the penalised "
            "likelihood, in the data's own units."
        )
    return basics + (
        "The standard error is how much it would vary between samples, z is their ratio, and p is the chance of "
        "a z this large if the term had no effect."
    )


def _can_standardise(me: Visitor, model: Model) -> bool:
    return model.method != "gradient descent" or me.settings.standardise


def _is_standardised(me: Visitor, model: Model) -> bool:
    return STANDARDISED.of(me) and _can_standardise(me, model)


def _table(me: Visitor, model: Model) -> pd.DataFrame:
    found = model.standardised_coefficients if _is_standardised(me, model) else model.coefficients
    return found.dropna(axis=1, how="all")


def _profile_job(me: Visitor) -> Job:
    return chosen_job(me).then("profile")


def _with_intervals(me: Visitor, model: Model) -> Model:
    """Firth's, where they take long and the user has asked for them."""
    if model.method != "Firth" or _is_standardised(me, model) or _profile_job(me).name not in me.view.allowed:
        return model
    return me.compute(_profile_job(me), "Profiling the likelihood", model.with_profile)


def _beside_best_fit(me: Visitor, model: Model) -> None:
    run, best = my_run(me), best_fit(me)
    both = pd.concat([model.coefficients["estimate"], best.coefficients["estimate"]], axis=1)
    text.table(
        ["Term", "My run", best.title],
        ([str(term), *(figure(v, 5) for v in row)] for term, row in both.iterrows()),
        "Beside the best fit",
    )
    if run.optimum:
        say(
            f"The run ended {figure(run.loss_gap, 2)} above the lowest loss that it could reach, "
            f"{figure(run.optimum.loss)}, and its weights are {figure(run.distance_left, 2)} away from that optimum. "
            "The best fit uses all usable rows and no penalty, so it can differ even from a finished run."
        )
    else:
        say("This run has no optimum: its training rows are separable, so its weights grow for ever.")


def _quality(me: Visitor, model: Model) -> None:
    found = me.cache.remember(chosen_job(me).then("statistics"), lambda: fit_statistics(model))
    meanings = {
        "deviance": ("Deviance", "Twice the total loss. Lower is better."),
        "null_deviance": ("Null deviance", "The deviance with no features."),
        "mcfadden": ("McFadden's R²", "The share of the null deviance that the features remove."),
        "aic": ("AIC", "Deviance plus 2 for each weight, to compare models on the same rows."),
        "bic": ("BIC", "Like AIC, with a heavier charge for each weight."),
    }
    rows = [
        [name, f"{found[key]:,.{4 if key == 'mcfadden' else 2}f}", meaning]
        for key, (name, meaning) in meanings.items()
        if key in found
    ]
    if "p_value" in found:
        test = "Penalised likelihood-ratio test" if model.method == "Firth" else "Likelihood-ratio test"
        result = (
            f"χ² = {found['chi_squared']:,.2f} on {found['degrees']:.0f} df, p "
            f"{'= ' * (found['p_value'] >= 1e-4)}{_p(found['p_value'])}"
        )
        rows.append([test, result, "A small p says that the features do better than none."])
    text.table(["Figure", "Value", "Meaning"], rows, f"On the model's own {model.row_count:,} {model.unit}s")
    if model.method != "maximum likelihood":
        say(f"AIC and BIC are left out: they need a maximum-likelihood fit, and this is {model.title}.", "small")
    if len(model.weights) > 2:
        job = chosen_job(me).then("inflation")
        inflation = me.cache.remember(job, lambda: variance_inflation(model, own_rows(model, me.setup)[1]))
        text.table(
            ["Term", "Variance inflation"],
            ([str(term), figure(value, 3)] for term, value in inflation.items()),
            "Overlap between terms",
        )
        say(
            "1 means that a term is unrelated to the others. Above about 5, the data can hardly tell its effect "
            "from theirs.",
            "small",
        )
    st.subheader("Notes on this model", anchor=False)
    bullets(model.notes)
