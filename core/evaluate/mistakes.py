"""The judged rows that a model gets most confidently wrong."""

from ..models.model import Model
from ..tables.values.cells import as_text
from ..words import percent
from .held_out import Evaluation

MOST_ROWS, MOST_FEATURES = 15, 30
MISTAKES = "The most confidently wrong rows"


def worst_mistakes(found: Evaluation, model: Model) -> tuple[list[str], list[list[str]]]:
    """A header, and rows of text. A row's number and cells are those of the file that it came from."""
    judged, cases, names = found.judged, found.cases, model.outcome.names
    features = [feature.name for feature in model.recipe.features[:MOST_FEATURES]]
    worst = judged.most_wrong(model.threshold, MOST_ROWS, found.index)
    rows = [
        [
            f"{cases.source_row(row) + 1:,}",
            names[int(judged.y[at])],
            percent(judged.p[at], 2),
            *([] if cases.weights is None else [f"{cases.weights[row]:,}"]),
            *(as_text(cases.table[name].cells.slice(row, 1))[0].as_py() or "" for name in features),
        ]
        for at, row in zip(worst, found.index[worst].tolist(), strict=True)
    ]
    return ["Row", "Really", f"P({names[1]})", *["Cases"] * (cases.weights is not None), *features], rows
