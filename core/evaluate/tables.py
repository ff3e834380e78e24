"""A comparison as tables of text: a header, and rows."""

import math

from ..words import figure
from .comparison import Comparison
from .metrics import Estimate
from .paired import NO_DIFFERENCE

Texts = tuple[list[str], list[list[str]]]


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
