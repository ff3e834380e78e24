"""What the player shows besides its run, and how."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..explore.landscape import Landscape
from ..models.model import Model
from ..models.run import Run
from .epochs import Curve


@dataclass(frozen=True, eq=False)
class Pinned:
    """What is kept of a pinned run. Its rows are not, so a pin is small whatever the data."""

    loss: Curve
    accuracy: Curve
    model: Model
    name: str = ""
    colour: str = ""


@dataclass(frozen=True, eq=False)
class Ground:
    landscape: Landscape
    first: int  # the places of its two weights
    second: int


@dataclass(frozen=True, eq=False)
class Look:
    pins: Sequence[Pinned] = ()
    ground: Ground | None = None
    other_rates: Sequence[Run] = ()
    detailed: bool = False
    log_epochs: bool = False
    without_rows: bool = False  # for readers who may not see the data. It does not suit the view along z.
    unfinished: bool = False  # the run is still training


PLAIN = Look()
