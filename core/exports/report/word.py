"""A document as a Word file, with real tables and heading styles. It has no charts."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from ...text_table import GAP, PAGE, TextTable, pieces
from ...types import Progress, silent
from .document import Block, Bullets, Chart, Code, Document, Words, writable

# The text is as wide as fits both A4 and Letter.
PAGE_MM, MARGIN_MM, TEXT_MM = (210, 297), 18, 174
CELL_MARGIN = 57  # twentieths of a point, so 1 mm
LONGEST_PROPERTY = 255
FONT, CODE_FONT, ACCENT = "Arial", "Consolas", RGBColor(0x4B, 0x32, 0x9B)
TONES = {"plain": "Normal", "small": "Note", "warning": "Caution"}
# Styles of our own: the size, and the space before and after, in points.
STYLES = {
    "Note": (9, 4, 8),
    "Caution": (10, 4, 8),
    "Code": (8.5, 0, 0),
    "Table Text": (8.5, 2, 2),
    "Table Figure": (8.5, 2, 2),
}


def word_file(document: Document, progress: Progress = silent) -> bytes:
    file = _blank(document)
    file.add_paragraph(writable(document.title), "Title")
    file.add_paragraph(writable(document.byline), "Subtitle")
    for line in filter(str.strip, document.remarks.splitlines()):
        file.add_paragraph(writable(line))
    for block in document.opening:
        _add(file, block)
    for done, section in enumerate(document.sections):
        progress(done / len(document.sections))
        if not all(isinstance(block, Chart) for block in section.blocks):
            file.add_heading(section.title, 1)
            for block in section.blocks:
                _add(file, block)
    has_charts = any(isinstance(block, Chart) for section in document.sections for block in section.blocks)
    file.add_paragraph(document.small_print + " Its charts are in the HTML version." * has_charts, "Note")
    written = io.BytesIO()
    file.save(written)
    return written.getvalue()


def _blank(document: Document) -> Any:
    file = docx.Document()
    about, page = file.core_properties, file.sections[0]
    about.title, about.author = (writable(text)[:LONGEST_PROPERTY] for text in (document.title, document.name))
    about.comments, about.created = "", datetime.now(UTC)
    about.modified = about.created
    page.page_width, page.page_height = map(Mm, PAGE_MM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", instr="PAGE"))
    _set_styles(file.styles)
    return file


def _set_styles(styles: Any) -> None:
    normal = styles["Normal"]
    normal.font.name, normal.font.size, normal.paragraph_format.space_after = FONT, Pt(10), Pt(6)
    normal.paragraph_format.line_spacing = 1.05
    for name, (size, before, after) in STYLES.items():
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = normal, Pt(size)
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
    styles["Code"].font.name = CODE_FONT
    styles["Caution"].font.italic = True
    styles["Table Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for name in ("Title", "Subtitle", "Heading 1", "Heading 2", "Caption"):
        styles[name].font.color.rgb = ACCENT
    caption = styles["Caption"].paragraph_format
    caption.keep_with_next, caption.space_before, caption.space_after = True, Pt(10), Pt(3)


def _add(file: Any, block: Block) -> None:
    match block:
        case Words(text, tone):
            file.add_paragraph(writable(text), TONES[tone])
        case Bullets(items, numbered):
            for item in items:
                file.add_paragraph(writable(item), "List Number" if numbered else "List Bullet")
        case TextTable():
            for table in block.in_page_widths():
                _add_table(file, table)
        case Code(language, text):
            file.add_heading(language, 2)
            file.add_paragraph(writable(text), "Code")


def _add_table(file: Any, table: TextTable) -> None:
    file.add_paragraph(writable(table.caption), "Caption")
    widths, made = _widths(table), file.add_table(0, len(table.header))
    made.autofit = False
    for column, width in zip(made.columns, widths, strict=True):
        column.width = Mm(width * TEXT_MM / PAGE)
    _rule(made)
    styles = [file.styles["Table Text" if words else "Table Figure"].style_id for words in table.holds_words]
    header = _add_row(made, table.header, styles)
    header[0]._tc.getparent().get_or_add_trPr().append(_element("tblHeader"))
    for cell in header:
        cell.paragraphs[0].runs[0].bold = cell.paragraphs[0].paragraph_format.keep_with_next = True
        cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill="EEEBF8"))
    for place, texts in enumerate(table.rows):
        cells = _add_row(made, list(map(_fitted, texts, widths, table.holds_words, strict=True)), styles)
        if place in table.indented:
            cells[0].paragraphs[0].paragraph_format.left_indent = Mm(3)
        if warning := table.warnings.get(place):
            first, *others = _add_row(made, [f"⚠ {warning}"], styles)
            _widen(first, others)
    file.add_paragraph(writable(table.note), "Note")  # even an empty one keeps two tables apart


def _add_row(table: Any, texts: Sequence[str], styles: Sequence[str]) -> Sequence[Any]:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    cells = row.cells
    for cell, text, style in zip(cells, texts, styles, strict=False):
        paragraph = cell.paragraphs[0]
        paragraph._p.style = style  # by its name, python-docx would search all the styles for every cell
        paragraph.add_run(writable(text))
    return cells


def _widen(first: Any, others: Sequence[Any]) -> None:
    """python-docx's own `merge` walks the whole table each time."""
    first._tc.grid_span, first.width = 1 + len(others), sum(cell.width for cell in (first, *others))
    for cell in others:
        cell._tc.getparent().remove(cell._tc)


def _widths(table: TextTable) -> list[float]:
    """In letters. Each column gets what it needs. The rest goes to those that would wrap, and then to all."""
    least = [width + 0.5 for width in table.least_widths]
    longest = (max(map(len, [name, *table.column(place)])) for place, name in enumerate(table.header))
    wanted = [max(min(letters + GAP, PAGE / 2) - low, 0) for letters, low in zip(longest, least, strict=True)]
    share = min(max(PAGE - sum(least), 0) / (sum(wanted) or 1), 1)
    widths = [low + share * more for low, more in zip(least, wanted, strict=True)]
    return [width * PAGE / sum(widths) for width in widths]


def _fitted(text: str, width: float, is_words: bool) -> str:
    """Left to itself, a line may break between a minus sign and its number."""
    if is_words or not text:
        return text
    first, *others = pieces(text)
    lines = [first]
    for piece in others:
        lines[-1:] = [joined] if len(joined := f"{lines[-1]} {piece}") < width else [lines[-1], piece]
    return "\n".join(lines)


def _rule(table: Any) -> None:
    """Lines across only, as journals print them, and narrow margins."""
    borders = _element("tblBorders")
    for side, size, colour in (("top", 8, "333333"), ("bottom", 8, "333333"), ("insideH", 2, "CCCCCC")):
        borders.append(_element(side, val="single", sz=str(size), color=colour))
    table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(borders)  # Word insists on this order
    margins = _element("tblCellMar")
    margins.extend(_element(side, w=str(CELL_MARGIN), type="dxa") for side in ("left", "right"))
    table._tbl.tblPr.find(qn("w:tblLayout")).addnext(margins)


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
