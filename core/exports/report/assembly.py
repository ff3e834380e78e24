"""From the findings and the chosen parts to a document."""

from collections.abc import Collection, Iterator
from datetime import date

from ...errors import InputError
from ...explain.saved import about_saved
from ...models.about import about
from ...models.notes import Caution
from ...notes import SMALLEST_GROUP, worded
from ...types import Progress, part, silent
from .document import Block, Bullets, Document, Section, Words
from .findings import Findings
from .parts import PARTS, Part
from .privacy import vetted

WITH_ROWS = "This report holds individual rows of the data. Take care whom you give it to."
WITHOUT_ROWS = (
    f"This report lists no individual rows, and withholds the counts and outcomes of groups under {SMALLEST_GROUP}. "
    "It names every level in the model, and a rare level's coefficient can still show its outcome."
)
PUBLIC = "The data are built into the app, so nothing is withheld from these summaries."


def assemble(
    found: Findings, parts: Collection[str], title: str, name: str, remarks: str, progress: Progress = silent
) -> Document:
    chosen, sections = [one for key, one in PARTS.items() if key in parts], []
    progress = _never_back(progress)
    for done, one in enumerate(chosen):
        found.progress = part(progress, done / len(chosen), (done + 1) / len(chosen))
        found.progress(0)
        sections.append(Section(one.title, _blocks(one, found)))
    promise = WITH_ROWS if found.with_rows else PUBLIC if found.is_public else WITHOUT_ROWS
    today = date.today()
    return Document(
        title=title.strip() or usual_title(found),
        name=name.strip(),
        date=f"{today.day} {today:%B %Y}",
        remarks="\n".join(remarks.strip().splitlines()),
        opening=list(_opening(found)),
        sections=sections,
        small_print=f"Made with Logit Lab. {promise}",
    )


def _never_back(progress: Progress) -> Progress:
    """A part may work out several results, each of which counts from 0."""
    furthest = 0.0

    def report(share: float) -> None:
        nonlocal furthest
        furthest = max(furthest, share)
        progress(furthest)

    return report


def usual_title(found: Findings) -> str:
    return f"Logistic regression of {found.model.outcome.column}"


def _opening(found: Findings) -> Iterator[Block]:
    """Whichever parts are chosen, a reader learns what the model is and what is wrong with it."""
    model = found.model
    what = about(model, found.settings, found.in_full) if found.has_rows else about_saved(model)
    yield Words(f"{what} The positive class is {model.outcome.names[1]}.")
    yield from (Words(worded(note, found.in_full), "warning") for note in model.notes if isinstance(note, Caution))
    if found.with_rows:
        yield Words(WITH_ROWS, "warning")


def _blocks(one: Part, found: Findings) -> list[Block]:
    try:
        if why := one.why_not(found):
            raise InputError(why)
        return [block for block in one.blocks(found) if not isinstance(block, Bullets) or block.items]
    except InputError as error:
        return [Words(f"This part could not be made. {vetted(found, error.for_the_page)}", "warning")]
