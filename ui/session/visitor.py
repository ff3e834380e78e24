"""Everything that one visitor has. Nothing here is shared with another."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from core import InputError, Model, Settings, Table
from core.datasets.library import Dataset
from core.links import Query
from core.models.run import Setup, set_up
from core.settings import RULES

from ..widgets.text import Tone
from .catalogue import catalogue

UPLOAD = "upload"
MOST_PINS = 4
Value = TypeVar("Value")


@dataclass(frozen=True)
class Files:
    """What the visitor chose, kept so that it can be read again with other options."""

    name: str
    contents: list[bytes]
    options: dict[str, Any] = field(default_factory=dict)


@dataclass
class Attempt:
    """Files as they were last read."""

    files: Files
    table: Table | None = None
    problem: str = ""


@dataclass
class Visitor:
    settings: Settings
    pins: list[Settings] = field(default_factory=list)
    upload: Dataset | None = None
    upload_files: Files | None = None
    upload_settings: Settings | None = None  # kept while another dataset is open
    refused: Attempt | None = None  # the last upload, if it could not be used
    second: Attempt | None = None  # the file to score
    second_refused: Attempt | None = None
    saved_model: Model | None = None
    case: dict[str, Any] = field(default_factory=dict)  # the Predict form's values, by feature
    use_saved_model: bool = False
    query: Query | None = None  # the address as last written
    messages: list[tuple[str, Tone]] = field(default_factory=list)
    memory: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def remember(self, slot: str, key: Any, compute: Callable[[], Value]) -> Value:
        """One result a slot, which bounds what a visitor can hold."""
        if self.holds(slot, key):
            return self.memory[slot][1]
        self.forget(slot)  # first, so that the old and the new never take memory together
        value = compute()
        self.memory[slot] = key, value
        return value

    def forget(self, slot: str) -> None:
        self.memory.pop(slot, None)

    def holds(self, slot: str, key: Any) -> bool:
        return slot in self.memory and self.memory[slot][0] == key

    @property
    def datasets(self) -> dict[str, Dataset]:
        return {UPLOAD: self.upload, **catalogue()} if self.upload else catalogue()

    @property
    def dataset(self) -> Dataset:
        return self.datasets[self.settings.dataset]

    @property
    def table(self) -> Table:
        return self.dataset.table(self.settings)

    def setup(self, settings: Settings) -> Setup:
        table = self.datasets[settings.dataset].table(settings)
        key = table, settings.key("terms", "split"), bool(settings.l1 or settings.l2)
        return self.remember("setup", key, lambda: set_up(table, settings))

    def change(self, **changes: Any) -> None:
        """Apply the changes if they leave something that can be trained. Otherwise say why, and keep what was."""
        try:
            settings = self.settings.but(**changes)
            changed = settings.differences(self.settings)
            if any(RULES[name].stage in ("data", "terms", "split", "penalty") for name in changed):
                if (
                    settings.start
                    and self.setup(self.settings).training.recipe.names != self.setup(settings).training.recipe.names
                ):
                    settings = settings.but(start=())
                self.setup(settings)
            if changed.keys() & {"target", "positive", "cut"}:
                self.pins = []
            self.settings = settings
        except InputError as error:
            self.messages.append((f"{error} Nothing was changed.", "error"))

    def open(self, settings: Settings) -> None:
        """Move to another experiment. The way of looking at it stays."""
        if self.settings.dataset == UPLOAD:
            self.upload_settings = self.settings
        if settings.dataset != self.settings.dataset:
            self.memory.clear()
            self.case.clear()
        self.settings, self.pins, self.use_saved_model = settings, [], False

    def open_dataset(self, key: str) -> None:
        settings = self.upload_settings if key == UPLOAD and self.upload_settings else self.datasets[key].settings
        self.open(settings.but(present=self.settings.present, lesson=self.settings.lesson))


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor(next(iter(catalogue().values())).settings)
    found: Visitor = st.session_state["visitor"]
    return found
