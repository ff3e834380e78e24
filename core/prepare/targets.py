"""Which column a table most likely wants predicted, and how to make two classes of it."""

import re
from typing import Any

import numpy as np

from ..errors import Answer, InputError, Question
from ..settings import DEFAULTS
from ..tables.columns.column import Column
from ..tables.columns.guided import exact_counts
from ..tables.table import Table
from ..tables.values.spelling import label_key, name_key, words_in
from ..tables.values.yes_no import SIDES
from ..types import Floats
from ..words import quoted
from .count_signs import holds_counts, is_named_as_events
from .counted_events import (
    constant_trials,
    events_counting,
    named_trials_beside,
    other_side_of_groups,
    parts_of_the_total,
    trials_of_groups,
)
from .counting import counting_of, is_examined
from .cross_tables import runs_down_the_rows
from .event_words import (
    EVENTS,
    HARMS,
    NEGATIVES,
    NEUTRAL,
    NOTHING,
    OUTCOMES,
    OUTCOMES_AT_AN_END,
    POSITIVES,
)
from .identifiers import GLANCE, identifier
from .keys import keys_among, twin_rows
from .opposite_counts import is_the_event_beside
from .outcome import DENIAL, Counting, opposite_sides, rating_scale, real_answers, usual_positive, word_of
from .scales import without_degree
from .totals import total_rows, without_totals

ROLES = re.compile(r"y|target|label|outcome|result|response|diagnosis")
ABOUT_THE_PERSON = {"sex", "gender", "male", "female", "married", "smoker", "smoke", "race", "site", "arm", "treatment"}
ABOUT_THE_FORM = {"complete", "completed", "completion", "finished", "consent", "split", "train", "fold", "progress"}
ABOUT_THE_PAST = {"prior", "previous", "prev", "history", "family"}
FEW_CLASSES = 10
# Points for a column's name, its classes and its place.
NAMED, HINTED, BARELY_HINTED, PERSONAL, CLERICAL = 20, 5, 2, -4, -6
TWO_CLASSES, COUNTS_EVENTS, GRADED, MANY_VALUES, MOSTLY_EMPTY = 8, 7, 9, -1, -6
LAST, FIRST = 3, 2
MAY_COUNT_EVENTS = TWO_CLASSES + LAST + 1  # the two-valued columns of such a table are its groups
Ends = tuple[Column, Column]


def class_count(column: Column) -> int:
    """The number of different values, exact up to 20."""
    if column.kind in ("text", "date"):
        return len(column.cells)
    if column.kind == "number" and len(np.unique(column.values[:GLANCE])) > 20:
        return len(column.cells)
    return len(column.labels.names)


def _answer_count(column: Column) -> int:
    classes = class_count(column)
    return len(real_answers(column)) if 2 <= classes <= FEW_CLASSES else classes


def likely_targets(table: Table) -> list[str]:
    """The columns that could be predicted, the likeliest first."""
    if not isinstance(table, Table):
        raise InputError("Pass the data through read_table first.")
    points = _points(table)
    ranked = sorted(points, key=lambda column: (points[column], table.columns.index(column)), reverse=True)
    return [column.name for column in ranked]


def is_named_as_the_target(table: Table, name: str) -> bool:
    """Whether its name settles it, so that choosing it is no guess."""
    ends = _ends(table)
    rival = ends[1] is not table[name] and _has_two_classes_last(ends)
    is_named = _name_points(table[name], ends) == NAMED and _answer_count(table[name]) <= FEW_CLASSES
    return is_named and (not rival or bool(ROLES.fullmatch(name_key(name))))


def _has_two_classes_last(ends: Ends) -> bool:
    return _answer_count(ends[1]) == 2 < len(ends[1].cells) and _name_points(ends[1], ends) >= 0


def _ends(table: Table) -> Ends:
    """The first and the last column that say something about a case."""

    def is_content(column: Column) -> bool:
        about_the_form = ABOUT_THE_FORM & set(words_in(column.name))
        return column.kind in ("number", "category") and not about_the_form and not identifier(column)

    varied = (column for column in table.columns if is_content(column) and class_count(column) > 1)
    first = next(varied, table.columns[0])
    return first, next(filter(is_content, reversed(table.columns)), table.columns[-1])


def _name_points(column: Column, ends: Ends) -> int:
    key, words = name_key(column.name).rstrip("?"), set(words_in(column.name))
    if ROLES.fullmatch(key) or OUTCOMES.fullmatch(key) or (column in ends and OUTCOMES_AT_AN_END.fullmatch(key)):
        return NAMED
    if words & ABOUT_THE_FORM:
        return CLERICAL
    if words & ABOUT_THE_PAST:
        return 0
    if any(OUTCOMES.fullmatch(word) or ROLES.fullmatch(word) for word in words):
        return HINTED
    if any(map(OUTCOMES_AT_AN_END.fullmatch, words)):
        return BARELY_HINTED
    return PERSONAL if words & ABOUT_THE_PERSON else 0


