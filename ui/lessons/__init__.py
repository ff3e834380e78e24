"""The lessons. Each module here with a LESSON is one, in the order of the modules' names.

A lesson only works out its `Content`, and pages/learn.py draws it. So its words and answers can be tested alone.
"""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from core import Run, Settings, train
from core.datasets.library import built_in
from core.stage.spec import Stage
from core.types import Floats

from ..session.answers import ANSWER, Answered, own_answers
from ..session.looking import Knob
from ..session.visitor import Visitor


@dataclass(frozen=True)
class Question:
    text: str
    options: Sequence[str]  # links name an answer by its place
    right: str
    reveal: str  # hidden until an answer is chosen


@dataclass(frozen=True)
class Content:
    """It must fit a projector's screen. The intro and the reveal are Markdown, so keep a user's words out."""

    intro: str
    stages: Sequence[Stage]  # side by side
    question: Question
    formula: str = ""  # LaTeX, beside the intro


@dataclass(frozen=True)
class Lesson:
    title: str
    content: Callable[[Visitor], Content]
    experiment: Callable[[Visitor], Settings]  # what it opens in the Playground
    controls: Callable[[Visitor], None] | None = None  # draws any that are not a stage's sliders


@cache
def lessons() -> list[Lesson]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [importlib.import_module(f"{__name__}.{name}").LESSON for name in names]


def preset(dataset: str, **changes: Any) -> Settings:
    """A dataset's own starting weights suit only its own terms, so they are left out."""
    return built_in()[dataset].settings.but(**{"start": ()} | changes)


@lru_cache(maxsize=48)
def trained(settings: Settings) -> Run:
    """Shared by all visitors, which is safe because lessons use built-in data only."""
    return train(built_in()[settings.dataset].table(settings), settings=settings)


def remembered(me: Visitor) -> Answered | None:
    """The student's earlier answer to the lesson on screen. A presentation asks the class afresh."""
    return None if me.view.present else own_answers(me.work.answers).get(me.view.lesson)


def answered(me: Visitor) -> bool:
    return ANSWER in me.view.knobs.get(me.view.place, {}) or remembered(me) is not None


def place_of(value: float, values: Floats) -> int:
    """Where a slider stands for this value: at its next stop, as in the browser."""
    return min(int(np.searchsorted(values, value)), len(values) - 1)


def slid_to(me: Visitor, knob: Knob, values: Floats) -> float:
    """The value shown by the stage's slider that is linked under this knob's name."""
    return float(values[place_of(knob.of(me), values)])
