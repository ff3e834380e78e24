"""One object that describes an experiment. Controls, links, presets and cache keys all derive from it."""

from dataclasses import dataclass, field, fields
from typing import Any, Final, Literal

from .errors import InputError
from .fitting.descent import Plan
from .fitting.optimisers import OPTIMISERS
from .rules import Rule, Stage
from .words import listing

PENALTIES = {"none": "None", "l2": "L2 (shrinks weights)", "l1": "L1 (sets some to zero)"}
VIEWS = {"auto": "The one that suits", "map": "Map", "3d": "3D", "z": "Along z"}
MODELS = {"run": "My run", "best": "Best fit"}
JUDGES = {
    "unseen": "Rows it never saw",
    "own": "Its own rows",
    "second": "A second file",
    "split": "A split by a column",
}
AUTO: Final = "auto"  # the strength is chosen by cross-validation
Triple = tuple[str, str, str]


def _setting(default: Any, *rule: Any, **more: Any) -> Any:
    return field(default=default, metadata={"rule": Rule(*rule, **more)})


@dataclass(frozen=True)
class Settings:
    dataset: str = _setting("", "data", "Dataset", "text")
    size: int = _setting(200, "data", "Rows", "whole", 20, 2000)
    noise: float = _setting(0.3, "data", "Noise", "number", 0, 1)
    points: tuple[float, ...] = _setting((), "data", "Points", "numbers", 0, 10)  # x, y, class, x, ...

    target: str | None = _setting(None, "terms", "Target", "text", private=True)
    positive: tuple[str, ...] = _setting((), "terms", "Positive class", "texts", private=True)
    negative: tuple[str, ...] = _setting((), "terms", "Negative class", "texts", private=True)
    cut: float | None = _setting(None, "terms", "Cut", "number", private=True)
    # Columns that make a row stand for many cases. With all three None they are looked for; "" says there is none.
    counts: str | None = _setting(None, "terms", "Counts", "text", private=True)
    trials: str | None = _setting(None, "terms", "Trials", "text", private=True)
    failures: str | None = _setting(None, "terms", "Failures", "text", private=True)
    features: tuple[str, ...] | None = _setting(None, "terms", "Features", "texts", private=True)
    categorical: tuple[str, ...] = _setting((), "terms", "Categorical", "texts", private=True)
    references: tuple[tuple[str, str], ...] = _setting((), "terms", "References", "pairs", private=True)
    interactions: tuple[tuple[str, str], ...] = _setting((), "terms", "Interactions", "pairs", private=True)
    shapes: tuple[tuple[str, str], ...] = _setting((), "terms", "Shapes", "pairs", private=True)
    merges: tuple[Triple, ...] = _setting(
        (), "terms", "Merges", "triples", private=True
    )  # column, label, its group's first
    degree: int = _setting(1, "terms", "Polynomial degree", "whole", 1, 6)
    fill_missing: bool = _setting(False, "terms", "Fill missing values", "switch")
    # Conditions: a column, a test and a value. Kept rows that fail `learn_from` are set apart, to judge the model.
    keep: tuple[Triple, ...] = _setting((), "terms", "Rows to keep", "triples", private=True)
    learn_from: tuple[Triple, ...] = _setting((), "terms", "Rows to learn from", "triples", private=True)
    # The label whose class is shuffled second, in splits and folds. Without one it is the usual positive class.
    shuffled_last: str = _setting("", "terms", "Class shuffled last", "text", private=True)

    test_share: float = _setting(0.2, "split", "Share of rows kept for testing", "number", 0, 0.9)
    seed: int = _setting(1, "split", "Seed", "whole", 0, 2**32 - 1)
    standardise: bool = _setting(True, "split", "Standardise features", "switch")

    penalty: str = _setting("none", "penalty", "Penalty", "text", choices=PENALTIES)
    strength: float | Literal["auto"] = _setting(0.01, "penalty", "Penalty strength λ", "number", 0, 1000, word=AUTO)

    learning_rate: float | None = _setting(None, "descent", "Learning rate", "number", 1e-12, 1e6)
    epochs: int = _setting(500, "descent", "Epochs", "whole", 0, 100_000)
    optimiser: str = _setting(
        "plain", "descent", "Optimiser", "text", choices={key: way.title for key, way in OPTIMISERS.items()}
    )
    momentum: float = _setting(0.9, "descent", "Momentum", "number", 0, 0.999)
    batch_size: int = _setting(0, "descent", "Batch size", "whole", 0, 10_000_000)  # 0: all rows
    summed: bool = _setting(False, "descent", "Sum the gradient over rows", "switch")
    start: tuple[float, ...] = _setting((), "descent", "Starting weights", "numbers", -1e9, 1e9, private=True)

    threshold: float = _setting(0.5, "threshold", "Threshold", "number", 0, 1, exclusive=True)

    model: str = _setting("run", "view", "Model", "text", choices=MODELS)
    judge: str = _setting("unseen", "view", "Judged on", "text", choices=JUDGES)
    view: str = _setting("auto", "view", "View", "text", choices=VIEWS)
    axes: tuple[str, ...] = _setting((), "view", "Axes", "texts", private=True)
    landscape: bool = _setting(False, "view", "Loss landscape", "switch")
    landscape_axes: tuple[str, ...] = _setting((), "view", "Landscape weights", "texts", private=True)
    sweep: bool = _setting(False, "view", "Other rates", "switch")
    false_positive_cost: float = _setting(1.0, "view", "Cost of a false positive", "number", 0, exclusive=True)
    false_negative_cost: float = _setting(1.0, "view", "Cost of a false negative", "number", 0, exclusive=True)

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            usual = getattr(Settings, name)
            if value is not usual:
                object.__setattr__(self, name, usual if value is None else RULES[name].checked(value))

    def but(self, **changes: Any) -> Settings:
        """A copy with these changes. None means the default."""
        unknown = changes.keys() - RULES.keys()
        if unknown:
            raise InputError(f"There is no setting {listing(sorted(unknown))}.")
        return Settings(**vars(self) | changes)

    def key(self, *stages: Stage) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name, rule in RULES.items() if rule.stage in stages)

    def differences(self, other: Settings) -> dict[str, Any]:
        return {name: getattr(self, name) for name in RULES if getattr(self, name) != getattr(other, name)}

    @property
    def is_penalised(self) -> bool:
        return self.penalty != "none" and self.strength != 0

    @property
    def is_tuned(self) -> bool:
        """Whether the strength has yet to be chosen. Until it is, there is no `l1`, `l2` or `plan`."""
        return self.penalty != "none" and self.strength == AUTO

    @property
    def l1(self) -> float:
        return float(self.strength) if self.penalty == "l1" else 0.0

    @property
    def l2(self) -> float:
        return float(self.strength) if self.penalty == "l2" else 0.0

    @property
    def plan(self) -> Plan:
        return Plan(
            self.epochs, self.optimiser, self.momentum, self.batch_size, self.summed, self.l1, self.l2, self.seed
        )


RULES: dict[str, Rule] = {item.name: item.metadata["rule"] for item in fields(Settings)}
DEFAULTS = Settings()
