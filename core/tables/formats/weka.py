"""Weka's ARFF files to a grid."""

import io
import re
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...limits import check_shape
from ..shape.grid import Form, Grid, columns_from_rows
from ..values.spelling import number_label, tidy
from .decoding import as_utf8

SIGNATURE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(.*)""", re.IGNORECASE)
WEIGHT = re.compile(r"[,\s]\{\s*[0-9.][0-9.eE+-]*\s*\}\s*(%.*)?$")


def is_arff(data: bytes) -> bool:
    return bool(SIGNATURE.match(data))


def read_arff(data: bytes, encoding: str | None) -> Grid:
    import arff

    data, encoding = as_utf8(data, encoding)
    number = 0

    def lines() -> Iterator[str]:
        nonlocal number
        for line in io.TextIOWrapper(io.BytesIO(data), "utf-8"):
            number += 1
            if "{" in line and not line.lstrip().startswith(("@", "%")) and WEIGHT.search(line):
                raise InputError(
                    f"Line {number:,} of the ARFF file ends in an instance weight, and those are not read. Remove "
                    "the weights or, if they count cases, make them an attribute and choose it as the counts."
                )
            yield _plain_declaration(line.strip())

    try:
        content = arff.load(lines(), return_type=arff.DENSE_GEN)
        header = [tidy(name) for name, _ in content["attributes"]]
        check_shape(max(data.count(b"\n"), data.count(b"\r")) - number, len(header))
        columns = columns_from_rows((list(map(_text, row)) for row in content["data"]), len(header))
    except InputError:
        raise
    except arff.ArffException, ValueError, IndexError:
        raise InputError(
            f"The ARFF file is cut off or damaged at line {number:,}. Each attribute must be numeric, nominal, "
            "a string or a date, and each row needs one value of that type for it."
        ) from None
    nominal = frozenset(tidy(name) for name, kind in content["attributes"] if isinstance(kind, list))
    return Grid(header, columns, Form("ARFF", encoding), categorical=nominal)


def _plain_declaration(line: str) -> str:
    """The library knows no dates or ranges, and cuts the decimals off what is declared an integer."""
    if not line.startswith("@"):
        return line if line.startswith("%") else line.removesuffix(",")
    found = ATTRIBUTE.match(line)
    if not found:
        return "@relation data" if line.lower().startswith("@relation") else line
    name, kind = found.groups()
    kind = re.sub(r"""\s%[^}'"]*$""", "", kind).strip()  # a comment
    if kind.lower().startswith(("integer", "real", "numeric")):
        kind = "numeric"
    return f"@attribute {name} {'string' if kind.lower().startswith('date') else kind}"


def _text(value: Any) -> str:
    if value is None:
        return ""
    return number_label(value) if isinstance(value, float) else str(value)
