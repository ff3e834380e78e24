"""What the host has told Streamlit, read before it starts so that ours can add to it."""

import os
import tomllib
from pathlib import Path
from typing import Any

import click
from streamlit.web import cli

APP = Path(__file__).resolve().parents[2] / "app.py"
CONFIG = Path(".streamlit", "config.toml")


def from_flags_and_environment(flags: list[str]) -> dict[str, Any]:
    try:
        values = cli.main_run.make_context("run", [*flags]).params
    except click.ClickException as error:
        raise ValueError(error.format_message()) from None
    return {name.replace("_", "."): value for name, value in values.items() if value not in (None, ())}


def from_files() -> dict[str, Any]:
    """In Streamlit's order, except that the app's own default of loopback gives way to the host's files."""
    found: dict[str, Any] = {}
    for folder in (Path(os.path.expanduser("~")), Path.cwd(), APP.parent):
        try:
            tables = tomllib.loads((folder / CONFIG).read_text("utf-8"))
        except OSError:
            continue
        except ValueError as error:
            raise ValueError(f"{folder / CONFIG} cannot be read: {error}") from None
        if folder == APP.parent and tables.get("server", {}).get("address") == "127.0.0.1":
            del tables["server"]["address"]
        found |= {
            f"{name}.{key}": value for name in ("server", "browser") for key, value in tables.get(name, {}).items()
        }
    return found


def as_flags(options: dict[str, Any]) -> list[str]:
    lists = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
    return [f"--{name}={value}" for name, values in lists.items() for value in values]


def run(flags: list[str]) -> None:
    cli.main(["run", str(APP), *flags])
