"""What makes one best fit differ from another, as settings and in words."""

from typing import Any

from ..notes import Note, around, harmless
from ..prepare.conditions import TESTS, in_words
from ..prepare.problem import Problem
from ..prepare.shapes import SHAPES
from ..rules import BETWEEN
from ..settings import DEFAULTS, RULES, Settings
from ..words import figure, listing

# What is predicted and which rows judge. Models can be compared only if they agree on these.
SHARED = ("target", "positive", "negative", "cut", "counts", "trials", "failures", "learn_from", "shuffled_last")
PENALTY_DETAILS = (*(n for n, rule in RULES.items() if rule.stage == "penalty" and n != "penalty"), "standardise")
OWN = (*(n for n, rule in RULES.items() if rule.stage == "terms" and n not in SHARED), "penalty", *PENALTY_DETAILS)
BY_FEATURE = ("categorical", "references", "shapes", "merges")


def own_choices(settings: Settings) -> dict[str, Any]:
    """Those of OWN that bear on this model."""
    idle, features = PENALTY_DETAILS if settings.penalty == "none" else (), settings.features or ()
    choices = {name: getattr(settings, name) for name in OWN if name not in idle}
    return choices | {name: tuple(c for c in choices[name] if feature_of(c) in features) for name in BY_FEATURE}


def feature_of(choice: str | tuple[str, ...]) -> str:
    """Of an item in a setting that is BY_FEATURE."""
    return choice if isinstance(choice, str) else choice[0]


def model_alone(settings: Settings) -> Settings:
    """The target and the model's own choices. All else is as by default."""
    return DEFAULTS.but(target=settings.target, **own_choices(settings))


def with_model(settings: Settings, model: Settings) -> Settings:
    """The data, outcome, judge and seed of the first, with the terms and penalty of the second."""
    return settings.but(**{name: getattr(model, name) for name in OWN})


def same_model(first: Settings, second: Settings) -> bool:
    """The order of the features does not matter."""

    def unordered(settings: Settings) -> dict[str, Any]:
        return {name: set(v) if isinstance(v, tuple) else v for name, v in vars(model_alone(settings)).items()}

    return unordered(first) == unordered(second)


def in_brief(settings: Settings, most: int = 3) -> str:
    traits, features = _traits(settings), settings.features or ()
    return ", ".join([listing(features, most) or "no features", *list(traits.values())[len(features) :]])


def in_detail(settings: Settings, problem: Problem) -> Note:
    """With every feature, though the settings may have left them to be suggested."""
    features = [column.name for column in problem.columns]
    said = in_brief(settings.but(features=features, keep=()), max(len(features), 1))
    if not problem.cases.keep:
        return harmless(said)
    return around(problem.cases.where(problem.cases.keep), lambda where: f"{said}, rows where {where}")


def difference(settings: Settings, other: Settings) -> str:
    """What the first has or lacks, such as “with a spline in age, without race”."""
    own, others = _traits(settings), _traits(other)
    gained = [_unnamed(key, words, settings) for key, words in own.items() if others.get(key) != words]
    gone = set(other.features or ()) - set(settings.features or ())  # their shapes and the like go without saying
    absent = [key for key in others if key not in own and (key[0] == "features" or key[1] not in gone)]
    lost = [_unnamed(key, others[key], other) for key in absent]
    sides = {"with": gained, "without": lost}
    return ", ".join(f"{side} {listing(traits, 3)}" for side, traits in sides.items() if traits)


def _unnamed(key: tuple[str, str], words: str, settings: Settings) -> str:
    """A difference becomes a model's name, which a report prints. A filter's value may be a person's."""
    return f"a filter on {listing(dict.fromkeys(c[0] for c in settings.keep))}" if key[0] == "keep" else words


def _traits(settings: Settings) -> dict[tuple[str, str], str]:
    """In words that can follow “with”, by the setting and what it is about. The features come first."""
    model = model_alone(settings)
    traits = {("features", name): name for name in model.features or ()}
    traits |= {("shapes", name): _shape(name, text) for name, text in model.shapes}
    traits |= {("categorical", name): f"{name} as a category" for name in model.categorical}
    for name, _, _ in model.merges:
        labels = listing((label for column, label, _ in model.merges if column == name), 4)
        traits["merges", name] = f"{name} {labels} merged"
    traits |= {("references", name): f"{name} against {level}" for name, level in model.references}
    traits |= {("interactions", str(sorted(pair))): " × ".join(pair) for pair in model.interactions}
    penalty = f"{model.penalty.upper()} penalty"
    whole = {
        "degree": f"degree {model.degree}",
        "penalty": f"an {penalty} of {figure(model.strength)}"
        if isinstance(model.strength, float)
        else f"a tuned {penalty}",
        "standardise": "no standardising",
        "fill_missing": "gaps filled",
        "keep": f"rows where {in_words([condition for condition in model.keep if condition[1] in TESTS])}",
    }
    return traits | {
        (name, ""): words for name, words in whole.items() if getattr(model, name) != getattr(DEFAULTS, name)
    }


def _shape(name: str, text: str) -> str:
    if text not in SHAPES:
        return f"{name} in bands from {listing(text.split(BETWEEN), 4)}"
    return {"square": f"{name} squared", "log": f"the log of {name}"}.get(text, f"a {text} in {name}")
