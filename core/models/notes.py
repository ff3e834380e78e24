"""Notes about a model that need attention. They say so by their kind, not by their words."""

from typing import Self

from ..notes import Kind, Note

IN_GENERAL = {
    "blow-up": "The run blew up and was stopped early.",
    "separation": "At least some rows can be classed without error, so this is Firth's fit.",
}


class Caution(Note):
    @classmethod
    def of(cls, kind: Kind, note: str) -> Self:
        """A saved model's is bare text, of which only the kind is known."""
        if isinstance(note, Note):
            return cls(note.written, note.discreet, note.advice, kind)
        return cls(note, IN_GENERAL[kind], kind=kind)
