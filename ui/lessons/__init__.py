"""The lessons. Each module here with a LESSON is one, in the order of the modules' names."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import streamlit as st

from core import Run, Settings, train
from core.datasets.library import built_in
from core.rules import Rule

from ..session.looking import Knob
from ..session.visitor import Visitor
from ..widgets.bound import knob

ANSWER = "answer"


@dataclass(frozen=True)
class Lesson:
    title: str
    show: Callable[[Visitor], None]
    experiment: Callable[[Visitor], Settings]  # what it opens in the Playground


@cache
def lessons() -> list[Lesson]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    return [importlib.import_module(f"{__name__}.{name}").LESSON for name in names]


def preset(dataset: str, **changes: Any) -> Settings:
    return built_in()[dataset].settings.but(**changes)


@lru_cache(maxsize=48)
def trained(settings: Settings) -> Run:
    """Shared by all visitors, which is safe because lessons use built-in data only."""
    return train(built_in()[settings.dataset].table(settings), settings=settings)


def answered(me: Visitor) -> bool:
    return ANSWER in me.view.knobs.get(me.view.place, {})


def ask(me: Visitor, question: str, options: Sequence[str], right: int, reveal: str) -> None:
    """The reveal stays hidden until an answer is chosen. Write it in the app's own words: it is Markdown."""
    choices = {str(number): option for number, option in enumerate(options, start=1)}
    rule = Rule("view", "The answer", "text", choices=choices)
    with st.container(border=True):
        answer = knob(me, Knob(ANSWER, rule, None), "radio", label=question)
        if answer is not None:
            st.markdown(f"**{'Right.' if answer == str(right + 1) else 'Not quite.'}** {reveal}")
