"""Bytes to UTF-8 text."""

import codecs
import io
import re

from ...errors import InputError
from ...limits import MEGABYTE

UNICODE = ["utf_8", "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# A table has few words, so some further code pages would take Western ones: cp1250 makes “España” “Espańa”.
# Without cp1254 on offer, chardet also takes a tenth of them for Cyrillic.
CODE_PAGES = ["cp1252", "cp1254", "cp1251", "koi8_r", "cp1253", "cp1255", "cp1256"]
CODE_PAGES += ["cp932", "euc_jp", "gb18030", "cp949"]
BYTE_ORDER_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
NAMES = {"utf-8-sig": "utf_8"}
CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
BINARY = (
    "This is not a text table: it holds binary data. Save it as CSV, Excel, ODS or Parquet. "
    "If it is text, choose its encoding."
)
UNRECOGNISED = "The file is text in an encoding that was not recognised. Choose its encoding, or save it as UTF-8."


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text, and the name of the encoding that it came in."""
    if not encoding and data.isascii() and not _is_binary(data):  # a big file is spared two copies
        return data, "utf_8"
    fault = f"The file is not valid {encoding} text. Choose another encoding." if encoding else UNRECOGNISED
    encoding = encoding or _detected(data)
    try:
        text = _recoded(data, encoding).removeprefix(codecs.BOM_UTF8)
    except UnicodeError, LookupError:
        raise InputError(fault) from None
    if _is_binary(text):
        raise InputError(BINARY)
    return text, encoding


def _recoded(data: bytes, encoding: str) -> bytes:
    """A piece at a time, since decoding holds up every other thread."""
    if codecs.lookup(encoding).name in ("utf-16", "utf-32") and not data.startswith(BYTE_ORDER_MARKS):
        return data.decode(encoding).encode()  # a stream would refuse to guess the order
    recoded = io.BytesIO()
    with io.TextIOWrapper(io.BytesIO(data), encoding, newline="") as stream:
        while piece := stream.read(MEGABYTE):
            if encoding != "utf_8":  # which needs only checking
                recoded.write(piece.encode())
    return data if encoding == "utf_8" else recoded.getvalue()


def _detected(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=UNICODE + CODE_PAGES, no_match_encoding=None, compat_names=False
    )["encoding"]
    if not found:
        raise InputError(BINARY if _is_binary(data) else UNRECOGNISED)
    return NAMES.get(found, found.replace("-", "_"))


def _is_binary(data: bytes) -> bool:
    start = data[:4000]
    return len(CONTROL_BYTES.findall(start)) > 0.02 * len(start) + 1
