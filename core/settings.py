"""One object that describes an experiment. Widgets, links, presets and cache keys all derive from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, Literal

from .errors import InputError
from .fitting.descent import Plan
from .fitting.optimisers import OPTIMISERS
from .tables.spelling import number_label
from .words import listing

# What a setting changes. Each stage is recomputed only when its own settings or earlier ones change.
Stage = Literal["data", "terms", "split", "penalty", "descent", "threshold", "view"]
PENALTIES = {"none": "None", "l2": "L2 (shrinks weights)", "l1": "L1 (sets some to zero)"}
VIEWS = {"map": "Map", "3d": "3D", "z": "Along z"}
MODELS = {"run": "My run", "best": "Best fit"}


@dataclass(frozen=True)
class Rule:
    stage: Stage
    label: str
    kind: Literal["whole", "number", "switch", "text", "texts", "pairs", "numbers"]
    low: float = -1e100
    high: float = 1e100
    choices: Mapping[str, str] | None = None
    private: bool = False  # says something about the data, so it stays out of links to an upload

    def checked(self, value: Any) -> Any:
        """The value in its standard form, or an InputError that says what is allowed."""
        if self.kind in ("whole", "number"):
            return self._number(value)
        if self.kind == "switch":
            if value not in (True, False):
                raise InputError(f"{self.label} must be true or false.")
            return bool(value)
        if self.kind == "text":
            if self.choices and value not in self.choices:
                raise InputError(f"{self.label} must be {listing(self.choices, last='or')}.")
            return str(value)
        items = value.items() if isinstance(value, Mapping) else value
        items = [items] if isinstance(items, str) or not hasattr(items, "__iter__") else list(items)
        if self.kind == "numbers":
            return tuple(map(self._number, items))
        if self.kind == "texts":
            return tuple(dict.fromkeys(map(_label, items)))
        if any(not isinstance(pair, tuple | list) or len(pair) != 2 for pair in items):
            raise InputError(f"{self.label} must be given as pairs.")
        return tuple(dict.fromkeys((_label(first), _label(second)) for first, second in items))

    def _number(self, value: Any) -> float:
        whole = self.kind == "whole"
        if not (isinstance(value, Real) and self.low <= float(value) <= self.high) or (whole and value % 1):
            span = f" from {self.low:,.10g} to {self.high:,.10g}" if self.high < 1e100 else ""
            raise InputError(f"{self.label} must be a {'whole ' * whole}number{span}.")
        return int(float(value)) if whole else float(value)


def _label(value: Any) -> str:
    return number_label(float(value)) if isinstance(value, float) else str(value)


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
    cut: float | None = _setting(None, "terms", "Cut", "number", private=True)
    features: tuple[str, ...] | None = _setting(None, "terms", "Features", "texts", private=True)
    categorical: tuple[str, ...] = _setting((), "terms", "Categorical", "texts", private=True)
    references: tuple[tuple[str, str], ...] = _setting((), "terms", "References", "pairs", private=True)
    interactions: tuple[tuple[str, str], ...] = _setting((), "terms", "Interactions", "pairs", private=True)
    degree: int = _setting(1, "terms", "Polynomial degree", "whole", 1, 6)
    fill_missing: bool = _setting(False, "terms", "Fill missing values", "switch")

    test_share: float = _setting(0.2, "split", "Share of rows kept for testing", "number", 0, 0.9)
    seed: int = _setting(1, "split", "Seed", "whole", 0, 2**32 - 1)
    standardise: bool = _setting(True, "split", "Standardise features", "switch")

    penalty: str = _setting("none", "penalty", "Penalty", "text", choices=PENALTIES)
    strength: float = _setting(0.01, "penalty", "Penalty strength λ", "number", 0, 1000)

    learning_rate: float | None = _setting(None, "descent", "Learning rate", "number", 1e-12, 1e6)
    epochs: int = _setting(500, "descent", "Epochs", "whole", 0, 100_000)
    optimiser: str = _setting(
        "plain", "descent", "Optimiser", "text", choices={key: way.title for key, way in OPTIMISERS.items()}
    )
    momentum: float = _setting(0.9, "descent", "Momentum", "number", 0, 0.999)
    batch_size: int = _setting(0, "descent", "Batch size", "whole", 0, 10_000_000)  # 0: all rows
    summed: bool = _setting(False, "descent", "Sum the gradient over rows", "switch")
    start: tuple[float, ...] = _setting((), "descent", "Starting weights", "numbers", -1e9, 1e9, private=True)

    threshold: float = _setting(0.5, "threshold", "Threshold", "number", 1e-6, 1 - 1e-6)

    model: str = _setting("run", "view", "Model", "text", choices=MODELS)
    view: str = _setting("map", "view", "View", "text", choices=VIEWS)
    axes: tuple[str, ...] = _setting((), "view", "Axes", "texts", private=True)
    landscape: bool = _setting(False, "view", "Loss landscape", "switch")
    landscape_axes: tuple[str, ...] = _setting((), "view", "Landscape weights", "texts", private=True)
    sweep: bool = _setting(False, "view", "Sweep rates", "switch")
    lesson: int = _setting(1, "view", "Lesson", "whole", 1, 99)
    present: bool = _setting(False, "view", "Presentation mode", "switch")

    def but(self, **changes: Any) -> "Settings":
        """A copy with these changes, each checked."""
        unknown = changes.keys() - RULES.keys()
        if unknown:
            raise InputError(f"There is no setting {listing(sorted(unknown))}.")
        checked = {
            name: getattr(DEFAULTS, name) if value is None else RULES[name].checked(value)
            for name, value in changes.items()
        }
        return replace(self, **checked)

    def key(self, *stages: Stage) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name, rule in RULES.items() if rule.stage in stages)

    def differences(self, other: "Settings") -> dict[str, Any]:
        return {name: getattr(self, name) for name in RULES if getattr(self, name) != getattr(other, name)}

    @property
    def l1(self) -> float:
        return self.strength if self.penalty == "l1" else 0.0

    @property
    def l2(self) -> float:
        return self.strength if self.penalty == "l2" else 0.0

    @property
    def plan(self) -> Plan:
        return Plan(
            self.epochs, self.optimiser, self.momentum, self.batch_size, self.summed, self.l1, self.l2, self.seed
        )


RULES: dict[str, Rule] = {item.name: item.metadata["rule"] for item in fields(Settings)}
DEFAULTS = Settings()


def from_arguments(settings: Settings | None, target: str | None, options: dict[str, Any]) -> Settings:
    """The settings that a Python call means. No argument is ever ignored in silence."""
    settings = settings or DEFAULTS
    if target is not None:
        options = {"target": target, **options}
    if options.get("momentum"):
        options = {"optimiser": "momentum", **options}
    if options.get("strength") and options.get("penalty", settings.penalty) in ("none", None):
        raise InputError('A strength needs a penalty: add penalty="l2" or penalty="l1".')
    return settings.but(**options) if options else settings
