"""The cells and merges in an .xlsx sheet's XML. Cells of one type and number format are converted together."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...limits import MAX_UNPACKED_BYTES, check_bytes
from ...types import Ints, Mask
from ..values.cells import Cells
from .addresses import Addresses, split_addresses
from .batches import Batch, fault_batch, number_batches
from .markup import Markup, owners, pieces, plain
from .sheet import Merge
from .strings import SPACE, strings_in, unescaped, with_code_units
from .values import UNCOMPUTED, NumberFormat, iso_text

REPEATED_TAGS = b"row|mergeCell|hyperlink|conditionalFormatting|dataValidation"
ATTRIBUTE = re.compile(r"""\s([st])\s*=\s*["']([^"']*)""")
MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+[0-9]+):([A-Z]+[0-9]+)""")
END_OF_CELLS = re.compile(rb"sheetData(?:(?<=/sheetData)|\s*/>)")
NUMBER = r"(?i)^[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|nan|inf(inity)?)$"
BOOLEANS = {"0": "FALSE", "false": "FALSE", "1": "TRUE", "true": "TRUE"}


@dataclass
class SheetXml:
    strings: Cells
    formats: Mapping[str, NumberFormat]  # by the number of a cell's style
    decimal: str
    # Some programs store 0 for every formula, and ask the spreadsheet to calculate on opening.
    zeros_stand_in: bool
    calculated: set[int] = field(default_factory=set)  # the columns in which a formula has another result
    zeros: list[Batch] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    addresses: Addresses = field(default_factory=Addresses)
    shared_bytes: int = 0

    def batches(self, xml: Iterator[bytes]) -> Iterator[Batch]:
        ended = False
        for piece in map(plain, pieces(xml, REPEATED_TAGS)):
            if not ended:
                end = END_OF_CELLS.search(piece) if b"sheetData" in piece else None
                yield from self._cells(Markup(piece[: end.end()] if end else piece))
                ended, piece = bool(end), piece[end.end() :] if end else b""
            if corners := MERGE.findall(piece):
                first, last = (split_addresses(pa.array(texts, pa.string())) for texts in zip(*corners, strict=True))
                self.merges += map(Merge, *(numbers.tolist() for numbers in (*first[:2], *last[:2])), strict=True)
        if not ended:
            raise ValueError("the sheet is cut off")
        for zeros in self.zeros:
            yield zeros.only(~np.isin(zeros.columns, list(self.calculated)))

    def _cells(self, markup: Markup) -> Iterator[Batch]:
        cells, value_tags, inline_tags = markup.named(b"c"), markup.named(b"v"), markup.named(b"is")
        formula_tags = markup.named(b"f")
        if not (value_tags.size or inline_tags.size or formula_tags.size):  # nothing but formatting
            cells = cells[:0]
        rows, columns, tags = self.addresses.of(markup, cells)
        valued, values = owners(cells, value_tags), markup.contents(value_tags)
        has_result = np.zeros(len(cells), bool)
        for (kind, number_format), chosen in self._alike(tags, valued):
            at, texts = valued[chosen], values.filter(chosen)
            if kind not in ("str", "e"):  # empty text is a result, as in =IF(A2>0, A2, "")
                texts = pc.ascii_trim(texts, SPACE)
                if not (filled := pc.binary_length(texts).to_numpy() > 0).all():
                    at, texts = at[filled], texts.filter(filled)
            has_result[at] = True
            yield from self._converted(Batch(rows[at], columns[at], texts), kind, number_format)
        if inline_tags.size:
            at = owners(cells, inline_tags)
            has_result[at] = True
            yield Batch(rows[at], columns[at], strings_in(markup, inline_tags))
        if (formulas := owners(cells, formula_tags)).size:
            at = formulas[~has_result[formulas]]
            yield fault_batch(rows[at], columns[at], pa.repeat(UNCOMPUTED.error, len(at)))
            if self.zeros_stand_in:
                results = np.intersect1d(
                    formulas[has_result[formulas]], valued[~np.asarray(pc.starts_with(values, "#"))]
                )
                at = np.intersect1d(results, valued[np.asarray(pc.equal(values, "0"))])
                self.calculated.update(columns[np.setdiff1d(results, at)].tolist())
                self.zeros.append(fault_batch(rows[at], columns[at], pa.repeat(UNCOMPUTED.error, len(at))))

    def _alike(self, tags: Cells, among: Ints) -> Iterator[tuple[tuple[str, NumberFormat], Mask]]:
        """Each type and number format, and which of these cells have it."""
        encoded, groups = tags.dictionary_encode(), defaultdict(list)
        for place, tag in enumerate(encoded.dictionary.to_pylist()):
            given = dict(ATTRIBUTE.findall(tag))
            kind = given.get("t", "n")
            groups[kind, self.formats.get(given.get("s", "") if kind == "n" else "", NumberFormat())].append(place)
        codes = encoded.indices.to_numpy()[among]
        for key, places in groups.items():
            if (chosen := np.isin(codes, places)).any():
                yield key, chosen

    def _converted(self, stored: Batch, kind: str, number_format: NumberFormat) -> Iterator[Batch]:
        match kind:
            case "n":
                yield from self._numbers(stored, number_format)
            case "s":
                yield replace(stored, texts=self._shared(pc.cast(stored.texts, pa.int32())))
            case "str":
                yield replace(stored, texts=with_code_units(unescaped(stored.texts)))
            case "b":
                yield replace(stored, texts=pa.array(map(BOOLEANS.__getitem__, stored.texts.to_pylist()), pa.string()))
            case "d":
                yield replace(stored, texts=pa.array(map(iso_text, stored.texts.to_pylist()), pa.string()))
            case "e":
                yield fault_batch(stored.rows, stored.columns, unescaped(stored.texts))
            case _ if kind not in ("inlineStr", "is"):
                raise ValueError("an unknown type of cell")

    def _numbers(self, stored: Batch, number_format: NumberFormat) -> Iterator[Batch]:
        try:
            numbers = pc.cast(stored.texts, pa.float64()).to_numpy()
        except pa.ArrowInvalid:  # some programs give text no type
            is_number = np.asarray(pc.match_substring_regex(stored.texts, NUMBER))
            yield replace(stored.only(~is_number), texts=unescaped(stored.texts.filter(~is_number)))
            stored = stored.only(is_number)
            numbers = pc.cast(stored.texts, pa.float64()).to_numpy()
        yield from number_batches(stored.rows, stored.columns, numbers, number_format, self.decimal)

    def _shared(self, places: Cells) -> Cells:
        """A long text can be shared by so many cells that they would fill the memory."""
        edges, at = np.frombuffer(self.strings.buffers()[1], np.int32), places.to_numpy()
        self.shared_bytes += int((edges[at + 1] - edges[at]).sum())
        check_bytes(self.shared_bytes, MAX_UNPACKED_BYTES, "Unpacked, the sheet's text")
        return self.strings.take(places)
