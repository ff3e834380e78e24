"""Which choices a table can meet. One that it cannot is set aside alone, and counts again once it can."""

from collections.abc import Callable

from core import InputError, Settings, Table
from core.prepare.features import POOLED
from core.tables.column import Column
from core.tables.spelling import label_key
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
            if label_key(level) in map(label_key, (*columns[name].labels.names, POOLED)):
                references[name] = level
            else:
                reasons.append(f"{quoted(name)} has no level {quoted(level)} to be its reference.")
    positive = present_labels(settings.positive, columns.get(settings.target or ""))
    reasons += [f"The target has no class {quoted(label)}." for label in settings.positive if label not in positive]
    settings = settings.but(categorical=categorical, references=references, positive=positive)
    return with_features(settings, features), reasons


def present_labels(labels: tuple[str, ...], column: Column | None) -> tuple[str, ...]:
    """Those that the column has; all of them if it has none, so that the fault is reported."""
    if column is None or len(labels) < 2:
        return labels
    keys = set(map(label_key, column.labels.names))
    return tuple(label for label in labels if label_key(label) in keys) or labels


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
            return str(error)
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
