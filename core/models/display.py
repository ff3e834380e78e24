"""A model's coefficients, as it shows them in a terminal or a notebook."""

from ..display import MOST_ROWS, Display
from ..words import count, figure, p_text, padded, ratios
from .fitted import Fitted
from .profile_budget import is_quick
from .strength import penalty_words


def model_display(model: Fitted) -> Display:
    is_slow = model.method == "Firth" and not model.has_profile and not is_quick(model.row_count, len(model.weights))
    found = (model.unrefined() if is_slow else model).coefficients
    shown = found.head(MOST_ROWS)
    columns = {"Term": list(shown.index), "Estimate": [padded(value, 4) for value in shown.estimate]}
    if not model.why_no_tests:
        columns["Std. error"] = [padded(value, 4) for value in shown.std_error]
    columns["Odds ratio"] = [ratios(value, digits=4)[0] for value in shown.odds_ratio]
    if not (model.why_no_tests or is_slow):
        ends = zip(shown.odds_low, shown.odds_high, strict=True)
        columns["95% interval"] = [" to ".join(ratios(*pair, digits=4)) for pair in ends]
        columns["p"] = list(map(p_text, shown.p_value))
    penalty = f", with {penalty_words(model.penalty, model.strength)}" if model.strength else ""
    remarks = [
        f"… and {count(len(found) - len(shown), 'more term')}, in .coefficients." * (len(found) > len(shown)),
        f"Deviance {figure(model.deviance, 6)}, against {figure(model.null_deviance, 6)} with no features.",
        "Firth's tests and intervals take a while here. Ask for .coefficients to get them." * is_slow,
        model.why_no_tests,
        *model.cautions("separation"),
        *model.cautions("blow-up"),
    ]
    return Display(
        f"{model.title}: the chance of {model.outcome.names[1]}, from {count(model.row_count, model.unit)}{penalty}",
        list(columns),
        list(zip(*columns.values(), strict=True)),
        list(filter(None, remarks)),
    )
