"""Sentences about data and models, which carry the forms that a report may print."""

from collections.abc import Callable, Iterable
from typing import Literal, Self

import msgspec

Kind = Literal["", "terms", "tuning", "blow-up", "separation"]
SMALLEST_GROUP = 5  # a figure about fewer rows would tell too much about each


class Note(str):
    """Still a string, since users print notes. A bare string never reaches a report that holds no rows."""

    written: str  # without the advice
    discreet: str  # also without cells, row numbers, extreme values or the outcomes of a few rows
    advice: str  # for someone at the screen
    kind: Kind

    def __new__(cls, written: str, discreet: str = "", advice: str = "", kind: Kind = "") -> Self:
        note = super().__new__(cls, f"{written} {advice}" if advice else written)
        note.written, note.discreet, note.advice, note.kind = str(written), str(discreet), advice, kind
        return note


def harmless(text: str, advice: str = "", kind: Kind = "") -> Note:
    """For a sentence that says nothing about any one row."""
    return Note(text, text, advice, kind)


def worded(note: str, in_full: bool) -> str:
    """As a report prints it; "" if it may not."""
    if isinstance(note, Note):
        return note.written if in_full else note.discreet
    return note if in_full else ""


def all_worded(notes: Iterable[str], in_full: bool) -> list[str]:
    return [text for note in notes if (text := worded(note, in_full))]


def around(note: str, sentence: Callable[[str], str]) -> Note:
    """A harmless sentence with a note inside it."""
    discreet = worded(note, False)
    return Note(sentence(worded(note, True)), discreet and sentence(discreet), getattr(note, "advice", ""))


def of_kind(notes: Iterable[str], kind: Kind) -> list[str]:
    return [note for note in notes if isinstance(note, Note) and note.kind == kind]


def as_json(value: object) -> bytes:
    """A note goes as its text. msgspec alone refuses any subclass of str."""
    return msgspec.json.encode(value, enc_hook=str.__str__)
