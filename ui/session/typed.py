"""Numbers as people type them into a box."""

import re

from core.rules import Rule
from core.tables.columns.column import Column
from core.tables.values.date_spelling import parse_date
from core.tables.values.dates import date_text
from core.tables.values.spelling import number_label
from core.words import quoted

GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def typed_number(text: str, rule: Rule) -> float:
    """A comma groups thousands where it can, as everywhere on screen. Otherwise it is a decimal comma."""
    bare = "".join(text.split()).replace("−", "-")
    try:
        number = float(bare.replace(",", "" if GROUPED.fullmatch(bare) else "."))
    except ValueError:
        number = float("nan")  # the rule refuses it, in its own words
    return rule.checked(number)


def typed_value(text: str, column: Column) -> str:
    """One of the column's values, as the settings spell it."""
    text = text.strip()
    if column.kind == "date":
        days = parse_date(text, bool(column.day_first))
        is_clear = column.day_first is not None or days == parse_date(text, True)
        return date_text(days) if days % 1 == 0 and is_clear else text
    if column.kind == "number":
        return number_label(
            typed_number(text, Rule("view", f"{quoted(text, 30)}, for {quoted(column.name)},", "number"))
        )
    return text
