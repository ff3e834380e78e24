"""Numbers as people type them into a box."""

import re

from core.rules import Rule

GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def typed_number(text: str, rule: Rule) -> float:
    """A comma groups thousands where it can, as everywhere on screen. Otherwise it is a decimal comma."""
    bare = "".join(text.split()).replace("−", "-")
    try:
        number = float(bare.replace(",", "" if GROUPED.fullmatch(bare) else "."))
    except ValueError:
        number = float("nan")  # the rule refuses it, in its own words
    return rule.checked(number)