def _points(table: Table) -> dict[Column, int]:
    ends = _ends(table)
    usable = (c for c in table.columns if c.kind in ("number", "category") and not identifier(c))
    parts = parts_of_the_total(table)
    varied = (
        c for c in usable if _answer_count(c) > 1 or c in parts or _counts_events(c, table)
    )  # counts may be equal
    return {column: _points_of(column, table, ends) for column in varied}


def _others(column: Column, table: Table) -> list[Column]:
    return [other for other in table.columns if other is not column]


def _counts_events(column: Column, table: Table) -> Counting | None:
    return events_counting(table, column, _others(column, table)) if is_examined(table) else None


def _points_of(column: Column, table: Table, ends: Ends) -> int:
    is_one_of_groups = is_examined(table) and bool(trials_of_groups(table, column, _others(column, table)))
    parts = parts_of_the_total(table)
    if counting := _counts_events(column, table):
        is_the_rest = any(is_the_event_beside(table, other, column) for other in table.columns)
        is_the_event = is_named_as_events(column) or any(is_the_event_beside(table, column, c) for c in table.columns)
        has_a_rival = _has_two_classes_last(ends) and ends[1].name not in (column.name, counting.column)
        is_named = is_the_event and not is_the_rest and not has_a_rival
        if is_the_event or is_the_rest or column not in parts:
            least = MAY_COUNT_EVENTS if is_one_of_groups else COUNTS_EVENTS
            return least + NAMED * is_named - HINTED * is_the_rest
    if column in parts:
        return MAY_COUNT_EVENTS + 1 + (column is parts[0])
    classes, name = _answer_count(column), _name_points(column, ends)
    place = LAST * (column is ends[1]) + FIRST * (column is ends[0])
    place += MOSTLY_EMPTY * (column.missing_count > 0.75 * len(table))
    if is_one_of_groups:
        return MAY_COUNT_EVENTS + max(name, 0) + is_named_as_events(column)
    other = other_side_of_groups(table, column, _others(column, table)) if is_examined(table) else []
    if other and not trials_of_groups(table, other[0], [column]):  # the event usually stands first
        return MAY_COUNT_EVENTS + max(name, 0) + (table.columns.index(column) < table.columns.index(other[0]))
    if classes <= FEW_CLASSES and _lists_events(column, table):
        return TWO_CLASSES + NAMED
    if ends[1].kind == "number" and is_examined(table) and named_trials_beside(table, column, _others(column, table)):
        return COUNTS_EVENTS  # with labels in the last column, those are the likelier target
    place += COUNTS_EVENTS * bool(constant_trials(table, column, _others(column, table)))
    if classes == 2:
        return TWO_CLASSES + name + place
    if classes <= min(FEW_CLASSES, len(table) // 2 + 1):
        return name + place + GRADED * (column is ends[1] and not table.form.header_row)  # as in the UCI collection
    return MANY_VALUES + min(name, HINTED) + place


def _lists_events(column: Column, table: Table) -> bool:
    """As “Died” and “Survived” do down the side of a cross-table."""
    has_an_event = column.kind == "category" and EVENTS.intersection(map(word_of, column.labels.names))
    return bool(has_an_event) and is_examined(table) and runs_down_the_rows(table, column, _others(column, table))


def _rival_class(table: Table, target: Column, counting: Counting) -> Column | None:
    """A yes or no in the first column, unless it only parts the table's groups in two."""
    ends = _ends(table)
    first, counted = ends[0], (target, table[counting.column])
    if first in counted or not _answer_count(first) == 2 < len(table) or _name_points(first, ends) < 0:
        return None
    if first.kind != "number" and not {*SIDES, *POSITIVES, *NEGATIVES} & set(map(word_of, first.labels.names)):
        return None
    keys = keys_among([c for c in _others(first, table) if c not in counted], first)
    return None if keys and 2 * twin_rows(keys) >= len(table) else first


def _rival_question(rival: Column, target: Column, counting: Counting) -> Question:
    kind, way = ("trials", "out of") if counting.trials else ("failures", "beside")
    events = f"{quoted(target.name)} {way} {quoted(counting.column)}"
    return Question(
        f"Do you want to predict {quoted(rival.name)} for each row, or the events that are counted in {events}?",
        Answer(f"{quoted(rival.name)}: each row is one case", "counts", ""),
        Answer(events, kind, counting.column),
    )


def suggest_target(table: Table, **counting: str | None) -> dict[str, Any]:
    """Settings for the likeliest target. An evident one with no two classes is chosen too, to be refused by name."""
    ranked, ends = likely_targets(table), _ends(table)
    best = table[ranked[0]] if ranked else None
    if not (best and (_name_points(best, ends) == NAMED or _counts_events(best, table))):
        for column in table.columns:
            if column.kind == "empty" and _name_points(column, ends) == NAMED:
                return {"target": column.name}
            if column.kind in ("number", "category") and _answer_count(column) == 1 and _is_evident(column, best, ends):
                return {"target": column.name}
    if best is None:
        raise InputError("Every column is text, dates or has only one class, so there is nothing to predict.")
    if (found := _counts_events(best, table)) and (rival := _rival_class(table, best, found)):
        if all(name is None for name in counting.values()):
            raise _rival_question(rival, best, found)
        best = best if counting.get("trials") or counting.get("failures") else rival
    return suggest_outcome(table, best.name, **counting)


def _is_evident(column: Column, best: Column | None, ends: Ends) -> bool:
    name = _name_points(column, ends)
    if name == NAMED or (column is ends[1] and name > 0):
        return True
    no_rival = best is None or _answer_count(best) > 2 or _name_points(best, ends) < 0
    looks_like_a_class = label_key(column.labels.names[0]) in {*SIDES, *POSITIVES, *NEGATIVES}
    return column is ends[1] and no_rival and (looks_like_a_class or best is None or class_count(best) > FEW_CLASSES)


def suggest_outcome(table: Table, target: str, **given: str | None) -> dict[str, Any]:
    """Settings that make two classes of this column. `given` may hold a kind of counting, as in Settings."""
    column = table[target]
    counting = counting_of(table, DEFAULTS.but(target=column.name, **given))
    found = {"counts": counting.counts, "trials": counting.trials or None, "failures": counting.failures or None}
    classes = {"target": column.name, "positive": (), "negative": (), "cut": None}
    return classes | found | ({} if counting.counts_events else suggest_classes(column, table, counting.counts))


def suggest_classes(column: Column, table: Table | None = None, counts: str = "") -> dict[str, Any]:
    """A cut or positive labels, where the column has more than two classes. It goes by cases, not by rows."""
    cases = None
    if _answer_count(column) <= 2:
        return {}
    if table and counts and holds_counts(table[counts]):
        if _answer_count(without_totals(column, table, counts)) <= 2:
            return {}
        cases = np.nan_to_num(exact_counts(table[counts])) * ~total_rows(table, [table[counts]])
        rows = np.flatnonzero((cases > 0) & ~column.missing)
        column, cases = (column.taken(rows), cases[rows]) if rows.size else (column, None)
    if column.kind == "number":
        return {"cut": _first_cut(column, cases)}
    return (
        {"positive": _with_their_degrees(_first_positives(column, cases), column)} if column.kind == "category" else {}
    )


def _first_cut(column: Column, cases: Floats | None) -> float:
    low, middle, high = np.nanquantile(column.values, [0, 0.5, 1], method="inverted_cdf", weights=cases)
    return float(low if middle == high or (low == 0 and _answer_count(column) <= FEW_CLASSES) else middle)


def _first_positives(column: Column, cases: Floats | None) -> tuple[str, ...]:
    usual, answers = usual_positive(column), real_answers(column)
    if len(answers) <= 2:  # the other labels hold no cases
        return (usual,)
    harms = tuple(label for label in answers if _is_grave(word_of(label)))
    if scale := rating_scale(column):
        goes_by_words = 0 < len(harms) < len(answers) and not any(map(str.isdecimal, answers))
        return harms if goes_by_words else scale.upper
    if sides := opposite_sides(column.labels.names):
        return next(side for side in sides if usual in side)
    denials = [label for label in answers if _is_none_of_it(word_of(label), column)]
    if len(denials) == 1 and word_of(usual) not in POSITIVES:  # a plain no, and several ways of saying yes
        return tuple(label for label in answers if label not in denials)
    if 0 < len(harms) < len(answers):
        return harms
    if label_key(usual) in POSITIVES:
        return (usual,)
    affirming = tuple(label for label in answers if not NOTHING.match(word_of(label)))
    if 0 < len(affirming) < len(answers) and not any(NEUTRAL.fullmatch(word_of(label)) for label in answers):
        return affirming
    if usual != answers[-1]:
        return (usual,)
    sizes = column.labels.counts if cases is None else np.bincount(column.labels.codes, cases)
    return (max(affirming or answers, key=dict(zip(column.labels.names, sizes.tolist(), strict=True)).__getitem__),)


def _with_their_degrees(positives: tuple[str, ...], column: Column) -> tuple[str, ...]:
    answers, plain = real_answers(column), {without_degree(word_of(label)) for label in positives}
    alike = tuple(label for label in answers if without_degree(word_of(label)) in plain)
    return alike if len(positives) < len(alike) < len(answers) else positives


def _is_none_of_it(word: str, column: Column) -> bool:
    """“No diabetes” denies the target “diabetes type”. “No change” is no denial of “Improved” or of “Worse”."""
    first, _, rest = word.partition(" ")
    return word in NEGATIVES or first == "never" or (first == "no" and rest in label_key(column.name))


def _is_grave(word: str) -> bool:
    return bool(HARMS.search(word)) and not (DENIAL.match(word) or word.startswith("less "))
