"""Which choices a table can meet. One that it cannot is set aside alone, and counts again once it can."""

from collections.abc import Callable

from core import InputError, Settings, Table
from core.prepare.features import POOLED
from core.tables.columns.column import Column
from core.tables.values.yes_no import spelled_as
from core.words import quoted

from .work import with_features


def usable(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    """The settings less those choices, and the reason for each."""
    columns = {column.name: column for column in table.columns}
    categorical = [name for name in settings.categorical if name in columns]
    faults = {name: _fault(name, columns.get(name), name in categorical) for name in settings.features or ()}
    features = [name for name, fault in faults.items() if not fault]
    reasons, references = list(filter(None, faults.values())), {}
    for name, level in settings.references:
        if name in features and (name in categorical or not columns[name].is_quantity):
            levels = (*columns[name].labels.names, POOLED)
            if spelled_as(level, levels) in levels:
                references[name] = level
            else:
                reasons.append(f"{quoted(name)} has no level {quoted(level)} to be its reference.")
    sides = with_present_classes(settings, table)
    gone = {*settings.positive, *settings.negative} - {*sides.positive, *sides.negative}
    reasons += [f"The target has no class {quoted(label)}." for label in sorted(gone)]
    return with_features(sides.but(categorical=categorical, references=references), features), reasons


def with_present_classes(settings: Settings, table: Table) -> Settings:
    """A side that would be left with no label stays as it is, so that the fault is reported."""
    column = table.find(settings.target or "")
    if column is None or max(len(settings.positive), len(settings.negative)) < 2:
        return settings

    def present(labels: tuple[str, ...]) -> tuple[str, ...]:
        return (
            tuple(label for label in labels if spelled_as(label, column.labels.names) in column.labels.names) or labels
        )

    return settings.but(positive=present(settings.positive), negative=present(settings.negative))


def _fault(name: str, column: Column | None, categorical: bool) -> str:
    if column is None:
        return f"There is no column {quoted(name)}."
    if column.kind != "text" and column.missing_count == len(column.cells):
        return f"{quoted(name)} has no values, so it cannot be a feature."
    return "" if categorical else column.doubt


def most_of(wanted: Settings, base: Settings, check: Callable[[Settings], object]) -> tuple[Settings, dict[str, str]]:
    """`base` with as many of the wanted settings as pass the check, and the fault of each one that does not."""

    def fault(settings: Settings) -> str:
        try:
            check(settings)
        except InputError as error:
            return error.for_the_page
        return ""

    if not fault(wanted):
        return wanted, {}
    faults = {}
    for name, value in wanted.differences(base).items():
        if found := fault(base.but(**{name: value})):
            faults[name] = found
        else:
            base = base.but(**{name: value})
    return base, faults
