"""Controls for a setting or a knob, made from its rule."""

from typing import Any

import numpy as np

from core.rules import Rule
from core.settings import RULES

from ..session.choices import Set, Step
from ..session.looking import Knob, Turn
from ..session.visitor import Visitor
from . import controls
from .controls import Style
from .text import say


def setting(me: Visitor, name: str, step: float = 0, slider: bool = False, **more: Any) -> None:
    """With `stops`, a number's box has a slider over them beside it. `shown` stands in for the setting's value."""
    rule, value = RULES[name], more.pop("shown", getattr(me.study.settings, name))
    label = more.pop("label", rule.label)
    if rule.choices:
        controls.choose(label, Set(name), rule.choices, value, **more)
    elif rule.kind == "switch":
        controls.switch(label, Set(name), value, **more)
    elif slider:
        controls.slider(label, Set(name), _steps(rule, step), value, **more)
    else:
        rejected = me.view.rejected.get(name)
        still = value if isinstance(value, str) else f"{value:,.10g}"
        problem = f"{rejected.reason} It is still {still}." if rejected else ""
        more |= {"step": step, "stepping": Step(name), "problem": problem, "inUse": value, **_range(rule)}
        controls.number(label, Set(name), rejected.text if rejected else value, **more)


def knob(
    me: Visitor, knob: Knob, style: Style | None = None, step: float = 0, slider: bool = False, **more: Any
) -> Any:
    """Draws it, and returns its value."""
    rule, (value, problem) = knob.rule, knob.read(me.view)
    label, edit = more.pop("label", rule.label), Turn(knob.place(me.view), knob.name, resets=more.pop("resets", ()))
    if rule.kind in ("whole", "number") and not slider:
        problem = problem and f"{problem} For now it is {value:,.10g}."
        controls.number(label, edit, str(knob.text(me.view)) if problem else value, step=step, problem=problem, **more)
        return value
    if rule.choices:
        controls.row_of(label, edit, rule.choices, value, style or "buttons", **more)
    elif slider:
        controls.slider(label, edit, _steps(rule, step), value, **more)
    else:
        controls.switch(label, edit, value, **more)
    if problem:
        say(f"The link's {knob.name} was ignored. {problem}", "warning")
    return value


def tabs(me: Visitor, titles: dict[str, str]) -> str:
    """A tab that this model or dataset lacks is no fault: the first stands in for it."""
    tab = Knob("tab", Rule("view", "Tab", "text", choices=titles), next(iter(titles)))
    controls.row_of(tab.rule.label, Turn(tab.place(me.view), tab.name), titles, tab.of(me), "tabs")
    return str(tab.of(me))


def fold(me: Visitor, label: str, width: str = "stretch") -> bool:
    """Whether it is open."""
    return bool(knob(me, Knob(label, Rule("view", label, "switch"), False, linked=False), width=width, look="fold"))


def _page_name(first: int, last: int) -> str:
    return f"{first}–{last}" if first < last else str(first)


def page_of(me: Visitor, name: str, items: int, size: int, linked: bool = True) -> slice:
    """The part of a long list to show, with buttons for the other parts."""
    parts = {str(first + 1): _page_name(first + 1, min(first + size, items)) for first in range(0, items, size)}
    if len(parts) < 2:
        return slice(0, size)
    paging = Knob(name, Rule("view", f"Show {name}", "text", choices=parts), "1", linked)
    first = paging.of(me)  # one from a longer list is no fault
    edit = Turn(paging.place(me.view), name)
    if len(parts) > 8:
        controls.choose(paging.rule.label, edit, parts, first, width=200)
    else:
        controls.row_of(paging.rule.label, edit, parts, first)
    return slice(int(first) - 1, int(first) - 1 + size)


def _steps(rule: Rule, step: float) -> list[float]:
    return [float(f"{value:.10g}") for value in np.arange(rule.low, rule.high + step / 2, step)]


def _range(rule: Rule) -> dict[str, float]:
    return {"low": rule.low + 1e-300 * rule.exclusive, "high": rule.high - 1e-16 * rule.exclusive}
