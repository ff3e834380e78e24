"""Taking a table's file out of a .gz, .bz2, .xz or .zip."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any

from ...errors import Answer, InputError, Question
from ...limits import MAX_BYTES, MEGABYTE, check_bytes
from ...words import names, quoted
from .dialect import find_dialect
from .prose import is_prose

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".xlsx", ".xls", ".ods", ".parquet"}
TABLE_SUFFIXES |= {".sav", ".zsav", ".dta", ".arff"}
ARCHIVE_SUFFIXES = {".gz", ".bz2", ".xz", ".zip"}
STREAMS: dict[bytes, Any] = {rb"\x1f\x8b\x08": gzip.open, rb"BZh[1-9](1AY|\x17rE)": bz2.open, rb"\xfd7zXZ": lzma.open}
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
WORKBOOK_PART = re.compile(r"\[Content_Types\]\.xml|content\.xml|xl/.*\.(xml|bin)")
ABOUT_THE_DATA = re.compile(r"read[ _-]?me|licen[cs]e|copying|citation|changelog", re.IGNORECASE)
DAMAGE = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)
UNMEASURED_BYTES = 64 * MEGABYTE  # a stream that goes on past this is measured before it is kept
MOST_ANSWERS = 12


@dataclass(frozen=True)
class Unpacked:
    data: bytes
    name: str = ""  # within a zip
    tables: tuple[str, ...] = ()  # all that the zip holds


def is_archive(data: bytes) -> bool:
    if data.startswith(ZIP):
        return not _is_workbook(data)
    return any(re.match(signature, data) for signature in STREAMS)


def unpack(data: bytes, wanted: str | None) -> Unpacked:
    try:
        unpacked = _from_zip(data, wanted) if data.startswith(ZIP) else Unpacked(_from_stream(data))
    except InputError:
        raise
    except DAMAGE:
        raise InputError(
            "The compressed file or workbook cannot be opened: it is cut off or damaged. Save or download it again."
        ) from None
    if is_archive(unpacked.data) or unpacked.data[257:263] in (b"ustar\0", b"ustar "):
        raise InputError("The file holds another archive, such as a .tar. Unpack it, and choose the table inside.")
    return unpacked


def _is_workbook(data: bytes) -> bool:
    """An .xlsx or .ods is a zip too."""
    try:
        return any(map(WORKBOOK_PART.fullmatch, zipfile.ZipFile(io.BytesIO(data)).namelist()))
    except DAMAGE:
        return False


def _from_stream(data: bytes) -> bytes:
    opener = next(opener for signature, opener in STREAMS.items() if re.match(signature, data))
    with opener(io.BytesIO(data)) as stream:
        start = _read(stream, UNMEASURED_BYTES)
        size = len(start)
        while piece := stream.read(MEGABYTE):
            size += len(piece)
            if size > MAX_BYTES:
                raise InputError(
                    f"Unpacked, the file is over the limit of {MAX_BYTES // MEGABYTE:,} MB. "
                    "Remove rows or columns that you do not need."
                )
        if size == len(start):
            return start
        stream.seek(0)
        return _read(stream, size)


def _read(stream: IO[bytes], most: int) -> bytes:
    """A piece at a time, so that Stop can come between."""
    held = io.BytesIO()
    while piece := stream.read(min(MEGABYTE, most - held.tell())):
        held.write(piece)
    return held.getvalue()


def _from_zip(data: bytes, wanted: str | None) -> Unpacked:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError("The zip file is password-protected. Unpack it, and choose the table inside.")
    tables = _tables_in(archive)
    name = tables[0] if len(tables) == 1 else _chosen(tables, wanted)
    size = archive.getinfo(name).file_size
    check_bytes(size, MAX_BYTES, "Unpacked, the file")
    with archive.open(name) as member:
        return Unpacked(_read(member, size), name, tables)  # never more than it declared


def _tables_in(archive: zipfile.ZipFile) -> tuple[str, ...]:
    paths = {member.filename: PurePosixPath(member.filename) for member in archive.infolist() if not member.is_dir()}
    files = [name for name, path in paths.items() if not _is_clutter(path)]
    tables = [name for name in files if paths[name].suffix.lower() in TABLE_SUFFIXES]
    if 1 < len(tables) <= MOST_ANSWERS:
        tables = [name for name in tables if not _is_a_note(archive, name)]
    if not tables and len(files) != 1:
        held = f", only {names(paths)}" if paths else ""
        raise InputError(f"The zip file holds no table{held}. Choose a file such as a CSV or a workbook.")
    return tuple(tables or files)


def _is_clutter(path: PurePosixPath) -> bool:
    hidden = "__MACOSX" in path.parts or path.name.startswith((".", "~$"))
    return hidden or (bool(ABOUT_THE_DATA.match(path.name)) and path.suffix.lower() in ("", ".txt", ".md"))


def _is_a_note(archive: zipfile.ZipFile, name: str) -> bool:
    if not name.lower().endswith(".txt"):
        return False
    with archive.open(name) as member:
        lines = [line.decode(errors="ignore") for line in member.read(20_000).splitlines()]
    try:
        return is_prose(lines, find_dialect(lines, None))
    except Question:
        return False


def _chosen(tables: tuple[str, ...], wanted: str | None) -> str:
    if wanted is None:
        answers = (Answer(name, "sheet", name) for name in tables[:MOST_ANSWERS])
        raise Question(f"The zip file holds {len(tables):,} tables. Which one do you want?", *answers)
    if wanted not in tables:
        raise InputError(f"The zip file has no table {quoted(wanted)}. It has {names(tables)}.")
    return wanted
