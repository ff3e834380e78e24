"""Keeping single rows out of notes. A saved model's notes are bare text, so this has to go by their words."""

import re

from ...prepare.features import Category
from ...words import quoted
from .findings import Findings

WITHHELD = "A message that quotes the data is left out here. The app shows it, as does a report with individual rows."
# Each note that quotes cells or row numbers, and what is left without them.
TRIMS = (
    (r"( of other rows): rows? [^.]*", r"\1"),
    (r"^(Left out \S+ rows? with no count in “.*?”): .*", r"\1."),
    (r"^(In “.*?”, \S+ levels with under five rows each were pooled): .*", r"\1."),
    (r"^(The positive class is .*?”\.) “.* in neither class\.$", r"\1 Other labels are in neither class."),
    (r"(mixes percentages and shares), so .*", r"\1, so the shares were read as percentages."),
    (r"(cannot be worked out accurately with) .*, so far from the other values", r"\1 values so far from the others"),
)
ROW_NUMBER = re.compile(r"\b(rows?|lines?) \d", re.IGNORECASE)


def trimmed(found: Findings, note: str) -> str:
    """For a model's own notes, whose forms are all known."""
    for pattern, rest in () if found.with_rows else TRIMS:
        note = re.sub(pattern, rest, note, flags=re.DOTALL)
    return note


def vetted(found: Findings, message: str) -> str:
    """For any other message. It may quote only what the report names anyway."""
    bare = message = trimmed(found, message)
    for name in _names(found):
        bare = bare.replace(quoted(name), "")
    return message if found.with_rows or not ("“" in bare or ROW_NUMBER.search(bare)) else WITHHELD


def _names(found: Findings) -> list[str]:
    model, outcome = found.model, found.model.outcome
    names = [outcome.column, outcome.counting.column, *outcome.labels, *model.recipe.names, *found.other_names]
    for feature in model.recipe.features:
        names += [feature.name, *(feature.levels if isinstance(feature, Category) else ())]
    return names + (found.problem.table.names if found.has_rows else [])
