"""Sentences about a model. Those that need attention say so by their kind, not by their words."""

from typing import Literal, Self

Kind = Literal["blow-up", "separation"]


class Caution(str):
    """Still a string, since users print a model's notes."""

    kind: Kind

    @classmethod
    def of(cls, kind: Kind, text: str) -> Self:
        note = cls(text)
        note.kind = kind
        return note
