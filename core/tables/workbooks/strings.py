"""The text in an .xlsx workbook: its shared strings, and those that stand in their cells."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...types import Ints
from ..values.cells import Cells, bytes_of
from .markup import Markup, owners, pieces, plain

SPACE = " \t\r\n"
ENTITIES = {"lt": "<", "gt": ">", "quot": '"', "apos": "'", "amp": "&"}
ENTITY = re.compile(r"&(?:#x([0-9a-fA-F]+)|#([0-9]+)|(\w+));")
CODE_UNIT = re.compile(r"_x([0-9a-fA-F]{4})_")  # how Excel writes what XML cannot hold


def shared_strings(xml: Iterator[bytes]) -> Cells:
    markups = (Markup(plain(piece)) for piece in pieces(xml, b"si"))
    return pa.concat_arrays([strings_in(markup, markup.named(b"si")) for markup in markups])


def strings_in(markup: Markup, parents: Ints) -> Cells:
    """The text in each of these tags. It may come in runs with different fonts, and with a guide to saying it."""
    runs = markup.named(b"t")
    if (guides := markup.named(b"rPh")).size:
        runs = runs[np.searchsorted(guides, runs) == np.searchsorted(markup.named(b"/rPh"), runs)]
    texts = unescaped(markup.contents(runs))
    trimmed = pc.ascii_trim(texts, SPACE)
    if not trimmed.equals(texts):
        keeps_spaces = pc.match_substring_regex(markup.after(runs, 2), r"^[^>]*xml:space\s*=\s*.preserve")
        texts = pc.if_else(keeps_spaces, texts, trimmed)
    firsts = np.searchsorted(owners(parents, runs), np.arange(len(parents) + 1))
    return pc.binary_join(pa.ListArray.from_arrays(firsts, with_code_units(texts)), "")


def unescaped(texts: Cells) -> Cells:
    texts.validate(full=True)  # as UTF-8
    if b"\r" in bytes_of(texts):
        texts = pc.replace_substring_regex(texts, "\r\n?", "\n")
    raw = bytes_of(texts)
    if b"&" in raw and raw.count(b"&") == raw.count(b"&amp;"):  # the usual one, which Arrow replaces far faster
        return pc.replace_substring(texts, "&amp;", "&")
    return _changed(texts, "&", lambda text: ENTITY.sub(_character, text))


def with_code_units(texts: Cells) -> Cells:
    def decoded(text: str) -> str:
        halves = CODE_UNIT.sub(lambda unit: chr(int(unit[1], 16)), text)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    return _changed(texts, "_x", decoded)


def _character(entity: re.Match[str]) -> str:
    hexadecimal, decimal, name = entity.groups()
    return ENTITIES[name] if name else chr(int(decimal) if decimal else int(hexadecimal, 16))


def _changed(texts: Cells, mark: str, change: Callable[[str], str]) -> Cells:
    """Changes those that hold the mark, each different one once."""
    if mark.encode() not in bytes_of(texts):
        return texts
    marked = pc.match_substring(texts, mark)
    found = texts.filter(marked).dictionary_encode()
    changed = pa.array(map(change, found.dictionary.to_pylist()), pa.string())
    return pc.replace_with_mask(texts, marked, changed.take(found.indices))
