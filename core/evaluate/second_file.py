"""Judging a model on another file, whose rows have their real class too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError, Question
from ..models.fitted import Fitted
from ..models.model import Model
from ..models.scoring import Scored
from ..notes import Note, around, harmless
from ..prepare.cases import Cases, cases_for
from ..prepare.conditions import LABEL_TESTS, Condition, have_values, in_words, meeting
from ..prepare.counting import counting_of
from ..prepare.outcome import Counting
from ..settings import DEFAULTS
from ..tables.table import Table
from ..tables.values.yes_no import spelled_as
from ..types import Floats, Ints, Mask, Progress, part, silent
from ..words import count, listing, names, quoted
from .held_out import FLATTER, Evaluation
from .metrics import Judged
from .repeats import rows_seen_before

FLATTERING_SHARE = 0.02  # of the judged rows. Fewer that the model has seen are only mentioned.


@dataclass(frozen=True, eq=False)
class Second:
    table: Table
    title: str = "the second file"  # as it stands in a sentence


def on_second_file(
    model: Model, second: Second, training: tuple[Cases, Ints] | None = None, progress: Progress = silent
) -> Evaluation:
    """`training` is the model's own cases and the rows of them that it learned from. A saved model has none."""
    table, _ = _with_filter(second.table, training[0] if training else None)
    scored = model.predict(table, progress=part(progress, 0, 0.7))
    return on_scored_file(scored, second.title, training, part(progress, 0.7, 1))


def on_scored_file(
    scored: Scored, title: str, training: tuple[Cases, Ints] | None, progress: Progress = silent
) -> Evaluation:
    """This is where a file's rows are ruled to be held out, or not."""
    table, keep = _with_filter(scored.table, training[0] if training else None)
    cases, z = with_classes(replace(scored, table=table))
    usable, notes = _usable(cases, z, keep, training[0].telling if training else ())
    if not usable.any():
        raise InputError(f"No {cases.unit} is left to judge by. {' '.join(notes)}".strip())

    rows = cases.written_out(usable)
    noted = np.repeat(np.asarray(scored.notes.is_valid()), cases.rows_each)
    if guessed := cases.among(usable & noted):
        said = f"{count(guessed, cases.unit)} with a missing, unseen or far-off value stayed in"
        notes.append(harmless(f"{said}.", "On Predict, each has a note."))
    judged, these = Judged(cases.y[rows], z[rows]), f"{count(len(rows), cases.unit)} of {title}"
    if training is None:
        held_out = not any(_made(scored.model, judged.y[some], judged.z[some]) for some in (slice(None), ~noted[rows]))
        unknown = "They judge the saved model fairly if it did not learn from them"
        source = f"{these}. {unknown}" if held_out else f"{these}, which is the model's training file again. {FLATTER}"
    else:
        seen = rows_seen_before(cases, rows, *training, progress)
        held_out = seen < FLATTERING_SHARE * len(rows)
        share = "all" if seen == len(rows) else f"{seen:,}"
        repeats = f"{these}, and {share} of them {'repeats' if seen == 1 else 'repeat'} what the model learned from"
        source = repeats + f". {FLATTER}" * (not held_out) if seen else f"{these}, which the model never saw"
    return Evaluation(judged, cases, rows, held_out, source, (*notes, *scored.rescalings))


def known_rows(scored: Scored, training: Cases | None = None) -> Judged | None:
    """The scored cases whose real class is in the file, and which pass the filter of the model's own cases."""
    table, keep = _with_filter(scored.table, training)
    try:
        cases, z = with_classes(replace(scored, table=table))
    except InputError:  # it has no such columns, or they hold something else
        return None
    rows = cases.written_out(_usable(cases, z, keep)[0])
    return Judged(cases.y[rows], z[rows]) if rows.size else None


def filter_notes(table: Table, training: Cases | None) -> list[str]:
    """Which of the filter's conditions `known_rows` applies to this table, and which it cannot."""
    table, keep = _with_filter(table, training)
    unit, applied = training.unit if training else "row", [c for c in keep if table.find(c[0])]
    notes = [f"As in training, only {unit}s where {in_words(applied)} are counted."] if applied else []
    return notes + _unchecked(keep, applied, unit)


def _with_filter(table: Table, training: Cases | None) -> tuple[Table, Sequence[Condition]]:
    """The user may have renamed a condition's column in the training table alone."""
    if training is None:
        return table, ()
    former = {name: training.source[name].former_name for name, _, _ in training.keep}
    return table.answering_to({name: own for name, own in former.items() if own}), training.keep


