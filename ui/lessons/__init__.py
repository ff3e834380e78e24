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


@dataclass(frozen=True)
class Lesson:
    title: str
    show: Callable[[], Settings]  # draws the lesson, and returns the state that its link opens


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


def answered(key: str) -> bool:
    return st.session_state.get(f"answer {key}") is not None


def ask(key: str, question: str, options: Sequence[str], right: int, reveal: str) -> None:
    """The reveal stays hidden until an answer is chosen. Write all of it in the app's own words: it is Markdown."""
    with st.container(border=True):
        answer = st.radio(
            f"**{question}**",
            range(len(options)),
            None,
            options.__getitem__,
            f"answer {key}",
            horizontal=True,
            persist_state="session",
        )
        if answer is not None:
            st.markdown(f"**{'Right.' if answer == right else 'Not quite.'}** {reveal}")
