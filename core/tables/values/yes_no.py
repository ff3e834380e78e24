"""The spellings of yes and no, which are all one pair."""

from collections.abc import Collection, Iterable

from .spelling import label_key, name_key

BLANK = "(blank)"  # the label of an empty cell in a column that is ticked or left blank
TICKS = frozenset({"checked", "ticked", "selected", "✓", "✔", "☑", "☒"})
YES = frozenset({"yes", "y", "true", "t", "ja", "j", "oui", "si", "sí", "sim", "wahr", "vrai", "да", "是"}) | TICKS
NO = frozenset(
    {"no", "n", "false", "f", "nein", "nee", "non", "não", "falsch", "faux", "нет", "否"}
    | {"unchecked", "unticked", "not selected", "☐", BLANK}
)
SIDES = dict.fromkeys([*NO, "0", "0.0"], 0) | dict.fromkeys([*YES, "1", "1.0"], 1)
# Other words that are one label with their short forms, where the word itself occurs.
SHORT_FORMS = dict.fromkeys(("pos", "+", "+ve"), "positive") | dict.fromkeys(("neg", "-", "-ve"), "negative")
SHORT_FORMS |= {"m": "male", "f": "female"}
MOST_OTHER_ANSWERS, MOST_ABBREVIATED = 3, 5
FEWEST_TICKS = 3  # of an answer's own text; fewer are remarks


def full_forms(keys: Collection[str]) -> dict[str, str]:
    """The label that each short one among these stands for: pos for positive, pass for passed, or P for either."""
    full = {short: word for short, word in SHORT_FORMS.items() if short in keys and word in keys}
    if len(keys) > 3 * MOST_ABBREVIATED or is_yes_or_no(keys):
        return full
    full |= {key: key + end for key in keys for end in ("d", "ed") if len(key) > 3 and key + end in keys}
    return _initials([key for key in keys if key not in full]) | full


def _initials(keys: list[str]) -> dict[str, str]:
    """Only if every letter begins one word, since the grade A beside B is not “absent”."""
    words = [key for key in keys if len(key) > 2 and key.isalpha()]
    begun = {key: [word for word in words if word[0] == key] for key in keys if len(key) == 1 and key.isalpha()}
    are_initials = 2 <= len(words) <= MOST_ABBREVIATED and all(len(found) == 1 for found in begun.values())
    return {letter: found[0] for letter, found in begun.items()} if are_initials else {}


def is_yes_or_no(keys: Collection[str]) -> bool:
    """Whether a column with these labels answers a question, perhaps with a “maybe” or two."""
    others = [key for key in keys if key not in SIDES]
    if len(others) > MOST_OTHER_ANSWERS or any(key[:1].isdigit() for key in others):
        return False
    if {"f", "n"} <= set(keys) and not {"y", "yes"} & set(keys):  # as in true, false and not given
        return False
    letters = [SIDES[key] for key in keys if key in SIDES and len(key) == 1]
    if len(set(letters)) < len(letters) and any(len(key) == 1 for key in others):  # n, y, t and w are initials
        return False
    sides = {SIDES[key] for key in keys if key in SIDES}
    return sides == {0, 1} or (not others and bool(sides))


def pair_among(labels: Iterable[str]) -> tuple[str, str] | None:
    """The labels that mean no and yes, where there is one of each."""
    by_key = {label_key(label): label for label in labels}
    for empty in (BLANK, "none", "-"):
        if empty in by_key and len(by_key) == 2:
            (other,) = by_key.keys() - {empty}
            if empty == BLANK or other in (*YES, "x"):
                return by_key[empty], by_key[other]
    no, yes = ([label for key, label in by_key.items() if SIDES.get(key) == side] for side in (0, 1))
    return (no[0], yes[0]) if len(no) == len(yes) == 1 and is_yes_or_no(by_key) else None


def spelled_as(label: str, known: Collection[str]) -> str:
    """The known label that this one is another spelling of, or else itself."""
    key = label_key(label)
    by_key = {label_key(other): other for other in known}
    key = key if key in by_key else full_forms({key, *by_key}).get(key, key)
    pair = None if key in by_key or key not in SIDES else pair_among(known)
    return pair[SIDES[key]] if pair else by_key.get(key, label)


def is_tick(label: str, column: str, ticked: int, blank: int) -> bool:
    """Whether a column's only label is a tick, so that its empty cells are an answer too."""
    key = label_key(label)
    if not blank or SIDES.get(key) == 0:
        return False
    if key in TICKS or key == "x" or (key[:1].isalpha() and name_key(column).endswith(name_key(label))):
        return True
    often_blank = blank >= max((ticked + blank) / 10, 2)  # a few gaps in a constant are just gaps
    return often_blank and (key in SIDES or (key[:1].isalpha() and ticked >= FEWEST_TICKS))
