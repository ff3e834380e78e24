"""The parts that a report can have, in their order. To add one, write its function in sections/ and list it here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..refit import why_no_refit
from .document import Block
from .findings import Findings
from .sections import closing, data, explaining, judging, settings, training

Need = Callable[[Findings], str]  # gives why a part cannot be made, or "". It must be quick.


@dataclass(frozen=True)
class Part:
    title: str
    blocks: Callable[[Findings], Iterable[Block]]
    needs: tuple[Need, ...] = ()
    is_about_a_run: bool = False  # then a best fit's report has it only on request

    def why_not(self, found: Findings) -> str:
        return next(filter(None, (need(found) for need in self.needs)), "")

    def is_usual(self, found: Findings) -> bool:
        return not self.why_not(found) and (found.is_run or not self.is_about_a_run)


def _features(found: Findings) -> str:
    return "" if found.model.recipe.features else "The model has no features."


def _run(found: Findings) -> str:
    if not found.has_rows:
        return "A saved model does not hold the history of its training."
    return "" if found.has_run else "A best fit is solved exactly, so it has no epochs to draw."


def _judge(found: Findings) -> str:
    return found.why_no_judge


def _rivals(found: Findings) -> str:
    return "" if found.has_comparison else "There is no other model to compare this one with."


def _answers(found: Findings) -> str:
    return "" if found.answers else "No question in Learn has been answered."


PARTS = {
    "data": Part("The data", data.data),
    "settings": Part("Settings", settings.settings),
    "training": Part("Training curves", training.training, (_run,), is_about_a_run=True),
    "surface": Part("Probability surface", training.surface, (_features,)),
    "evaluation": Part("Evaluation", judging.evaluation, (_judge,)),
    "gains": Part("Gains and lift", judging.gains, (_judge,)),
    "sampling": Part("Threshold or sampling", judging.sampling, (_judge,), is_about_a_run=True),
    "importance": Part("What matters", explaining.importance, (_features,)),
    "odds": Part("Odds ratios", explaining.odds, (_features,)),
    "coefficients": Part("Coefficients and fit", explaining.coefficients),
    "effects": Part("Effects on probability", explaining.effects, (_features,)),
    "comparison": Part("Comparison of models", judging.comparison, (_rivals,)),
    "methods": Part("Methods", closing.methods),
    "answers": Part("Answers in Learn", lambda found: found.answers, (_answers,)),
    "code": Part("Code to refit the model", closing.code, (lambda found: why_no_refit(found.made),)),
}
