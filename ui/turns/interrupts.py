"""Reaching work that has not called `progress` for a while, to pause it or to stop it.

Python cannot interrupt a thread. But while `switch(True)` holds, each call and each round of a loop in `core` runs a
handler first, as Ctrl+C would. Only `core` is interrupted, since it waits on no lock that visitors share.
Switched off, which is nearly always, this costs nothing.
"""

import os
import sys
from collections.abc import Callable
from types import CodeType

import core

TOOL = 4  # of the interpreter's six; debuggers, coverage and profilers have others
EVENTS = sys.monitoring.events.PY_START, sys.monitoring.events.JUMP
CORE = os.path.join(os.path.dirname(core.__file__), "")


def handle_with(handler: Callable[[], None]) -> None:
    """The handler runs in the thread that it interrupts, and what it raises is raised there."""

    def interrupt(code: CodeType, offset: int, destination: int = -1) -> object:
        is_ours = code.co_filename.startswith(CORE) and code.co_name != "<module>"  # an import holds a lock
        if not is_ours or destination > offset:  # a jump forwards is no loop
            return sys.monitoring.DISABLE
        handler()
        return None

    sys.monitoring.use_tool_id(TOOL, "Logit Lab")
    for event in EVENTS:
        sys.monitoring.register_callback(TOOL, event, interrupt)


def switch(on: bool) -> None:
    sys.monitoring.set_events(TOOL, sum(EVENTS) if on else 0)
