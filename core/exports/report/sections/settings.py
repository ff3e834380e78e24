"""The settings that made the model."""

from collections.abc import Iterator

from ....evaluate.traits import in_detail
from ....models.run import Run
from ....models.strength import penalty_words
from ....notes import worded
from ....settings import DEFAULTS, RULES, Settings
from ....text_table import TextTable
from ....words import figure
from ..document import Block
from ..findings import Findings


def settings(found: Findings) -> Iterator[Block]:
    model, chosen = found.model, found.settings
    rows = [["Model", model.title], ["Target", model.outcome.column], ["Positive class", model.outcome.names[1]]]
    if found.has_rows:
        rows.append(["Features", worded(in_detail(chosen.but(penalty=None), found.problem), found.in_full)])
    penalty = penalty_words(model.penalty, model.strength) if model.strength else "none"
    rows.append(["Penalty", penalty + ", chosen by cross-validation" * (found.has_rows and chosen.is_tuned)])
    shown = found.made.settings if isinstance(found.made, Run) else chosen
    rows += setting_rows(shown, _in_force(found))
    rows += setting_rows(DEFAULTS.but(threshold=model.threshold, seed=model.seed), ["threshold", "seed"])
    yield TextTable(["Setting", "Value"], rows, "The settings that made this model")


def _in_force(found: Findings) -> list[str]:
    chosen = found.settings
    names = [name for name in ("size", "noise") if getattr(chosen, name) != getattr(DEFAULTS, name)]
    if found.is_run:
        return [*names, "standardise", *["test_share"] * (not chosen.learn_from), *of_descent(chosen)]
    return names + ["standardise"] * (found.has_rows and chosen.is_penalised)


def of_descent(chosen: Settings) -> list[str]:
    unusual = [name for name in ("summed", "start") if getattr(chosen, name)]
    momentum = ["momentum"] * (chosen.optimiser == "momentum")
    return ["optimiser", "learning_rate", "epochs", "batch_size", *momentum, *unusual]


def setting_rows(chosen: Settings, names: list[str]) -> list[list[str]]:
    def text(name: str) -> str:
        value, choices = getattr(chosen, name), RULES[name].choices
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, tuple):
            return ", ".join(map(figure, value))
        return choices[value] if choices else "all rows" if (name, value) == ("batch_size", 0) else f"{value:.12g}"

    return [[RULES[name].label, text(name)] for name in names]
