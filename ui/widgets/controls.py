"""Widgets that show a value which lives elsewhere, usually in the settings."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.settings import RULES

from ..session.visitor import visitor

Apply = Callable[[Any], None]


@dataclass(frozen=True)
class Bound:
    origin: Any  # the value that the widget was made with
    arguments: dict[str, Any]


def bind(name: str, value: Any, apply: Apply, scope: Any = None) -> Bound:
    """When the value changes from outside, the widget is made anew under another key.

    Writing to the old key would race with the browser, which can send the old value back as if it were an edit.
    Keys start from the clock, so that after a server restart none matches a widget that is still on screen.
    """
    generation, origin, old_scope = st.session_state.get(f"bound {name}", (time.time_ns(), value, scope))
    if st.session_state.get(f"{name}-{generation}", origin) != value or scope != old_scope:
        generation, origin = generation + 1, value
    st.session_state[f"bound {name}"] = generation, origin, scope
    key = f"{name}-{generation}"
    return Bound(origin, {"key": key, "on_change": lambda: apply(st.session_state[key])})


def setting(name: str, **more: Any) -> None:
    """The widget that suits a setting's rule."""
    rule, me = RULES[name], visitor()
    value, label = getattr(me.settings, name), more.pop("label", rule.label)

    def apply(new: Any) -> None:
        me.change(**{name: new})

    if rule.choices:
        choose(label, name, rule.choices, value, apply, **more)
        return
    bound = bind(name, value, apply)
    if rule.kind == "switch":
        st.toggle(label, bound.origin, **bound.arguments, **more)
        return
    number = int if rule.kind == "whole" else float
    widget = st.slider if more.pop("slider", False) else st.number_input
    more.setdefault("format", "%d" if number is int else "%g")
    widget(label, number(rule.low), number(rule.high), number(bound.origin), **bound.arguments, **more)


def choose(
    label: str,
    name: str,
    choices: Mapping[Any, str] | Sequence[str],
    value: Any,
    apply: Apply,
    buttons: bool = False,
    **more: Any,
) -> None:
    """Buttons render Markdown, so use them only for the app's own words."""
    titles = dict(choices) if isinstance(choices, Mapping) else dict(zip(choices, choices, strict=True))
    options, bound = list(titles), bind(name, value, apply, titles)
    more |= bound.arguments | {"format_func": titles.__getitem__}
    if buttons:
        st.segmented_control(label, options, default=bound.origin, required=True, **more)
    else:
        st.selectbox(label, options, options.index(bound.origin) if bound.origin in titles else None, **more)


def choose_many(
    label: str, name: str, choices: Mapping[Any, str] | Sequence[str], values: Sequence[Any], apply: Apply, **more: Any
) -> None:
    titles = dict(choices) if isinstance(choices, Mapping) else dict(zip(choices, choices, strict=True))
    bound = bind(name, [value for value in values if value in titles], apply, titles)
    st.multiselect(label, list(titles), bound.origin, titles.__getitem__, **bound.arguments, **more)


def ladder(name: str, steps: Sequence[float], **more: Any) -> None:
    """A box to type any value in, over a slider of round values on a log scale."""
    me = visitor()
    setting(name, **more)
    bound = bind(f"{name} slider", getattr(me.settings, name), lambda value: me.change(**{name: value}))
    options = sorted({bound.origin, *steps})
    label = f"{RULES[name].label} slider"
    st.select_slider(label, options, bound.origin, "{:,.10g}".format, label_visibility="collapsed", **bound.arguments)
