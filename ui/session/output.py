"""How a visitor has shaped the predictions' download."""

from dataclasses import dataclass, field
from typing import Literal

from core.models.selection import TOP

Layout = Literal["all", "predicted", "probability"]  # every column, or the rows' ID and that one result


@dataclass(frozen=True)
class Output:
    """The layout suggests columns afresh for each file. Ticks and names hold only what the user changed."""

    only_top: bool = False
    top: int = 100
    by_probability: bool = False
    layout: Layout = "all"
    # By "file:" and a column's name in its file, or by "result:" and a result's plain name.
    ticks: dict[str, bool] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        TOP.checked(self.top)
