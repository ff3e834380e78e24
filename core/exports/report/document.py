"""A report as plain data. The writers know nothing else about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...stage.spec import Stage
from ...text_table import TextTable

# XML has no way to write these, and HTML forbids them.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Words:
    text: str
    tone: Literal["plain", "small", "warning"] = "plain"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class Chart:
    """It stands still, at the frame that its stage opens on."""

    stage: Stage
    note: str = ""


@dataclass(frozen=True)
class Code:
    language: str
    text: str


Block = Words | Bullets | TextTable | Chart | Code


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    name: str
    date: str
    remarks: str
    opening: Sequence[Block]
    sections: Sequence[Section]
    small_print: str

    @property
    def byline(self) -> str:
        return " · ".join(filter(None, (self.name, self.date)))


def writable(text: str) -> str:
    return UNWRITABLE.sub("\ufffd", text)
