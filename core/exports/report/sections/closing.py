"""The methods, and the code that makes the model again."""

from collections.abc import Iterator

from ....evaluate.comparison import Comparison
from ....evaluate.held_out import Evaluation
from ....explain.paper import PaperTable
from ...methods import methods as methods_paragraph
from ...refit import refit_of
from ..document import Block, Code, Words
from ..findings import Findings


def methods(found: Findings) -> Iterator[Block]:
    """It describes what the parts before it have done, and no more."""
    evaluation, comparison = found.if_used(Evaluation), found.if_used(Comparison)
    made = found.made if found.is_run else found.with_intervals
    paper = found.if_used(PaperTable)
    yield Words(
        methods_paragraph(
            made, found.settings, evaluation=evaluation, comparison=comparison, paper=paper, rows=found.in_full
        )
    )


def code(found: Findings) -> Iterator[Block]:
    refit = refit_of(found.made, found.progress)
    yield Words(refit.about)
    yield Code("Python", refit.python)
    yield Code("R", refit.r)
