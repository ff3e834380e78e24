"""The words for an event and for its absence: as labels of a target, and as names of columns."""

import re

from ..tables.values.yes_no import NO, YES

# These serve in every role: as a label, as the name of a target, and as the name of a count.
EVENTS = {"dead", "died", "death", "killed", "survived", "cured", "relapsed", "readmitted", "admitted", "accepted"}
EVENTS |= {"approved", "passed", "converted", "clicked", "churned", "defaulted", "exited"}
_EVENT = "|".join(sorted(EVENTS))

# Labels
POSITIVES = YES | EVENTS | {"positive", "pos", "+", "pass", "success", "win", "won", "present", "high", "good"}
POSITIVES |= {"malignant", "deceased", "sick", "disease", "case", "fraud", "spam", "churn", "default"}
NEGATIVES = NO | {"none", "negative", "neg", "control", "healthy", "normal", "absent", "benign", "-"}
# Among three classes or more, those with such a word belong together, against the milder ones.
HARMS = re.compile(
    r"\b(fatal|dead|died|death|killed|deceased|severe(ly)?|serious(ly)?|critical|malignant|metastatic"
    r"|worst|default(ed)?|charged off)\b"
)
# Such labels stand against all the others, unless one lies between them, as “No change” does.
NOTHING = re.compile(r"(no|not|none|never|without|did not)\b")
NEUTRAL = re.compile(r"no (change|difference|preference)|neutral|neither.*")
HONOURS = {"distinction", "merit", "credit", "honours", "honors"}
DEGREES = r"(weak|strong|faint|slight|partial|full|conditional|clear|narrow|high|low)(l?y)?|very"
CIRCUMSTANCES = r"with(in|out)?|on|in|to|at|after|before|by|of|for|from|but"
# Beside one of these, “No response” is how a treatment went, and not a missing answer.
RESPONSES = re.compile(r"\b(partial|complete|improved|cured|remission|stable|progress\w+|respond\w+)\b")
GRANTS = {"granted", "accepted", "approved", "allowed", "agreed", "admitted", "issued", "consented"}

# Names of a target, without their spaces
OUTCOMES = re.compile(
    rf"(is|has|was)?({_EVENT}|surviv(al|or)?|churn|readmi(t|ssion)|admit|attrition|relapse|recurrence|mortality"
    r"|fraud|spam)"
)
# These are as often features, unless they stand first or last.
OUTCOMES_AT_AN_END = re.compile(
    r"class|status|event|(is|has)?(default|bought|purchased|subscribed|cancel+ed|stroke|chd|disease|success|case)"
)

# Names of a column that counts events
EVENT_COUNTS = re.compile(
    rf"{_EVENT}|r|n?events?|success(es)?|deaths|survivors|n?cases|incidence|infected|affected|diseased|positives?|yes"
    r"|responders|clicks|conversions|opened|germinated|correct|defectives?"
)

# Labels, or names of two counts
OPPOSITES = [  # the event first
    ("success|successes", "failure|failures|fails?"),
    ("dead|died|killed|deaths", "alive|survived|survivors|living"),
    ("n?cases?", "n?controls?"),
    ("events?", "non ?events?"),
    ("yes", "no"),
    ("pos|positives?", "neg|negatives?"),
    ("admitted|accepted", "rejected"),
    ("pass|passed", "fail|failed"),
    ("wins?|won", "loss|losses|lost"),
]
DENIALS = r"(no|not|non|un|without|never|didn.?t)"


def is_denied_by(event: str, other: str) -> bool:
    """Of two counts' names, such as “with rash” and “no rash”. Among labels, a third may lie between such two."""
    thing = re.sub(r"^(with|has|had) ", "", event).replace(" ", "")
    return bool(thing and re.fullmatch(rf"{DENIALS}-?{re.escape(thing)}", other.replace(" ", "")))


def are_opposites(event: str, other: str) -> bool:
    if other in (f"not {event}", f"non {event}", f"non-{event}"):
        return True
    return any(re.fullmatch(first, event) and re.fullmatch(second, other) for first, second in OPPOSITES)


def is_a_kind_of(label: str, word: str) -> bool:
    """Such as “yes, with conditions”, “weak positive” and “distinction”, but not “no idea” or “false positive”."""
    if word in YES | NO:
        return bool(re.match(rf"{re.escape(word)} ?[-,;:(–]", label)) and not re.search(
            r"\b(yes|no)\b", label[len(word) :]
        )
    if word in ("pass", "passed") and label in HONOURS:
        return True
    kind = rf"({DEGREES}) {re.escape(word)}|{re.escape(word)}( ({CIRCUMSTANCES}) |, | - | \().+"
    return bool(re.fullmatch(kind, label))
