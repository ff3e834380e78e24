"""Which words stand for “no value”."""

import re
import string
from collections.abc import Collection

import pyarrow.compute as pc

from .cells import Cells, as_text, chunk_bytes, holds_numbers
from .spelling import label_key
from .yes_no import NO, YES

ALWAYS = frozenset(
    {"", "?", "-", "--", "---", ".", "..", "...", "n/a", "n.a", "<na>", "nan", "nat", "null", "\\n", "k.a"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
    | {f".{letter}" for letter in string.ascii_lowercase}  # Stata's
)
# These can be real labels: NA is North America or Namibia, and None is a fair answer to many questions.
SOMETIMES = frozenset({"na", "none"})
AMONG_NUMBERS = ALWAYS | SOMETIMES | {"missing"}
# A spreadsheet's error, such as #SPILL!, #WERT! or Err:502. They are listed, since #WIN! looks like one.
ERROR_WORDS = (
    r"\p{Lu}+/0|NULL|VALUE|REF|NAME|NUM|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR"
    r"|WERT|BEZUG|ZAHL|ÜBERLAUF|KALK|VALEUR|NOM|NOMBRE|NUL|EPARS|VALORE?|NULL?O|NÚM|DESBORDAMIENTO|RIF|NOME"
    r"|WAARDE|VERW|NAAM|GETAL|LEEG|VÄRDEFEL|REFERENS|NAMN|OGILTIGT|VÆRDI|VERDI|REFERENCE|NAVN|ARVO|VIITTAUS|NIMI|LUKU"
    r"|ARG|ADR|NAZWA|LICZBA|HODNOTA|ODKAZ|NÁZEV|ÉRTÉK|HIV|NÉV|SZÁM|DEĞER|BAŞV|SAYI|ЗНАЧ|ССЫЛКА|ИМЯ|ЧИСЛО|ПУСТО"
)
ERROR = rf"^(#[¡¿]?({ERROR_WORDS})[!?]|#N/A|#GETTING_DATA|Err:[0-9]{{3}})$"

NON_ANSWER = re.compile(
    r"(i )?(do ?n[o']?t|did ?n[o']?t|can ?n?[o']?t|wo(uld)? ?n[o']?t) (know|say|remember|recall|answer|tell).*"
    r"|dk|dk/\w+|idk"
    r"|(i )?(prefer|rather|would rather|choose) not.*|(refus|declin)(ed?|al) to .*|refus(ed|al)|skipped"
    r"|no (answer|response|reply|opinion|data|information|idea|clue|comment|result|follow.?up)"
    r"|unk|unknown|unsure|uncertain|undecided|undetermined|unanswered"
    r"|not (sure|known|applicable|available|stated|specified|recorded|documented|reported|answered|asked)"
    r"|not (assessed|tested|done|sure .+)"
    r"|(not |un)(rated|graded|scored|classified)"
    r"|missing( data| value)?|n/[ak]|inapplicable|pending|tbd"
    r"|inconclusive|indeterminate|equivocal|lost to follow.?up"
    r"|invalid|void|insufficient( sample)?|uninterpretable|unreadable|(not |un)evaluable"
    r"|weiss nicht|keine angabe|unbekannt|ne sai[st] pas|inconnu|no s[aé](be)?|ns/nc|desconocido"
)
GRADE = re.compile(r"\(?\+{1,4}\)?|[1-4]\+|\+/?-|±")
AMOUNTS = frozenset(
    {"mild", "moderate", "severe", "slight", "some", "few", "a few", "little", "a little", "many", "a lot", "several"}
    | {"partial", "trace", "occasional"}
)
PRESENT = AMOUNTS | {"yes", "positive", "pos", "present", "reactive"}
ABSENT = frozenset({"no", "none", "not", "non", "negative", "neg", "absent", "normal"})
MOST_GRADES = 5
NO_ROOM_FOR_NONE = ({"true", "false"}, {"male", "female"}, {"m", "f"})
REGIONS = frozenset({"eu", "emea", "apac", "latam", "europe", "asia", "africa", "oceania", "asia pacific"})


def errors_in(cells: Cells) -> frozenset[str]:
    """The keys of the spreadsheet errors among these cells."""
    if holds_numbers(cells) or not any(b"#" in text or b"E" in text for text in chunk_bytes(as_text(cells))):
        return frozenset()  # most columns, and far quicker than looking at each cell
    suspects = pc.unique(cells.filter(pc.or_(pc.starts_with(cells, "#"), pc.starts_with(cells, "Err:"))))
    return frozenset(map(label_key, suspects.filter(pc.match_substring_regex(suspects, ERROR)).to_pylist()))


def is_no_answer(key: str) -> bool:
    """Also where it is one part of a label, as in “(vol) not sure / refused”, unless another is yes or no."""
    parts = [key, *map(str.strip, re.split(r"[/,;()\[\]]| or | - ", key))]
    says_yes_or_no = any(len(part) > 1 and part in YES | NO for part in parts)
    return bool(NON_ANSWER.fullmatch(key)) or (not says_yes_or_no and any(map(NON_ANSWER.fullmatch, parts)))


def marks_among_labels(
    others: Collection[str], marks_seen: Collection[str], missing_among_numbers: Collection[str]
) -> frozenset[str]:
    """The words that mean “no value” beside these labels."""
    rules = {"none": _none_is_a_label, "na": _na_is_a_label}
    kept = {mark for mark, is_a_label in rules.items() if is_a_label(others, mark in missing_among_numbers)}
    if _dash_is_a_label(others, kept.intersection(marks_seen)):
        kept |= {"-", "--", "---"}
    return (ALWAYS | SOMETIMES) - kept


def _dash_is_a_label(others: Collection[str], kept_marks: Collection[str]) -> bool:
    """It is a grade, or the only way of saying no."""
    lowered = {label.casefold() for label in others}
    if any(map(GRADE.fullmatch, others)) or (len(lowered) == 1 and lowered <= YES | {"x"}):
        return True
    words = {*re.findall(r"\w+", " ".join(lowered)), *kept_marks}
    is_a_grading = len(lowered) <= MOST_GRADES and not PRESENT.isdisjoint(words)
    return is_a_grading and ABSENT.isdisjoint(words) and NO.isdisjoint(lowered)


def _none_is_a_label(others: Collection[str], is_missing_among_numbers: bool) -> bool:
    """It is an answer, unless the file writes it for gaps or it stands where Python would."""
    lowered = {label.casefold() for label in others}
    ends_a_scale = not lowered.isdisjoint({"1", "2"}) and "0" not in lowered
    if ends_a_scale or lowered & AMOUNTS or (lowered and lowered <= YES):
        return True
    return not is_missing_among_numbers and not any(lowered <= pair for pair in NO_ROOM_FOR_NONE)


def _na_is_a_label(others: Collection[str], is_missing_among_numbers: bool) -> bool:
    lowered = {label.casefold() for label in others}
    if lowered & REGIONS:
        return True
    if is_missing_among_numbers or lowered <= YES | NO:
        return False
    return 2 * sum(bool(re.fullmatch("[A-Z]{2}", label)) for label in others) >= len(others)
