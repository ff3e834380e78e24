"""Which words stand for “no value”."""

import re
import string
from collections.abc import Collection

from .yes_no import NO, YES

ALWAYS = frozenset(
    {"", "?", "-", "--", "---", ".", "..", "...", "n/a", "n.a", "<na>", "nan", "nat", "null", "\\n", "k.a"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
    | {f".{letter}" for letter in string.ascii_lowercase}  # Stata's
)
# These can be real labels: NA is North America or Namibia, and None is a fair answer to many questions.
SOMETIMES = frozenset({"na", "none"})
AMONG_NUMBERS = ALWAYS | SOMETIMES | {"missing"}

NON_ANSWER = re.compile(
    r"(i )?(do ?n[o']?t|did ?n[o']?t|can ?n?[o']?t) (know|say|remember|recall|answer|tell).*|dk|dk/\w+|idk"
    r"|(i )?(prefer|rather|would rather|choose) not.*|(refus|declin)(ed?|al) to .*|refus(ed|al)|skipped"
    r"|no (answer|response|reply|opinion|data|information)|unk|unknown|unsure|uncertain|undecided|undetermined"
    r"|unanswered"
    r"|not (sure|known|applicable|available|stated|specified|recorded|reported|answered|asked|assessed|tested|done)"
    r"|missing|n/a|inapplicable|pending|tbd|inconclusive|indeterminate|equivocal|lost to follow.?up"
    r"|invalid|void|insufficient( sample)?|uninterpretable|unreadable|(not |un)evaluable"
    r"|weiss nicht|keine angabe|unbekannt|ne sai[st] pas|inconnu|no s[aé](be)?|ns/nc|desconocido"
)
GRADE = re.compile(r"\(?\+{1,4}\)?|[1-4]\+|\+/?-|±")
AMOUNTS = frozenset(
    {"mild", "moderate", "severe", "slight", "some", "few", "a few", "little", "a little", "many", "a lot", "several"}
    | {"partial", "trace", "occasional"}
)
NO_ROOM_FOR_NONE = ({"true", "false"}, {"male", "female"}, {"m", "f"})
REGIONS = frozenset({"eu", "emea", "apac", "latam", "europe", "asia", "africa", "oceania", "asia pacific"})


def marks_among_labels(others: Collection[str], missing_among_numbers: Collection[str]) -> frozenset[str]:
    """The words that mean “no value” beside these labels."""
    rules = {"none": _none_is_a_label, "na": _na_is_a_label}
    kept = {mark for mark, is_a_label in rules.items() if is_a_label(others, mark in missing_among_numbers)}
    lowered = {label.casefold() for label in others}
    if any(map(GRADE.fullmatch, others)) or (len(lowered) == 1 and lowered <= YES | {"x", "positive", "pos"}):
        kept |= {"-", "--", "---"}  # it is a grade, or the only way of saying no
    return (ALWAYS | SOMETIMES) - kept


def _none_is_a_label(others: Collection[str], is_missing_among_numbers: bool) -> bool:
    """It is an answer, unless the file writes it for gaps or it stands where Python would."""
    lowered = {label.casefold() for label in others}
    if lowered & AMOUNTS or (lowered and lowered <= YES):
        return True
    return not is_missing_among_numbers and not any(lowered <= pair for pair in NO_ROOM_FOR_NONE)


def _na_is_a_label(others: Collection[str], is_missing_among_numbers: bool) -> bool:
    lowered = {label.casefold() for label in others}
    if lowered & REGIONS:
        return True
    if is_missing_among_numbers or lowered <= YES | NO:
        return False
    return 2 * sum(bool(re.fullmatch("[A-Z]{2}", label)) for label in others) >= len(others)
