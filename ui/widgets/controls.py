"""Controls. Each shows a value from the work, and sends an edit when it is used. web/ draws them.

Streamlit's own widgets would lose a click made while the page changes or the connection is down, and cannot say in
which order things happened. All text here stays text, so a user's words are safe in any of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal

from core.notes import as_json

from ..bridge import Width, mount
from ..session.edit import Edit

Choices = Mapping[Any, str] | Sequence[str]
Style = Literal["buttons", "tabs", "radio", "links"]


_gathered: ContextVar[list[dict[str, Any]] | None] = ContextVar("gathered", default=None)


def control(kind: str, label: str, edit: Edit | None, width: Width = "stretch", **spec: Any) -> None:
    """One that is drawn again later in the same run needs another `copy` each time."""
    # The browser keeps a control by this name, from page to page, with the heading that it was made with.
    name = as_json([kind, label, edit, *["bare"] * spec.get("bare", False)]).decode()
    spec = {"name": name, "kind": kind, "label": label, "edit": edit, **spec}
    if (group := _gathered.get()) is not None:
        group.append(spec | {"width": width})
    else:
        mount("controls", f"{name}{spec.get('copy', '')}", {"controls": [spec]}, width)


@contextmanager
def together(name: str, layout: Literal["row", "column", "ticks"] = "row", width: Width = "stretch") -> Iterator[None]:
    """Sends the block's controls as one component, because each component costs the server time at every change."""
    group: list[dict[str, Any]] = []
    token = _gathered.set(group)
    try:
        yield
    finally:
        _gathered.reset(token)
    mount("controls", name, {"name": name, "layout": layout, "controls": group}, width)


@contextmanager
def line(name: str, look: str) -> Iterator[None]:
    """Inside a `together`, puts the block's controls side by side. `look` names a class in web/columns.css."""
    group = _gathered.get()
    assert group is not None
    start = len(group)
    yield
    for spec in group[start:]:
        spec["line"] = name, look


def _options(choices: Choices) -> list[tuple[Any, str]]:
    return list(choices.items()) if isinstance(choices, Mapping) else [(choice, choice) for choice in choices]


def button(label: str, edit: Edit, primary: bool = False, help: str = "", width: Width = "content") -> None:
    control("button", label, edit, width, primary=primary, help=help)


def link(label: str, edit: Edit, address: str) -> None:
    """`address` serves a click that opens a new tab."""
    control("link", label, edit, "content", address=address)


def switch(
    label: str, edit: Edit, on: bool, help: str = "", look: str = "toggle", field: str = "value", **more: Any
) -> None:
    """Its look is a "toggle", a "tick" or a "fold". The new state goes into the edit's `field`."""
    control("switch", label, edit, more.pop("width", "content"), value=on, help=help, look=look, field=field, **more)


def number(label: str, edit: Edit, value: float | str, **more: Any) -> None:
    """Sends what is typed as text. With `step` it has + and −, and with `stops` a slider. `problem` marks it unused."""
    control(
        "dial" if "stops" in more else "number",
        label,
        edit,
        value=value if isinstance(value, str) else f"{value:.15g}",
        **more,
    )


def slider(label: str, edit: Edit, values: Sequence[float], value: float, **more: Any) -> None:
    options = [(one, f"{one:,.10g}") for one in sorted({value, *values})]
    control("slider", label, edit, value=value, options=options, **more)


def choose(label: str, edit: Edit, choices: Choices, value: Any, **more: Any) -> None:
    """A list to search. With `free`, anything typed may be chosen too."""
    control("picker", label, edit, value=value, options=_options(choices), **more)


def choose_many(label: str, edit: Edit, choices: Choices, values: Sequence[Any], **more: Any) -> None:
    """Each edit has one item as its `value`, and `on` to say whether it goes in or out."""
    control("picker", label, edit, value=list(values), options=_options(choices), many=True, **more)


def row_of(label: str, edit: Edit, choices: Choices, value: Any, style: Style = "buttons", **more: Any) -> None:
    """A few choices, all in view."""
    width = "content" if style == "buttons" else "stretch"
    control("choices", label, edit, width, value=value, options=_options(choices), style=style, **more)


def ask_numbers(label: str, edit: Edit, fields: Mapping[str, float], submit: str) -> None:
    """A button that opens a small form. The edit's value is the list of texts typed."""
    control("form", label, edit, "content", fields=list(fields.items()), submit=submit)
