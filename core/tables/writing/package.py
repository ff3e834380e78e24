"""The zip that makes a sheet's rows a workbook. It is built in memory, and never in a temporary file."""

import io
from collections.abc import Callable, Iterable, Sequence
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN, LINKS = f"{SCHEMAS}/spreadsheetml/2006/main", f"{SCHEMAS}/officeDocument/2006/relationships"
KIND = "application/vnd.openxmlformats"
SHEET = "xl/worksheets/sheet1.xml"
FIRST_OWN_FORMAT = 164
BOLD, FIRST_FORMAT_STYLE = 1, 2  # the numbers of styles; 0 is the plain one


def package(title: str, formats: Sequence[str], sheet: Callable[[], Iterable[bytes]]) -> bytes:
    """`sheet` gives the XML. Each number format gets a style, counted from FIRST_FORMAT_STYLE."""
    # Not every program opens Zip64, so it is only for a sheet that proves too large without.
    return _zipped(title, formats, sheet(), False) or _zipped(title, formats, sheet(), True)


def _zipped(title: str, formats: Sequence[str], sheet: Iterable[bytes], zip64: bool) -> bytes:
    output, size = io.BytesIO(), 0
    # The usual level takes three times as long, for a file that is a fifth smaller.
    with ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for path, xml in _small_parts(title, formats).items():
            archive.writestr(path, DECLARATION + xml)
        with archive.open(SHEET, "w", force_zip64=zip64) as stream:
            for piece in sheet:
                if (size := size + len(piece)) > ZIP64_LIMIT and not zip64:
                    return b""
                stream.write(piece)
    return output.getvalue()


def _small_parts(title: str, formats: Sequence[str]) -> dict[str, str]:
    kinds = {"xl/workbook.xml": "sheet.main", SHEET: "worksheet", "xl/styles.xml": "styles"}
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{KIND}-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        + "".join(
            f'<Override PartName="/{path}" ContentType="{KIND}-officedocument.spreadsheetml.{kind}+xml"/>'
            for path, kind in kinds.items()
        )
        + "</Types>",
        "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _links(worksheet=SHEET.removeprefix("xl/"), styles="styles.xml"),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><bookViews><workbookView/></bookViews>'
        f'<sheets><sheet name="{title}" sheetId="1" r:id="rId1"/></sheets></workbook>',
        "xl/styles.xml": _styles(formats),
    }


def _links(**targets: str) -> str:
    links = (
        f'<Relationship Id="rId{number}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), start=1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(links)}</Relationships>'


def _styles(formats: Sequence[str]) -> str:
    codes = dict(enumerate(formats, start=FIRST_OWN_FORMAT))
    style = '<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0"{}/>'.format
    lists = {
        "numFmts": [f'<numFmt numFmtId="{number}" formatCode="{code}"/>' for number, code in codes.items()],
        "fonts": [f'<font>{bold}<sz val="11"/><name val="Calibri"/><family val="2"/></font>' for bold in ("", "<b/>")],
        "fills": [f'<fill><patternFill patternType="{name}"/></fill>' for name in ("none", "gray125")],  # Excel's two
        "borders": ["<border><left/><right/><top/><bottom/><diagonal/></border>"],
        "cellStyleXfs": [style(0, 0, "")],
        "cellXfs": [
            style(0, 0, ' xfId="0"'),
            style(0, 1, ' xfId="0" applyFont="1"'),
            *(style(number, 0, ' xfId="0" applyNumberFormat="1"') for number in codes),
        ],
        "cellStyles": ['<cellStyle name="Normal" xfId="0" builtinId="0"/>'],
    }
    body = "".join(f'<{tag} count="{len(items)}">{"".join(items)}</{tag}>' for tag, items in lists.items())
    return f'<styleSheet xmlns="{MAIN}">{body}</styleSheet>'
