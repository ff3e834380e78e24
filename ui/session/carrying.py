"""Carrying a study over to another reading of its table, or to a new version of it."""

from dataclasses import replace
from typing import Any

from core import InputError, Table
from core.prepare.cases import Cases, cases_of
from core.prepare.suggest import suggest_features
from core.prepare.targets import suggest_outcome, suggest_target
from core.words import quoted

from .renaming import Names
from .usable import with_present_classes
from .work import CLASSES, COUNTING, SIDES, Note, Study


def kinds_of(table: Table) -> dict[str, str]:
    return {column.name: "unclear" if column.doubt else column.kind for column in table.columns}


def outcome_with(table: Table, given: dict[str, str]) -> dict[str, Any]:
    """`given` may hold the user's `target`, and their answer about `counts`, `trials` or `failures`."""
    return suggest_outcome(table, **given) if "target" in given else suggest_target(table, **given)


def carried_over(study: Study, table: Table, names: Names, given: dict[str, str]) -> tuple[Study, list[Note]]:
    """The study under the table's names. The notes, if any, say that it had to predict something else."""
    kinds = {names.places[name]: kind for name, kind in study.columns.items() if name in names.places}
    study, now = names.study(study), kinds_of(table)
    study, notes = _with_outcome(study, table, given, has_new_columns=not now.keys() <= kinds.keys())
    try:
        cases = _cases(study, table)
    except InputError as error:
        if study.chosen.keys() & {*COUNTING, *SIDES} or error.answers:  # a new guess could turn the model round
            raise
        study = _with_classes(study, suggest_outcome(table, _target(study)))
        cases = _cases(study, table)
        notes.append(Note("warning", f"{error} The positive class is now {quoted(cases.outcome.labels[1])}."))
    if not (study.settings.positive or cases.outcome.counting.counts_events):  # by name, as in `suggested_for`
        study = replace(study, suggested=study.suggested.but(positive=cases.outcome.positive))

    # Only a column that is new, or has become another kind, gets a new suggestion.
    features, changed = study.suggested.features or (), {name for name in now if kinds.get(name) != now[name]}
    if changed:
        advised = suggest_features(cases, study.settings.fill_missing, wary=True).features
        fresh = [name for name in advised if name in changed and not table[name].doubt]
        features = tuple(name for name in now if name in fresh or (name in features and name not in changed))
    return replace(study, suggested=study.suggested.but(features=features), columns=now), notes


def _with_outcome(study: Study, table: Table, given: dict[str, str], has_new_columns: bool) -> tuple[Study, list[Note]]:
    """What is predicted changes only if the user says so, the target is gone, or a new column counts the cases."""
    if "target" in given or study.settings.target not in table.names:
        study = _with_classes(study, outcome_with(table, given)).choosing(**given)
        return study, [] if given else [Note("warning", f"The target is gone, so it is now {quoted(_target(study))}.")]
    if not given and (not has_new_columns or study.chosen.keys() & set(COUNTING)):
        return study, []
    found = suggest_outcome(table, _target(study), **given)
    counting = {kind: found[kind] for kind in COUNTING}
    if not given and (not any(counting.values()) or study.settings == study.settings.but(**counting)):
        return study, []
    keeps_sides = not (found["trials"] or found["failures"] or study.settings.trials or study.settings.failures)
    study = replace(study, suggested=study.suggested.but(**counting)) if keeps_sides else _with_classes(study, found)
    study = replace(study, pins=()) if any(counting.values()) else study
    return study.choosing(**given), [Note("warning", " ".join(_cases(study, table).notes))]


def _cases(study: Study, table: Table) -> Cases:
    return cases_of(table, with_present_classes(study.settings, table))


def _target(study: Study) -> str:
    return study.settings.target or ""


def _with_classes(study: Study, classes: dict[str, Any]) -> Study:
    chosen = {name: value for name, value in study.chosen.items() if name not in CLASSES}
    return replace(study, suggested=study.suggested.but(**classes), chosen=chosen, pins=())
