"""What Evaluate and the report both say about the rows that judge a model."""

import math
from dataclasses import dataclass

from ..words import percent
from .held_out import Evaluation
from .metrics import Estimate
from .sampling import Contrast


@dataclass(frozen=True)
class Headline:
    name: str
    value: str
    interval: str  # "" if there is none
    why_no_interval: str
    baseline: str
    meaning: str

    @property
    def small_print(self) -> str:
        return f"{self.why_no_interval or f'95%: {self.interval}'}. Baseline {self.baseline}"


def headlines(found: Evaluation, threshold: float) -> list[Headline]:
    judged, unit = found.judged, found.unit

    def headline(name: str, figure: Estimate, baseline: float, form: str, meaning: str) -> Headline:
        value, interval, why = format(figure.value, form), f"{figure.low:{form}} to {figure.high:{form}}", ""
        if math.isnan(figure.value):
            value, interval, why = "None", "", f"It needs {unit}s of both classes"
        elif math.isnan(figure.low):
            interval, why = "", f"No interval: too few {unit}s or errors"
        return Headline(name, value, interval, why, format(baseline, form), meaning)

    rightly = f"The share of {unit}s classed rightly at the threshold."
    outranks = f"The chance that a positive {unit} gets a higher probability than a negative one."
    surprise = "The average surprise at the true class. Lower is better."
    gap = "The average squared gap between probability and outcome. Lower is better."
    return [
        headline("Accuracy", judged.accuracy(threshold), judged.baseline["accuracy"], ".1%", rightly),
        headline("AUC", judged.auc, judged.baseline["auc"], ".3f", outranks),
        headline("Log loss", judged.log_loss, judged.baseline["log_loss"], ".3f", surprise),
        headline("Brier score", judged.brier, judged.baseline["brier"], ".3f", gap),
    ]


def whose_figures(found: Evaluation) -> str:
    return f"These figures come from {found.source}."


def calibration_help(unit: str) -> str:
    return (
        f"The {unit}s are grouped by the probability that they were given. If the probabilities can be taken at "
        "their word, each group lies near the diagonal."
    )


def sampling_sentences(found: Evaluation, both: Contrast, event: str, draws: int) -> list[str]:
    accuracy, expected, unit = both.by_threshold["accuracy"], found.judged.sampled, found.unit
    verdict = (
        "so the threshold usually wins, as it does here"
        if accuracy > expected.value
        else f"so a threshold of 0.5 usually wins, though this threshold on these {unit}s does not"
    )
    return [
        f"The threshold gets {percent(accuracy)} right. Sampling gets {percent(expected.value)} on average, and "
        f"95% of draws fall between {percent(expected.low)} and {percent(expected.high)} ({draws:,} are shown). "
        f"In {percent(both.overruled)} of the {unit}s a draw picks the class that the model thinks less likely, "
        f"{verdict}.",
        f"What sampling preserves is the mix of classes. It calls {percent(both.called_by_sampling)} of the {unit}s "
        f"{event} on average, and the threshold calls {percent(both.called_by_threshold)}; "
        f"really {percent(found.judged.share)} are.",
    ]
