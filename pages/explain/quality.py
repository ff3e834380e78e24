"""The tab about the fit as a whole, and about the rows and terms that could mislead it."""

import streamlit as st

from core import Model
from core.explain.influence import influential_rows
from core.explain.overlap import SERIOUS, inflation_from_covariance, variance_inflation
from core.explain.saved import NO_INFLUENCE
from core.explain.summary import fit_statistics, own_rows
from core.explain.wording import fit_table
from core.tables.values.cells import as_text
from core.words import padded, percent
from ui.session.results import chosen_job, model_job, uses_saved
from ui.session.visitor import Visitor
from ui.widgets import text
from ui.widgets.text import bullets, say

MOST_ROWS, MOST_COLUMNS = 10, 30


def show(me: Visitor, model: Model) -> None:
    _whole_fit(me, model)
    if uses_saved(me):
        say(NO_INFLUENCE, "small")
    elif model.covariance is None:
        say("Cook's distances, which find the most influential rows, need a best fit with no penalty.", "small")
    else:
        _influence(me, model)
    if len(model.weights) > 2 and not (uses_saved(me) and model.covariance is None):
        _inflation(me, model)
    st.subheader("Notes on this model", anchor=False)
    bullets(model.notes)


def _whole_fit(me: Visitor, model: Model) -> None:
    found = me.compute(model_job(me).then("statistics"), "Testing the fit", lambda p: fit_statistics(model, p))
    text.show_table(fit_table(model, found))


def _influence(me: Visitor, model: Model) -> None:
    problem, names = me.setup.problem, model.outcome.names
    found = me.compute(
        chosen_job(me).then("influence"),
        "Finding the most influential rows",
        lambda _: influential_rows(model, problem, own_rows(model, me.setup)[1], MOST_ROWS),
    )
    features, is_counted = problem.columns[:MOST_COLUMNS], problem.cases.weights is not None
    rows = [
        [
            f"{number:,}",
            padded(cook, 4),
            padded(leverage, 4),
            names[int(y)],
            *[f"{cases:,}"] * is_counted,
            percent(p),
            *(as_text(column.cells.slice(place, 1))[0].as_py() or "" for column in features),
        ]
        for number, place, y, cases, p, leverage, cook in found.itertuples()
    ]
    header = ["Row", "Cook's distance", "Leverage", "Really", *["Cases"] * is_counted, f"P({names[1]})"]
    text.table([*header, *(column.name for column in features)], rows, f"The {len(rows)} most influential rows")
    remarks = [
        f"Cook's distance is how far the coefficients would move without {'one case of ' * is_counted}that row. "
        "Leverage is how unusual its features are. Check a row that stands far above the rest for a typing error.",
        "∞ means that the row decides a coefficient alone." * bool((found["cook"] == float("inf")).any()),
        "For Firth's fit the distances are only a guide." * (model.method == "Firth"),
        f"The first {MOST_COLUMNS} of {len(problem.columns):,} features are shown." * (features != problem.columns),
    ]
    say(" ".join(filter(None, remarks)), "small")


def _inflation(me: Visitor, model: Model) -> None:
    inflation = me.compute(
        model_job(me).then("inflation"),
        "Measuring the overlap",
        lambda _: (
            inflation_from_covariance(model)
            if uses_saved(me)
            else variance_inflation(model, own_rows(model, me.setup)[1])
        ),
    )
    rows = ([str(term), padded(value, 3)] for term, value in inflation.sort_values(ascending=False).items())
    is_exact = bool((inflation == float("inf")).any())
    basis = ", from the saved covariance, which weights each row by p(1 − p)" * uses_saved(me)
    text.table(["Term", "Variance inflation"], rows, f"Overlap between terms{basis}")
    say(
        f"1 means that a term is unrelated to the others. From about {SERIOUS}, the data can hardly tell its effect "
        "from theirs. Overlap among one feature's own levels, powers or products does no harm, so the warnings on the "
        f"other tabs leave that out.{' ∞ means that the others determine a term exactly.' * is_exact}",
        "small",
    )
