"""A workbook's XML, a piece at a time, with all of a piece's tags found at once by NumPy.

A parser would call Python for each tag, which takes ten times as long. A compiled reader cannot be stopped, and tells
nothing of number formats or of formulas with no result. In XML every "<" starts a tag, so little is needed instead.
"""

import html
import re
from collections.abc import Iterator
from functools import cached_property
from zipfile import ZipFile, ZipInfo

import numpy as np
import pyarrow as pa

from ...limits import MEGABYTE, check_size
from ...types import Ints, Progress
from ..values.cells import Cells

PIECE_BYTES, LONGEST_ROW = 3 * MEGABYTE // 4, 64 * MEGABYTE
ENDS_A_NAME = np.isin(np.arange(256), list(b" \t\r\n/>"))
PREFIX = re.compile(rb"<(\w+:)(?:worksheet|sst|row|si)\b")
COMMENT_OR_CDATA = re.compile(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def blocks(archive: ZipFile, part: ZipInfo, progress: Progress) -> Iterator[bytes]:
    with archive.open(part) as stream:
        while block := stream.read(PIECE_BYTES):
            progress((stream.tell() - len(block) / 2) / part.file_size)
            yield block


def pieces(xml: Iterator[bytes], tags: bytes) -> Iterator[bytes]:
    """The blocks, cut only where one of these tags starts."""
    up_to_last_tag = re.compile(rb".*(?=<(?:\w+:)?(?:%s)[\s>])" % tags, re.DOTALL)
    held = [next(xml, b"")]
    for block in xml:
        if before := up_to_last_tag.match(block):
            yield b"".join([*held, before[0]])
            held, block = [], block[before.end() :]
        held.append(block)
        check_size(sum(map(len, held)), LONGEST_ROW, "Unpacked, one row of the workbook")
    yield b"".join(held)


def plain(xml: bytes) -> bytes:
    """The same XML with no prefix on its tags, no comments and no CDATA."""
    if prefix := PREFIX.search(xml, 0, 1000):
        xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
    if b"!" in xml:
        xml = COMMENT_OR_CDATA.sub(lambda found: html.escape((found[1] or b"").decode()).encode(), xml)
    return xml


class Markup:
    """A piece of plain XML. A tag is known by its number among all the piece's tags, closing ones included."""

    def __init__(self, xml: bytes) -> None:
        self.bytes = np.frombuffer(xml + b"</end of the piece>", np.uint8)
        self.starts = np.flatnonzero(self.bytes == ord("<"))
        self._initials = self.bytes[1:][self.starts]

    def named(self, name: bytes) -> Ints:
        tags = np.flatnonzero(self._initials == name[0])
        for place, letter in enumerate(name[1:], start=2):
            tags = tags[self.bytes[place:][self.starts[tags]] == letter]
        return tags[ENDS_A_NAME[self.bytes[len(name) + 1 :][self.starts[tags]]]]

    def after(self, tags: Ints, skipped: int) -> Cells:
        """From this many bytes into each tag, up to the next tag."""
        stops = self.starts[tags + 1]
        return self._between(np.minimum(self.starts[tags] + skipped, stops), stops)

    def contents(self, tags: Ints) -> Cells:
        """The text that follows each of these tags, whose names have one letter. It is still escaped."""
        ends: Ints = self.starts[tags] + 2
        stops = self.starts[tags + 1]
        if (self.bytes[ends] != ord(">")).any():
            ends = self._ends[np.searchsorted(self._ends, ends)]
            stops = np.where(self.bytes[ends - 1] == ord("/"), ends + 1, stops)
        return self._between(ends + 1, stops)

    @cached_property
    def _ends(self) -> Ints:
        return np.flatnonzero(self.bytes == ord(">"))

    def _between(self, starts: Ints, stops: Ints) -> Cells:
        """Arrow sees the XML as texts that are wanted and unwanted in turn, and copies the wanted ones."""
        if (stops < starts).any():
            raise ValueError("a tag is not closed")
        edges = np.zeros(2 * len(starts) + 1, np.int32)
        edges[1::2], edges[2::2] = starts, stops
        both = pa.StringArray.from_buffers(2 * len(starts), pa.py_buffer(edges), pa.py_buffer(self.bytes))
        return both.take(np.arange(1, len(both), 2))


def owners(parents: Ints, tags: Ints) -> Ints:
    """For each tag, the place among the parents of the last one before it."""
    if len(parents) == len(tags) and (tags == parents + 1).all():  # as a rule, and far quicker than searching
        return np.arange(len(tags))
    places = np.searchsorted(parents, tags) - 1
    if (places < 0).any():
        raise ValueError("a tag is out of place")
    return places
