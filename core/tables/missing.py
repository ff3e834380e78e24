"""Which words stand for “no value”."""

import re
from collections.abc import Collection

ALWAYS = frozenset(
    {"", "?", "-", "--", "---", ".", "..", "...", "n/a", "n.a", "<na>", "nan", "nat", "null", "\\n", "k.a"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
)
# These can be real labels: NA is North America or Namibia, and None is a fair answer to many questions.
SOMETIMES = frozenset({"na", "none"})
AMONG_NUMBERS = ALWAYS | SOMETIMES | {"missing"}

YES = frozenset({"yes", "y", "true", "t", "ja", "j", "oui", "si", "sí", "sim", "wahr", "vrai", "да", "是"})
NO = frozenset({"no", "n", "false", "f", "nein", "nee", "non", "não", "falsch", "faux", "нет", "否"})
REGIONS = frozenset({"eu", "emea", "apac", "latam", "europe", "asia", "africa", "oceania", "asia pacific"})


def is_a_label(mark: str, others: Collection[str], missing_among_numbers: Collection[str]) -> bool:
    """Whether NA or None is a label in a text column, judged by the company it keeps."""
    lowered = {label.casefold() for label in others}
    if not others or lowered <= YES | NO:
        return False
    if mark == "na" and lowered & REGIONS:
        return True
    if mark in missing_among_numbers:
        return False
    if mark == "none":
        return lowered not in ({"male", "female"}, {"m", "f"})
    return 2 * sum(bool(re.fullmatch("[A-Z]{2}", label)) for label in others) >= len(others)