def _unchecked(
    keep: Sequence[Condition], applied: Sequence[Condition], unit: str, telling: Sequence[Condition] = ()
) -> list[str]:
    others = [condition for condition in keep if condition not in applied]
    if not others:
        return []
    absent = names(dict.fromkeys(name for name, _, _ in others))
    words = Note(in_words(others), in_words(others, telling))
    lack = f"this file has no {absent} to check"
    return [around(words, lambda where: f"The model is for {unit}s where {where}, but {lack}.")]


def with_classes(scored: Scored) -> tuple[Cases, Floats]:
    """The file's cases, and the log-odds of each row of their table."""
    table, outcome = scored.table, scored.model.outcome
    if table.find(outcome.column) is None:
        raise InputError(
            f"The file to judge by has no column {quoted(outcome.column)}, so the real classes are unknown. "
            "Its rows can still be scored."
        )
    try:
        cases = cases_for(table, replace(outcome, counting=_counting_in(scored)))
    except Question as question:
        if all(answer.column for answer in question.answers):
            raise
        raise InputError(question.for_the_page) from None  # how cases are counted is the model's to say
    return cases, np.repeat(scored.z, cases.rows_each)


def _counting_in(scored: Scored) -> Counting:
    """Under a name that the model does not know, the counts are recognised as in training."""
    table, model, own = scored.table, scored.model, scored.model.outcome.counting
    if not own.column or table.find(own.column):
        return own
    settings = DEFAULTS.but(target=model.outcome.column, features=[f.name for f in model.recipe.features])
    try:
        found = counting_of(table, settings)
    except Question as question:  # the model was trained on such a table, which answers it if it has one answer
        alike = [answer for answer in question.answers if answer.value and getattr(own, answer.option)]
        if len(alike) > 1:
            raise
        found = Counting(**{alike[0].option: alike[0].value}) if alike else own
    return found if found.counts_events == own.counts_events else own


def _usable(
    cases: Cases, z: Floats, keep: Sequence[Condition] = (), telling: Sequence[Condition] = ()
) -> tuple[Mask, list[str]]:
    """The rows that can judge, and a sentence for each reason why others cannot."""
    table, outcome, usable = cases.table, cases.outcome, ~np.isnan(cases.y)
    notes: list[str] = []
    if classless := _classless(cases):
        wanted = f"neither {listing(map(quoted, outcome.labels[::-1]), last='nor')}"
        lack = "no count" if outcome.counting.counts_events else wanted
        said = f"Left out {count(classless, 'row')} with no class: {quoted(outcome.column)} has {lack} there."
        notes.append(harmless(said))
    if applied := [condition for condition in keep if table.find(condition[0])]:
        known, usable = cases.among(usable), usable & _meeting(table, applied)
        kept = f"As in training, kept {cases.among(usable):,} of {count(known, cases.unit)}"
        notes.append(Note(f"{kept}: {in_words(applied)}.", f"{kept}: {in_words(applied, telling)}."))
    notes += _unchecked(keep, applied, cases.unit, telling)
    if unscored := cases.among(usable & ~np.isfinite(z)):
        notes.append(harmless(f"Left out {count(unscored, cases.unit)} with a value that the model cannot take."))
    return usable & np.isfinite(z), notes


def _classless(cases: Cases) -> int:
    """Rows of the file. One that counts no case, or only adds up others, is not among them."""
    source, outcome = cases.source, cases.outcome
    if outcome.counting.counts_events:
        unknown = source[outcome.column].missing | source[outcome.counting.column].missing
    else:
        unknown = np.isnan(outcome.read(source[outcome.column]) if outcome.counting.counts else cases.y)
    return int(np.delete(unknown, list(cases.totals)).sum())


def _meeting(table: Table, conditions: Sequence[Condition]) -> Mask:
    """Unlike the training table, this one need not have the level that a condition names."""

    def is_absent(name: str, test: str, value: str) -> bool:
        if table[name].is_quantity or test not in LABEL_TESTS:
            return False
        return spelled_as(value, table[name].labels.names) not in table[name].labels.names

    def must_equal(some: Sequence[Condition]) -> set[str]:
        return {name for name, test, _ in some if test == "="}

    present = [condition for condition in conditions if not is_absent(*condition)]
    return meeting(table, present) & have_values(table, conditions) & (must_equal(present) == must_equal(conditions))


def _made(model: Fitted, y: Floats, z: Floats) -> bool:
    """A saved model holds no rows, but only its own give its deviance to nine digits."""
    if len(y) != model.row_count:
        return False
    return bool(np.isclose(2 * len(y) * Judged(y, z).log_loss.value, model.deviance, rtol=1e-9, atol=0))
