"""The tables and sentences that Explain and the report both show."""

from collections.abc import Mapping

import pandas as pd

from ..models.model import Model
from ..prepare.recipe import Factor
from ..text_table import TextTable
from ..words import count, p_equals, padded
from .coefficients import coefficient_cells, coefficient_frame, coefficient_warnings, reading_help
from .overlap import Overlap
from .paper import name_of_test

IN_WORDS, BARS_A_PAGE, CURVES_A_PAGE = 5, 15, 6
MEANINGS = {
    "deviance": ("Deviance", "Twice the total loss. Lower is better."),
    "null_deviance": ("Null deviance", "The deviance with no features."),
    "mcfadden": ("McFadden's R²", "The share of the null deviance that the features remove."),
    "aic": ("AIC", "Deviance plus 2 for each weight, to compare models on the same rows."),
    "bic": ("BIC", "Like AIC, with a heavier charge for each weight."),
}
BANDS = {
    "maximum likelihood": "Its band is Wald's 95% interval.",
    "Firth": "Its band is Wald's 95% interval, which is only rough under separation.",
    "gradient descent": "A run has no valid band; Best fit has.",
    "penalised": "A penalised fit has no valid band.",
}


def before_the_sentences(model: Model, shown: int) -> str:
    features = len(model.recipe.features)
    which = f"The strongest {shown} of {features:,} features" if shown < features else "What each feature does"
    return f"{which}{f', among {model.unit}s that are alike in the rest' * (features > 1)}:"


def coefficient_table(
    model: Model, overlaps: Mapping[Factor, Overlap], standardised: bool = False, digits: int = 0
) -> TextTable:
    found = coefficient_frame(model, standardised)
    caption = "Coefficients, " + ("standardised" if standardised else "in the data's own units")
    warnings = coefficient_warnings(model, overlaps)
    return TextTable(*coefficient_cells(found, digits), caption, warnings, note=reading_help(model, found))


def fit_table(model: Model, found: Mapping[str, float]) -> TextTable:
    """`found` is what `fit_statistics` gives."""
    rows = [[name, f"{found[key]:,.4f}", meaning] for key, (name, meaning) in MEANINGS.items() if key in found]
    if "p_value" in found:
        result = f"χ² = {found['chi_squared']:,.2f} on {found['degrees']:.0f} df, {p_equals(found['p_value'])}"
        rows.append([name_of_test(model), result, "A small p says that the features do better than none."])
    caption = f"On the model's own {count(model.row_count, model.unit)}"
    note = f"AIC and BIC are left out: they need a maximum-likelihood fit, and this is {model.title}."
    return TextTable(["Figure", "Value", "Meaning"], rows, caption, note=note * ("aic" not in found))


def curves_help(model: Model, is_split: bool) -> str:
    rows = f"{model.unit}s"
    observed = f"The marks are the rates observed in groups of {rows}"
    if len(model.recipe.features) == 1 and not is_split:
        return f"{observed}. If they stray from the model in a pattern, its shape is wrong. {BANDS[model.method]}"
    curve = (
        f"A curve is the average probability of {'its' if is_split else 'the'} {rows} if that feature alone changed."
    )
    if is_split:
        return f"{curve} {observed}. Only an interaction lets an effect on the odds differ between the curves."
    return (
        f"{curve} {BANDS[model.method]} {observed}. Those differ in other features too, so judge a shape by the "
        f"rings: the model's own average for the same {rows}."
    )


def marginal_table(model: Model, effects: pd.DataFrame, over: str = "") -> TextTable:
    """`effects` is what `marginal_effects` gives. `over` names its rows, if they are not the model's own."""
    over = over or f"the model's own {model.row_count:,} {model.unit}s"
    found = effects.dropna(axis=1, how="all")
    header = ["Feature", "Points of probability", "Std. error", "95% low", "95% high"][: len(found.columns) + 1]
    rows = [[str(name), *(padded(100 * value, 4) for value in row)] for name, row in found.iterrows()]
    note = (
        f"The change in the chance of {model.outcome.names[1]}, in percentage points, for one more unit of a number or "
        f"for a level against its reference, averaged over {over}."
    )
    return TextTable(header, rows, "Average marginal effects", note=note)
