"""A document as one HTML file. Scripts draw the charts, and all else reads without them."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from ...stage.offline import offline_scripts
from ...stage.scripts import stage_styles
from ...stage.spec import Stage
from ...stage.still import first_frame, text_at
from ...text_table import TextTable
from .document import Block, Bullets, Chart, Code, Document, Words, writable
from .paper_size import for_paper

STYLES = Path(__file__).with_name("web") / "report.css"
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
NO_CHART = "This chart is drawn by a script. To see it, save this file and open it in a browser."
FEWEST_IN_CONTENTS = 4
MOST_ROWS_KEPT_TOGETHER = 18


def web_page(document: Document) -> str:
    stages: dict[str, Stage] = {}
    body = _heading(document) + _blocks(document.opening, stages) + _contents(document)
    for number, section in enumerate(document.sections, start=1):
        title = f'<h2 id="part-{number}"><span>{number}</span> {escape(section.title)}</h2>'
        body += f"\n<section>{title}{_blocks(section.blocks, stages)}</section>"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{writable(escape(document.title))}</title><link rel="icon" href="data:,">
<style>{stage_styles()}{STYLES.read_text("utf-8")}</style></head>
<body><main>{writable(body)}
<footer>{escape(document.small_print)}</footer></main>
{offline_scripts(stages) if stages else ""}</body></html>"""


def _heading(document: Document) -> str:
    remarks = f'<p class="remarks">{escape(document.remarks)}</p>' * bool(document.remarks)
    return f"<header><h1>{escape(document.title)}</h1><p>{escape(document.byline)}</p></header>{remarks}"


def _contents(document: Document) -> str:
    numbered = enumerate(document.sections, start=1)
    links = "".join(f'<li><a href="#part-{number}">{escape(one.title)}</a></li>' for number, one in numbered)
    return f'<nav aria-label="Contents"><ol>{links}</ol></nav>' * (len(document.sections) >= FEWEST_IN_CONTENTS)


def _blocks(blocks: Iterable[Block], stages: dict[str, Stage]) -> str:
    """Each chart's stage is added to `stages`, under the id of its place."""
    return "".join(f"\n{_block(block, stages)}" for block in blocks)


def _block(block: Block, stages: dict[str, Stage]) -> str:
    match block:
        case Words(text, tone):
            return f'<p class="{tone}">{escape(text)}</p>'
        case Bullets(items, numbered):
            tag = "ol" if numbered else "ul"
            return f"<{tag}>{''.join(f'<li>{escape(item)}</li>' for item in items)}</{tag}>"
        case TextTable():
            return "".join(map(_table, block.in_page_widths()))
        case Code(language, text):
            return f"<h3>{escape(language)}</h3><pre><code>{escape(text)}</code></pre>"
        case Chart(stage, note):
            place = f"chart-{len(stages) + 1}"
            stages[place] = for_paper(stage)
            return f'<div class="chart" id="{place}">{_stand_in(stage)}</div>{_note(note)}'


def _table(table: TextTable) -> str:
    classes = "table" + " short" * (len(table.rows) <= MOST_ROWS_KEPT_TOGETHER)
    return f'<div class="{classes}">{table.to_html()}{_note(table.note)}</div>'


def _note(text: str) -> str:
    return f'<p class="small">{escape(text)}</p>' * bool(text)


def _stand_in(stage: Stage) -> str:
    """The script replaces it."""
    frame = first_frame(stage)
    titles = (f"<p><b>{escape(p.title)}.</b> {escape(text_at(p.caption, frame))}</p>" for p in stage.panels)
    return f'<div class="stand-in">{"".join(titles)}{_note(NO_CHART)}</div>'
