"""How a visitor has shaped the predictions' download."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Output:
    top: int | None = None  # None is every row
    by_probability: bool = False
    ticks: dict[str, bool] = field(default_factory=dict)  # columns that the user put in or left out
    names: dict[str, str] = field(default_factory=dict)
