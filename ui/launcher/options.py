"""The command line."""

import argparse
import math
import re
from contextlib import suppress
from pathlib import Path

STREAMLITS_FLAG = re.compile(r"--[a-z]+\.[\w.]+(=|$)")
EPILOG = """Streamlit's own options work too, such as --server.allowedHosts=NAME. To score a file without the app:
logitlab score MODEL FILE -o OUT (see logitlab score --help)."""


def positive(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above zero")


def port_number(text: str) -> int:
    if text.isdecimal() and 0 < int(text) < 2**16:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a port, from 1 to 65535")


def folder(text: str) -> Path:
    if Path(text).is_dir():
        return Path(text).resolve()
    raise argparse.ArgumentTypeError(f"{text} is not a folder")


def parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our own options, and Streamlit's flags."""
    parser = argparse.ArgumentParser(
        "logitlab", description="A browser playground for logistic regression.", epilog=EPILOG
    )
    add = parser.add_argument
    add("files", type=Path, metavar="FILE", nargs="*", help="a table, a project or a saved model, opened for you alone")
    add("--share", action="store_true", help="serve the local network, not only this computer")
    add("--address", help="with --share: the name or address that the class uses to reach you")
    add("--public-url", metavar="URL", help="where visitors open it behind a proxy: https://stats.example.edu/lab")
    add("--data", type=folder, metavar="FOLDER", help="add this folder's tables to everyone's picker")
    code = parser.add_mutually_exclusive_group()
    code.add_argument("--class-code", metavar="CODE", help="ask for this code; by default a shared --data gets one")
    code.add_argument("--no-class-code", action="store_true", help="open --data to all who can reach the server")
    add("--port", type=port_number, help="default: the environment's PORT, or 8501, or the next free one")
    add("--memory", type=positive, metavar="GB", help="the most memory for all visitors together")
    add("--upload-limit", type=positive, metavar="MB", help="the largest file that a visitor may open")
    add("--no-browser", action="store_true", help="do not open a browser")

    ours, flags, remaining = [], [], iter(words)
    for word in remaining:
        if STREAMLITS_FLAG.match(word):
            flags.append(word if "=" in word else f"{word}={next(remaining, '')}")
        else:
            ours.append(word)
    arguments = parser.parse_intermixed_args(ours)
    if arguments.address and not arguments.share:
        parser.error("--address goes with --share")
    for name in ("public_url", "class_code"):  # as from an unset variable in a script
        if getattr(arguments, name) == "":
            parser.error(f"--{name.replace('_', '-')} is empty")
    return arguments, flags
