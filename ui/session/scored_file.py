"""Which table Predict is scoring, for the edits that point at its rows."""

from core import Table
from core.tables.values.cells import sample

from .cache import Job
from .results import scored_job
from .visitor import Visitor
from .work import Source

MOST_MARKED = 40  # columns


def own_file(me: Visitor) -> Source | None:
    """None for a dataset of the server's."""
    return me.work.second or me.source


def exact_mark(me: Visitor) -> str:
    """Changes with anything that could change a row, so that a click from an older page can be told."""
    return Job("", scored_job(me).table, (_generated_from(me),)).name


def lasting_mark(me: Visitor) -> str:
    """Outlasts a corrected column, and a project, which gives files new ids. That of a file must stay out of links."""
    source = own_file(me)
    if source is None:
        return exact_mark(me)
    return me.cache.remember(Job("mark", source.key), lambda: _mark_of(me.read(source)))


def _mark_of(table: Table) -> str:
    return Job("", "", (len(table), [sample(column.as_typed) for column in table.columns[:MOST_MARKED]])).name


def _generated_from(me: Visitor) -> object:
    return None if own_file(me) else me.study.settings.key("data")
