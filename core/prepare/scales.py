"""A target that is a rating scale, such as from “Very likely” to “Not at all likely”, or from 1 to “5 (best)”."""

import re
from collections import Counter
from dataclasses import dataclass

DEGREE = (
    r"(very|strongly|extremely|highly|completely|totally|entirely|mostly|fairly|quite|pretty|somewhat|slightly|rather"
    r"|moderately|mildly|partly|partially|definitely|probably|certainly|likely to|tend to|much|a little|a bit)"
)
WITH_DEGREE = re.compile(rf"^{DEGREE},? |,? {DEGREE}$")
DENIED = re.compile(r"^not (at all |very |too |so |really |that )?| not$| at all$")
PREFIXES = ("dis", "un", "in", "im", "ir")
# Words of other roots, by the word at their scale's upper end.
SAME = {"excellent": "good", "outstanding": "good", "great": "good"}
OPPOSITE = dict.fromkeys(("poor", "bad", "terrible", "awful"), "good") | dict.fromkeys(("no", "not"), "yes")
OPPOSITE |= {"oppose": "support", "difficult": "easy", "hard": "easy", "worse": "better", "negative": "positive"}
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
    if len(words) < 3:
        return None
    meanings = _meanings(words)
    ((root, points),) = Counter(root for root, _ in meanings.values()).most_common(1)
    upper = tuple(label for label, meaning in meanings.items() if meaning == (root, True))
    has_degrees = any(WITH_DEGREE.search(word) or word.startswith("not at all") for word in words.values())
    on_it = [label for label, word in words.items() if meanings[label][0] == root or not OFF_THE_SCALE.match(word)]
    is_graded = points >= 3 and has_degrees
    if not 0 < len(upper) < points or not (is_graded or len(on_it) == 2):
        return None
    return Scale(upper, tuple(label for label in on_it if label not in upper), is_graded)


def _meanings(words: dict[str, str]) -> dict[str, tuple[str, bool]]:
    """What each label is about, and whether it affirms that: “Very unlikely” is about “likely”, and denies it."""
    plain = {label: without_degree(word) for label, word in words.items()}
    roots = {label: DENIED.sub("", word) for label, word in plain.items()}

    def meaning(label: str) -> tuple[str, bool]:
        root = SAME.get(roots[label], roots[label])
        opposed = (root.removeprefix(prefix) for prefix in PREFIXES if root.startswith(prefix))
        if opposite := OPPOSITE.get(root) or next((one for one in opposed if one in roots.values()), ""):
            return opposite, roots[label] != plain[label]
        return root, roots[label] == plain[label]

    return {label: meaning(label) for label in words}


def numbered_scale(words: dict[str, str]) -> Scale | None:
    """Bare numbers with named ends. Where every point has words, as in “1 = Stayed”, the numbers may be mere codes."""
    numbers = {label: int(found[0]) for label, word in words.items() if (found := NUMBER.match(word))}
    ends = {label: word for label, word in words.items() if label not in numbers}
    if sum(word.isdecimal() for word in words.values()) < 2:
        return None
    low, high = min(numbers.values()), max(numbers.values())
    if high - low >= MOST_POINTS:
        return None
    meanings = _meanings(ends)
    for label, (root, affirms) in meanings.items():
        if (root, not affirms) in meanings.values():
            numbers[label] = high + 1 if affirms else low - 1
    if any(label not in numbers and not OFF_THE_SCALE.match(word) for label, word in ends.items()):
        return None
    middle = (min(numbers.values()) + max(numbers.values())) / 2
    upper = tuple(label for label in words if numbers.get(label, middle) > middle)
    return Scale(upper, tuple(label for label in words if label in numbers and label not in upper))
