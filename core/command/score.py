"""`logitlab score`: a saved model and a file in, a file of predictions out."""

import argparse
import sys

from ..errors import InputError, Question
from ..models.model import load_model
from ..models.reasons import REASONS
from ..models.scoring import Scored
from ..models.selection import TOP, place_of, taken_names_note, tie_at_the_cut
from ..settings import RULES
from ..tables.read import read_table
from ..tables.values.spelling import name_key
from ..tables.writing.sheet import Sheet
from ..types import part
from ..words import count
from .destination import check_output, content_for, write_whole
from .options import arguments_of_score, as_options, listed_columns, reading_overrides
from .terminal import printable, report, unwinding_on_signals, watching


def score(words: list[str]) -> None:
    arguments = arguments_of_score(words)
    try:
        with unwinding_on_signals():
            _run(arguments)
    except (InputError, OSError, MemoryError) as error:
        sys.exit(f"logitlab score: {printable(_explained(error))}")


def _run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    model = load_model(arguments.model)
    with watching("Reading") as progress:
        table = read_table(arguments.files, progress=progress, **reading_overrides(arguments))
    with watching("Scoring") as progress:
        scored = model.predict(table, arguments.threshold, arguments.seed, part(progress, 0, 0.5))
        scored = scored.with_reasons(_reasons_wanted(scored, arguments), part(progress, 0.5, 1))
        remarks = _remarks(scored, arguments)
    with watching("Writing") as progress:
        sheet = scored.select(
            arguments.top, arguments.by_probability, _columns(scored, arguments), dict(arguments.rename)
        )
        write_whole(arguments.output, content_for(arguments.output, sheet, part(progress, 0, 0.95)))
    report([*remarks, _summary(scored, sheet, arguments)])


def _check(arguments: argparse.Namespace) -> None:
    """All that can be refused before a big file is read."""
    check_output(arguments.output, [arguments.model, *arguments.files])
    for name, rule in (("threshold", RULES["threshold"]), ("seed", RULES["seed"]), ("top", TOP)):
        if getattr(arguments, name) is not None:
            rule.checked(getattr(arguments, name))


def _reasons_wanted(scored: Scored, arguments: argparse.Namespace) -> int:
    """To name a reason's column is to ask for it."""
    named = [*listed_columns(arguments.columns or [], scored.table.names), *dict(arguments.rename)]
    keys = set(map(name_key, named))
    ranks = [rank for rank, reason in enumerate(REASONS, start=1) if name_key(scored.added[reason]) in keys]
    return max([int(arguments.reasons), *ranks])


def _columns(scored: Scored, arguments: argparse.Namespace) -> list[str]:
    available = scored.sheet.names
    dropped = {place_of(name, available) for name in listed_columns(arguments.drop, available)}
    wanted = listed_columns(arguments.columns, available) if arguments.columns else available
    return [name for name in wanted if place_of(name, available) not in dropped]


def _remarks(scored: Scored, arguments: argparse.Namespace) -> list[str]:
    drift = scored.drift
    return [
        *scored.table.notes,
        *scored.rescalings,
        *([drift.headline, *drift.sentences, drift.basis] if drift else []),
        scored.reason_warning if scored.reasons else "",
        taken_names_note(scored.added),
        tie_at_the_cut(scored.z, arguments.top) if arguments.top else "",
    ]


def _explained(error: Exception) -> str:
    if isinstance(error, Question):
        ways = ", or ".join(f"{as_options(answer)} ({answer.label})" for answer in error.answers)
        return f"{error.question} Run the command again with {ways}."
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'} cannot be read: {error.strerror or error}."
    if isinstance(error, MemoryError):
        return "This computer ran out of memory. Score the file in parts."
    return str(error)


def _summary(scored: Scored, sheet: Sheet, arguments: argparse.Namespace) -> str:
    wrote, usable = f"Wrote {count(len(sheet), 'row')} to {arguments.output}", scored.scored_count
    if arguments.top:
        return f"{wrote}: the likeliest of {usable:,} scored."
    notes = scored.sheet.cells[scored.sheet.names.index(scored.added["note"])]
    return f"{wrote}: {usable:,} scored, {len(notes) - notes.null_count:,} with a note."
