"""The methods, and the code that makes the model again."""

from collections.abc import Iterator

from ....evaluate.comparison import Comparison
from ....evaluate.held_out import Evaluation
from ....explain.paper import PaperTable
from ...methods import in_our_voice
from ...methods import methods as methods_paragraph
from ...refit import refit_of
from ..document import Block, Code, Words
from ..findings import Findings
from ..privacy import WITHHELD, trimmed, vetted


def methods(found: Findings) -> Iterator[Block]:
    """It describes what the parts before it have done, and no more."""
    evaluation, comparison = found.if_used(Evaluation), found.if_used(Comparison)
    made = found.made if found.is_run else found.with_intervals
    said = methods_paragraph(
        made, found.settings, evaluation=evaluation, comparison=comparison, paper=found.if_used(PaperTable)
    )
    notes = {note: trimmed(found, note) for note in found.model.notes}
    notes |= {note: vetted(found, note) for result in (evaluation, comparison) if result for note in result.notes}
    for note, discreet in notes.items():
        said = said.replace(in_our_voice(note), in_our_voice(discreet) * (discreet != WITHHELD))
    yield Words(said)


def code(found: Findings) -> Iterator[Block]:
    refit = refit_of(found.made, found.progress)
    yield Words(refit.about)
    yield Code("Python", refit.python)
    yield Code("R", refit.r)
