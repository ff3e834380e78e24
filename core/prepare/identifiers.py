"""Number columns that name a row instead of measuring it."""

import re

import numpy as np

from ..tables.columns.column import Column
from ..tables.values.spelling import words_in

ID_WORDS = {"id", "no", "nr", "num", "number", "key", "index", "idx", "row", "obs", "#"}
UNNAMED = re.compile(r"column \d+|unnamed.*|row ?names?|v1|level 0|\d")
# With these names a column is an ID only if no value comes twice.
WHO = re.compile(
    r"(case|subj(ect)?|patient|respondent|participant|person|record|sample|serial|seqn?|employee|customer|client"
    r"|student|user|account|order|member|observation|code|ref|[a-z]*id)"
)
CODE_NAMES = re.compile(r"(?i)\b(zip|post|postal|plz)[\W_]?(code)?$|phone")
GLANCE = 2000
ID, ROW_NUMBER = "is an ID or a code, not a quantity", "is a row number"


def identifier(column: Column) -> str:
    """Why this is one, as the end of a sentence; "" if it is not."""
    values = column.values[:GLANCE]
    values = values[~np.isnan(values)]
    if column.kind != "number" or len(values) < 5 or values[0] % 1 or (values % 1).any():
        return ""
    words = words_in(column.name_in_file) or [""]
    named = words[-1] in ID_WORDS or words[0] == "id"
    unnamed, different = bool(UNNAMED.fullmatch(" ".join(words))), len(np.unique(values))
    if different == len(values):
        whole_run, long = different == np.ptp(values) + 1, len(values) >= 20
        if whole_run and (named or words[0].startswith("row") or (long and values.min() in (0, 1)) or different > 200):
            return ROW_NUMBER
        if long and WHO.fullmatch("".join(words)):
            return ID
        # An index keeps its old numbers when its table is filtered or shuffled.
        index = unnamed and (np.ptp(values) < 20 * len(column.cells) or (np.diff(values) > 0).all())
        if words[0].startswith("row") or (long and index):
            return ROW_NUMBER
    if (named and different > min(len(values) - 1, max(15, len(values) / 5))) or CODE_NAMES.search(column.name):
        return ID
    return ID if values.min() >= 1e15 else ""
