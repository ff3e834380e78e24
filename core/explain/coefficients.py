"""The coefficients as R's summary prints them, in words and rounded figures."""

from collections.abc import Mapping

import pandas as pd

from ..models.model import Model
from ..prepare.recipe import Factor
from ..words import p_text, padded, ratios
from .overlap import Overlap
from .paper import warning

HEADINGS = {
    "estimate": "Estimate",
    "std_error": "Std. error",
    "z": "z",
    "p_value": "p",
    "low": "95% low",
    "high": "95% high",
}


def coefficient_frame(model: Model, standardised: bool) -> pd.DataFrame:
    """Only the columns that are valid for the model, and how each interval was made."""
    found = (model.standardised_coefficients if standardised else model.coefficients).dropna(axis=1, how="all")
    return found if model.why_no_tests else found.assign(interval=model.interval_methods(standardised))


def coefficient_cells(found: pd.DataFrame, digits: int = 0) -> tuple[list[str], list[list[str]]]:
    """The header and the rows. Where the intervals are of two kinds, each row names its own."""
    shown = [name for name in HEADINGS if name in found]
    is_mixed = "interval" in found and found["interval"].nunique() > 1

    def text(name: str, value: float) -> str:
        return p_text(value, digits or 3) if name == "p_value" else padded(value, digits or 5)

    rows = [
        [
            str(term),
            *(text(name, row[name]) for name in shown),
            *ratios(row["odds_ratio"], digits=digits or 5),
            *([row["interval"]] if is_mixed else []),
        ]
        for term, row in zip(found.index, found.to_dict("records"), strict=True)
    ]
    return ["Term", *(HEADINGS[name] for name in shown), "Odds ratio", *["Method"] * is_mixed], rows


def coefficient_warnings(model: Model, overlaps: Mapping[Factor, Overlap]) -> dict[int, str]:
    """By the term's place."""
    own = [None, *(overlaps.get(t.factors[0]) if len(t.factors) == 1 else None for t in model.recipe.terms)]
    return {at: text for at, overlap in enumerate(own) if (text := warning(overlap, bool(model.is_rough[at])))}


def reading_help(model: Model, found: pd.DataFrame) -> str:
    basics = "An estimate is the change in log-odds for one unit of its term; the odds ratio is e to that power."
    if model.why_no_tests:
        return f"{basics} {model.why_no_tests}"
    basics += " The standard error is how much it would vary between samples."
    methods = set(found["interval"])
    if model.method == "Firth" and "profile" in methods:
        which = "Those marked “profile”" if "Wald" in methods else "The p-values and intervals"
        return f"{basics} {which} come from Firth's penalised likelihood, because Wald's fail under separation."
    intervals = "from the profile likelihood, as R's confint finds them by refitting"
    if methods == {"Wald"}:
        intervals = "Wald's: the estimate ± 1.96 standard errors"
    return (
        f"{basics} Wald's z is their ratio, and p is the chance of a z this large if the term had no effect. "
        f"The intervals are {intervals}{', unless marked “Wald”' * (len(methods) > 1)}."
    )
