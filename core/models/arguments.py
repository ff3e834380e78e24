"""The keywords of `fit` and `train`. One that would change nothing is refused, since it is a mistake."""

from collections.abc import Collection
from typing import Any

from ..errors import InputError
from ..prepare.problem import Problem
from ..prepare.shapes import Bands
from ..settings import DEFAULTS, RULES, Settings
from ..words import listing, quoted

FOR_FIT = {name for name, rule in RULES.items() if rule.stage in ("terms", "penalty", "threshold")} | {"seed"}
FOR_TRAIN = {name for name, rule in RULES.items() if rule.stage not in ("data", "view")}
BY_COLUMN = ("categorical", "references", "interactions", "shapes", "merges")
TRUE_OF_A_FIT = {"test_share": 0, "standardise": True}


def from_arguments(
    settings: Settings | None, target: str | None, options: dict[str, Any], used: Collection[str]
) -> Settings:
    if not isinstance(settings, Settings | None):
        raise InputError("`settings` must be a Settings object. Pass single settings as keywords.")
    given = {name: value for name, value in options.items() if value is not None}
    implied = {"target": target} if target is not None else {}
    implied |= {"optimiser": "momentum"} if given.get("momentum") else {}
    settings = (settings or DEFAULTS).but(**implied | options)

    if settings.penalty != "none":  # it weighs the terms as they are scaled
        used = {*used, "standardise"}
    idle = [name for name in given if name not in used and getattr(settings, name) != TRUE_OF_A_FIT.get(name)]
    if idle == ["standardise"]:
        raise InputError("standardise would change nothing here: it matters to the best fit only with a penalty.")
    if idle:
        advice = "Use train, or leave it out." if FOR_TRAIN.issuperset(idle) else "Leave it out."
        raise InputError(f"{listing(idle)} would change nothing here. {advice}")
    if given.get("strength") and settings.penalty == "none":
        raise InputError('A strength needs a penalty: add penalty="l2" or penalty="l1".')
    if given.get("momentum") and settings.optimiser != "momentum":
        raise InputError('A momentum needs optimiser="momentum".')
    if given.get("test_share") and settings.learn_from:
        raise InputError("Give either test_share or learn_from: each of them says which rows are kept for testing.")
    if given.get("negative") and settings.cut is not None:
        raise InputError("Give either negative or cut: each of them says which rows are negative.")
    if given.keys() & {"positive", "cut"} and settings.positive and settings.cut is not None:
        raise InputError("Give either positive or cut: each of them says which rows are positive.")
    return settings


def check_columns_are_used(problem: Problem, options: dict[str, Any]) -> None:
    given = DEFAULTS.but(**{name: options.get(name) for name in BY_COLUMN})
    table, merged = problem.table, [name for name, _, _ in given.merges]

    def is_a_number(name: str) -> bool:
        return table[name].is_quantity and table[name].name not in problem.categorical

    for name in (*given.categorical, *dict(given.references), *dict(given.shapes), *merged):
        if table[name] not in problem.columns:
            raise InputError(f"{quoted(name)} is not among the features. Add it there, or leave it out here.")
    for name, _ in given.references:
        if is_a_number(name) and not isinstance(problem.shapes.get(table[name].name), Bands):
            raise InputError(f"{quoted(name)} holds numbers, so it has no reference level. Add it to categorical.")
    for name, _ in given.shapes:
        if not is_a_number(name):
            raise InputError(f"{quoted(name)} is a category, so it has no shape. Its levels can be joined with merges.")
    for name in merged:
        if is_a_number(name):
            raise InputError(f"{quoted(name)} holds numbers, so it has no levels to merge. Add it to categorical.")
        if not problem.merges[table[name].name]:
            raise InputError(f"A merge needs two or more levels of {quoted(name)}.")
    for first, second in given.interactions:
        if table[first] is table[second]:
            raise InputError(
                f"{quoted(first)} cannot interact with itself. For its square, give it the shape “square”."
            )
