"""Number columns that name a row instead of measuring it."""

import re

import numpy as np

from ..tables.columns.column import Column
from ..tables.values.spelling import words_in
from ..types import Floats

ID_WORDS = {"id", "no", "nr", "nbr", "num", "number", "nummer", "key", "index", "idx", "row", "obs", "#"}
# “Count of Student ID” is a quantity.
AGGREGATE = re.compile(r"((distinct|unique) )?(count|cnt|n|sum|anzahl|(number|num|no|#) of) .+")
# Words that end as ENROLID does.
NO_ID = re.compile(r"\w*(paid|acid|lipid|fluid|liquid|solid|valid|[^o]oid)|aid|bid|covid|grid|humid|mid|rapid")
UNNAMED = re.compile(r"column \d+|unnamed.*|v1|level 0|\d")
PERSON = "case|subj(ect)?|patient|respondent|participant|person|employee|emp|customer|cust|client|student|user|member"
# With these names a column is an ID if no value comes twice.
WHO = re.compile(
    rf"({PERSON}|record|sample|serial|seqn?|account|order|observation|code|ref|mrn|ssn|sku|identifier|id"
    r"|invoice|receipt|ticket|booking|transaction|encounter)(no|num|nr|code|ref)?"
    r"|([psu]|hh|loan|item|visit|policy|claim|study|household)(no|num|nr|code|ref)|\w+(id|nbr|nummer)"
)
# What is stepped through on purpose, and so may well run 1, 2, 3.
STEPPED = re.compile(
    r"\b((hour|hr|minute|day|week|month|year|yr|dose|age|level|score|size|point|attempt)s?"
    r"|dosage|conc\w*|temp(erature)?|time|distance|experience|tenure|weight|height|length|price|amount)\b"
)
CODE_NAMES = re.compile(r"(?i)\b(zip|post|postal|plz)[\W_]?(code)?$|phone[\W_]?(no|number)?$")
GLANCE, LONG, VERY_LONG = 2000, 20, 100  # rows
FEW_KINDS = 10  # so many values under “customer” may be kinds of customer
REPEATS_BY_CHANCE = 6  # where so many are due, a measurement has none once in 400 times
ID, ROW_NUMBER = "is an ID or a code, not a quantity", "is a row number"


def identifier(column: Column) -> str:
    """Why this is one, as the end of a sentence; "" if it is not."""
    values = column.values[:GLANCE]
    values = values[~np.isnan(values)]
    if column.kind != "number" or len(values) < 5 or values[0] % 1 or (values % 1).any():
        return ""
    words = words_in(column.name_in_file) or [""]
    if AGGREGATE.fullmatch(" ".join(words)):
        return ""
    named, different = words[-1] in ID_WORDS or "id" in words, len(np.unique(values))
    if different == len(values) and _is_row_number(column, values, named):
        return ROW_NUMBER
    could_measure = len(words) > 1 and words[-1] in ("index", "number") and not WHO.fullmatch(words[-2])
    is_id = named and different > (len(values) - 1 if could_measure else min(len(values) - 1, max(15, len(values) / 5)))
    is_someone = different == len(values) >= LONG and (_names_someone(words) or _avoid_repeats(values))
    is_code = (CODE_NAMES.search(column.name) and values.max() > 99) or values.min() >= 1e15
    return ID if is_id or is_someone or is_code else ""


def repeated_identifier(column: Column) -> str:
    """Of someone with several rows. Unlike a row's own ID, it may be one of the keys of a counted table."""
    words = words_in(column.name_in_file) or [""]
    name = "".join(words)
    is_an_id = words[-1] == "id" or (name.endswith("id") and WHO.fullmatch(name[:-2]))
    is_named = is_an_id or re.fullmatch(rf"({PERSON})(no|num|nr|number|code)?", name)
    if not is_named or AGGREGATE.fullmatch(" ".join(words)) or (column.values % 1 > 0).any():
        return ""
    return ID if len(column.labels.names) > FEW_KINDS else ""


def is_a_row_number_by_values_alone(column: Column) -> bool:
    words = words_in(column.name_in_file) or [""]
    is_named = ID_WORDS.intersection(words) or _names_someone(words) or words[0].startswith("rowname")
    is_an_index = len(column.cells) >= LONG and UNNAMED.fullmatch(" ".join(words))
    return identifier(column) == ROW_NUMBER and not is_named and not is_an_index


def _names_someone(words: list[str]) -> bool:
    return bool(WHO.fullmatch("".join(words))) and not NO_ID.fullmatch(words[-1])


def _avoid_repeats(values: Floats) -> bool:
    """Of whole numbers that are all different: so crowded that measurements would repeat, and in no even steps."""
    steps = np.diff(np.sort(values))
    due = len(values) ** 2 / (2 * np.ptp(values))
    return len(values) >= VERY_LONG and bool(due >= REPEATS_BY_CHANCE and steps.min() < steps.max())


def _is_row_number(column: Column, values: Floats, named: bool) -> bool:
    """Of whole numbers that are all different."""
    name, rows = " ".join(words_in(column.name_in_file)), len(values)
    if name.replace(" ", "") in ("row", "rowname", "rownames"):
        return True
    if name in ("column 1", "unnamed 0") and values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    is_long = rows > 200 or (rows >= LONG and values.min() in (0, 1))
    if rows == np.ptp(values) + 1 and (named or (is_long and not STEPPED.search(name))):
        return True
    # An index keeps its old numbers when its table is filtered or shuffled. R calls it X.
    rises = bool((np.diff(values) > 0).all())
    if column.name_in_file == "X":
        return rows >= LONG and rises
    return rows >= LONG and bool(UNNAMED.fullmatch(name)) and (rises or float(np.ptp(values)) < 20 * len(column.cells))
