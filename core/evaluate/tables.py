"""A comparison as tables of text: a header, and rows."""

import math

from ..text_table import TextTable
from ..words import count, figure
from .comparison import Comparison
from .metrics import Estimate
from .paired import NO_DIFFERENCE

Texts = tuple[list[str], list[list[str]]]
HOW_TO_READ = (
    "Each model is the best fit of its settings. Terms are counted without the intercept.",
    "Deviance and AIC come from the rows that the models learned from, and lower is better. More terms always lower "
    "the deviance, so AIC adds 2 for each weight.",
    "Log loss and AUC come from the rows that judge. Each difference is worked out row by row against the baseline, "
    "with a paired t interval for the log loss and DeLong's for AUC. An interval that holds 0 decides nothing.",
    "The intervals allow for the luck of the judging rows, but not for that of the fits. The best of many tries will "
    "look a little better here than on new data.",
    "One model nests in another if the larger can give every prediction that the smaller can: a line in a spline, or "
    "merged levels in the full ones. Only then is there a likelihood-ratio test.",
)


def comparison_tables(found: Comparison) -> list[TextTable]:
    rows = count(found.row_count, f"{'held-out' if found.held_out else 'flattering'} {found.unit}")
    tables = [TextTable(*side_by_side(found), f"Side by side, with log loss and AUC on the same {rows}")]
    if found.ratio_tests:
        tables.append(TextTable(*ratio_tests(found), "Likelihood-ratio tests, where one model nests in another"))
    return tables


def comparison_remarks(found: Comparison, beside_a_run: bool) -> list[str]:
    remarks = found.without_aic
    if beside_a_run:
        source = found.trials[found.baseline].evaluation.source
        remarks.insert(0, f"These are best fits, not My run. For the baseline, the figures come from {source}.")
    if not found.ratio_tests and sum(trial.is_likeliest for trial in found.trials.values()) > 1:
        remarks.append("There is no likelihood-ratio test, because none of these is a special case of another.")
    return remarks


def side_by_side(found: Comparison) -> Texts:
    header = ["Model", "Terms", "Deviance", "AIC", "Log loss", "Difference (95%)", "AUC", "Difference (95%)"]
    rows = []
    for name, trial in found.trials.items():
        judged, is_baseline = found.judged[name], name == found.baseline
        rows.append(
            [
                name,
                f"{trial.terms:,}",
                _fixed(trial.deviance, 2),
                _fixed(trial.aic, 2),
                _fixed(judged.log_loss.value, 4),
                "–" if is_baseline else _difference(found.log_loss_differences[name], 4),
                _fixed(judged.auc.value, 3),
                "–" if is_baseline else _difference(found.auc_differences[name], 3),
            ]
        )
    return header, rows


def ratio_tests(found: Comparison) -> Texts:
    def row(smaller: str, larger: str, chi2: float, df: int, p: float) -> list[str]:
        if not df:
            return [smaller, larger, "–", "0", "–", "They are one model, written in two ways"]
        reading = "The extra terms fit better than chance would" if p < 0.05 else "The gain could be chance"
        return [smaller, larger, _fixed(chi2, 4), f"{df:,}", "< 0.0001" if p < 1e-4 else figure(p), reading]

    rows = [row(test.smaller, test.larger, test.chi2, test.df, test.p_value) for test in found.ratio_tests]
    return ["Smaller", "Larger", "χ²", "df", "p", "At the 5% level"], rows


def _fixed(value: float, decimals: int) -> str:
    return f"{value:,.{decimals}f}" if abs(value) < 1e12 else figure(value)


def _difference(gap: Estimate, decimals: int) -> str:
    """With more decimals where an end of the interval would otherwise look like 0."""
    if math.isnan(gap.value) or gap == NO_DIFFERENCE:
        return "–" if math.isnan(gap.value) else "0"
    nearest = min((abs(end) for end in (gap.low, gap.high) if abs(end) > 0), default=1)
    while nearest < 0.5 * 10**-decimals and decimals < 7:
        decimals += 1
    value, low, high = ("+" * (part > 0) + _fixed(part, decimals) for part in (gap.value, gap.low, gap.high))
    return value if math.isnan(gap.low) else f"{value} ({low} to {high})"
