"""Sheets of an .xlsx workbook: finding its parts, and what its styles make of a number."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from datetime import date
from xml.etree import ElementTree
from zipfile import ZipFile, ZipInfo

from ...limits import MAX_UNPACKED_BYTES, TO_READ_A_BYTE_OF_XML, check_size, make_room
from ...types import Progress, part
from ..values.cells import Cells
from .collecting import collect
from .markup import blocks
from .sheet import READING, Sheet
from .sheet_xml import SheetXml
from .strings import shared_strings
from .values import NumberFormat, number_format

# Parts that are not unpacked on opening, and so count toward no limit unless they are the sheet to read.
BULKY = re.compile(r"/(?:worksheets|media|pivotcache|externallinks|embeddings|drawings|model)/|calcchain")
DAY_ZERO, DAY_ZERO_OF_1904 = date(1899, 12, 30), date(1904, 1, 1)


class XlsxBook:
    def __init__(self, archive: ZipFile, progress: Progress) -> None:
        self.archive, self.opening = archive, lambda _: progress(0)
        self.parts = {part.filename.replace("\\", "/").lower(): part for part in archive.infolist()}
        self.shared = [part for path, part in self.parts.items() if not BULKY.search(path)]
        check_unpacked(self.shared)
        path = next(iter(self._linked("", "officeDocument").values()), "xl/workbook.xml")
        book, sheet_paths = self._xml(path), self._linked(path, "worksheet")
        self.hidden: dict[str, bool] = {}
        self.sheet_parts: dict[str, ZipInfo] = {}
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            link = next((value for name, value in sheet.items() if name.endswith("}id")), "")
            if sheet_paths.get(link) in self.parts:  # charts have sheets of their own
                self.hidden[sheet.attrib["name"]] = sheet.get("state", "visible") != "visible"
                self.sheet_parts[sheet.attrib["name"]] = self.parts[sheet_paths[link]]
        self.never_calculated = _says(book, "calcPr", "fullCalcOnLoad")
        day_zero = DAY_ZERO_OF_1904 if _says(book, "workbookPr", "date1904") else DAY_ZERO
        folder = posixpath.dirname(path)
        self.formats = _formats(self._xml(posixpath.join(folder, "styles.xml")), day_zero)
        path = next(iter(self._linked(path, "sharedStrings").values()), "")
        strings = self.parts.get(path) or self.parts.get(posixpath.join(folder, "sharedstrings.xml"))
        self.strings: Cells = shared_strings(self._blocks(strings, self.opening))

    def sheet(self, title: str, decimal: str, progress: Progress) -> Sheet:
        check_unpacked([*self.shared, self.sheet_parts[title]])
        xml = SheetXml(self.strings, self.formats, decimal, self.never_calculated)
        batches = xml.batches(self._blocks(self.sheet_parts[title], part(progress, 0, READING)))
        return collect(title, batches, xml.merges, part(progress, READING, 1))

    def _blocks(self, entry: ZipInfo | None, progress: Progress) -> Iterator[bytes]:
        return blocks(self.archive, entry, progress) if entry else iter([b"<absent/>"])

    def _xml(self, path: str) -> ElementTree.Element:
        parser = ElementTree.XMLParser()
        for at, block in enumerate(self._blocks(self.parts.get(path), self.opening)):
            parser.feed(block if at else block.lstrip())
        return parser.close()

    def _linked(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one kind that a part refers to, by the link's name."""
        folder, name = posixpath.split(path)
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"].lower()))[1:]
            for link in self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            if link.attrib["Type"].endswith(f"/{kind}")
        }


def check_unpacked(parts: Sequence[ZipInfo]) -> None:
    size = sum(part.file_size for part in parts)
    check_size(size, MAX_UNPACKED_BYTES, "Unpacked, the workbook")
    make_room.get()(TO_READ_A_BYTE_OF_XML * size)


def _says(book: ElementTree.Element, tag: str, attribute: str) -> bool:
    return any(found.get(attribute) in ("1", "true") for found in book.iterfind(f"{{*}}{tag}"))


def _formats(styles: ElementTree.Element, day_zero: date) -> dict[str, NumberFormat]:
    codes = {int(form.attrib["numFmtId"]): form.get("formatCode") for form in styles.iterfind("{*}numFmts/*")}
    numbers = [int(style.get("numFmtId", 0)) for style in styles.iterfind("{*}cellXfs/{*}xf")]
    formats = {number: number_format(number, codes.get(number), day_zero) for number in set(numbers)}
    return {str(at): formats[number] for at, number in enumerate(numbers)}
