"""A target that is a rating scale, such as from “Very likely” to “Not at all likely”, or from 1 to “5 (best)”."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import filterfalse

DEGREE = (
    r"(very|strongly|extremely|highly|completely|totally|entirely|mostly|fairly|quite|pretty|somewhat|slightly|rather"
    r"|moderately|mildly|severely|fully|partly|partially|definitely|probably|certainly|likely to|tend to|much"
    r"|a little|a bit|a lot|a great deal)"
)
WITH_DEGREE = re.compile(rf"^{DEGREE},? |,? {DEGREE}$")
DENIAL = re.compile(r"not?|non|never|neither|hardly|barely|less|cannot|\w+n['’]t")
SMALL_WORD = re.compile(rf"{DEGREE}|{DENIAL.pattern}|a|at|all|of|to|the|or|nor|in|on|with|do|did|i|am|is")
PREFIXES = ("dis", "un", "in", "im", "ir")
# Words of other roots, by the word at their scale's upper end.
SAME = {"excellent": "good", "outstanding": "good", "great": "good", "improved": "better"}
OPPOSITE = dict.fromkeys(("poor", "bad", "terrible", "awful"), "good")
OPPOSITE |= {"oppose": "support", "difficult": "easy", "hard": "easy", "worse": "better", "negative": "positive"}
OPPOSITE |= {"false": "true"}
OFF_THE_SCALE = re.compile(r"(no|not|never|(did|do|have|ca) ?n[o'’]?t|cannot)\b(?! (change|difference|preference))")
NUMBER = re.compile(r"\d+(?=$|\W)")
MOST_POINTS = 11


@dataclass(frozen=True)
class Scale:
    upper: tuple[str, ...]
    rest: tuple[str, ...]  # the middle too. A label in neither, such as “Did not attend”, is no answer.
    is_graded: bool = True  # or else it has just two opposite points


def without_degree(word: str) -> str:
    """“Strongly agree” is a way to agree, and “excellent” a way to be good."""
    plain = WITH_DEGREE.sub("", word)
    return SAME.get(plain, plain)


def worded_scale(words: dict[str, str]) -> Scale | None:
    """`words` has each label in lower case."""
    affirms = _sides(words)
    on_it = [label for label, word in words.items() if label in affirms or not OFF_THE_SCALE.match(word)]
    has_degrees = any(WITH_DEGREE.search(word) or "at all" in word for word in words.values())
    is_graded = len(affirms) >= 3 and (has_degrees or len(affirms) >= 4)
    if not affirms or len(words) < 3 or not (is_graded or len(on_it) == 2):
        return None
    upper = tuple(label for label in on_it if affirms.get(label))
    return Scale(upper, tuple(label for label in on_it if label not in upper), is_graded)


def _sides(words: dict[str, str]) -> dict[str, bool]:
    """Whether each label that has the scale's word affirms it. That word is the commonest that some label denies."""
    plain = {label: without_degree(word) for label, word in words.items()}
    tokens = {
        label: [SAME.get(token, token) for token in re.findall(r"[\w'’]+", word)] for label, word in plain.items()
    }
    every = {token for own in tokens.values() for token in own}
    by_root: dict[str, dict[str, bool]] = defaultdict(dict)
    for label, own in tokens.items():
        if plain[label] in ("no", "not"):
            by_root["yes"][label] = False
        is_denied = any(map(DENIAL.fullmatch, own))
        for token in filterfalse(SMALL_WORD.fullmatch, own):
            root = _opposite(token, every)
            by_root[root or token][label] = not (root or is_denied)
    return max((sides for sides in by_root.values() if len(set(sides.values())) == 2), key=len, default={})


def _opposite(token: str, among: set[str]) -> str:
    """“Likely” for “unlikely”; "" unless the token is some word's negative."""
    bare = (token.removeprefix(prefix) for prefix in PREFIXES if token.startswith(prefix))
    return OPPOSITE.get(token) or next((word for word in bare if word in among), "")


def numbered_scale(words: dict[str, str]) -> Scale | None:
    """Bare numbers with named ends. Where every point has words, as in “1 = Stayed”, the numbers may be mere codes."""
    numbers = {label: int(found[0]) for label, word in words.items() if (found := NUMBER.match(word))}
    ends = {label: word for label, word in words.items() if label not in numbers}
    if sum(word.isdecimal() for word in words.values()) < 2:
        return None
    low, high = min(numbers.values()), max(numbers.values())
    if high - low >= MOST_POINTS:
        return None
    numbers |= {label: high + 1 if affirms else low - 1 for label, affirms in _sides(ends).items()}
    if any(label not in numbers and not OFF_THE_SCALE.match(word) for label, word in ends.items()):
        return None
    middle = (min(numbers.values()) + max(numbers.values())) / 2
    upper = tuple(label for label in words if numbers.get(label, middle) > middle)
    return Scale(upper, tuple(label for label in words if label in numbers and label not in upper))
