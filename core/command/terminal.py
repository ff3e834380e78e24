"""Showing progress, and ending tidily when told to."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..types import Progress, silent

BAR = 20  # characters
ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def watching(doing: str) -> Iterator[Progress]:
    """One line, which is wiped at the end. A log or a pipe gets none."""
    if not sys.stderr.isatty():
        yield silent
        return
    shown = ""

    def progress(share: float) -> None:
        nonlocal shown
        line = f"{doing} [{'#' * int(share * BAR):{BAR}}] {share:4.0%}"
        if line != shown:
            shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        progress(0)
        yield progress
    finally:
        print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


def report(sentences: list[str]) -> None:
    """A file's words are among them, and must not reach the terminal as its control codes."""
    for sentence in filter(None, sentences):
        print(printable(sentence), file=sys.stderr)


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """By default SIGTERM ends Python on the spot, which would leave the draft behind. nohup's wish is respected."""
    heeded = [number for number in ENDINGS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, lambda number, _: sys.exit(128 + number)) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
