"""Which choices a table can meet. One that it cannot is set aside alone, and counts again once it can."""

from collections.abc import Callable, Iterable, Iterator

from core import InputError, Settings, Table
from core.prepare.conditions import check_condition
from core.prepare.features import POOLED
from core.prepare.shapes import SHAPES
from core.prepare.shaping import groups_in, shape_for
from core.settings import Triple
from core.tables.columns.column import Column
from core.tables.values.yes_no import spelled_as
from core.words import quoted

from .work import with_features

ONE_BY_ONE = ("shapes", "merges", "keep")  # an item of these that cannot be used does not take the others with it


def usable(settings: Settings, table: Table) -> tuple[Settings, list[str]]:
    """The settings less those choices, and the reason for each."""
    columns = {column.name: column for column in table.columns}
    categorical = [name for name in settings.categorical if name in columns]
    faults = {name: _fault(name, columns.get(name), name in categorical) for name in settings.features or ()}
    features = [name for name, fault in faults.items() if not fault]
    reasons = list(filter(None, faults.values()))
    numbers = {name for name in features if columns[name].is_quantity and name not in categorical}
    grouped = set(features) - numbers

    def met[Choice](choices: Iterable[Choice], check: Callable[[Choice], object]) -> list[Choice]:
        faults = {choice: _refusal(check, choice) for choice in choices}
        reasons.extend(dict.fromkeys(filter(None, faults.values())))
        return [choice for choice, fault in faults.items() if not fault]

    def check_reference(choice: tuple[str, str]) -> None:
        name, level = choice
        if name in numbers:
            shape_for(columns[name], dict(shapes)[name], level)
        elif level != POOLED and spelled_as(level, columns[name].labels.names) not in columns[name].labels.names:
            raise InputError(f"{quoted(name)} has no level {quoted(level)} to be its reference.")

    shapes = met((s for s in settings.shapes if s[0] in numbers), lambda s: shape_for(columns[s[0]], s[1]))
    banded = {name for name, text in shapes if text not in SHAPES}
    possible = {
        "categorical": categorical,
        "shapes": shapes,
        "references": met((r for r in settings.references if r[0] in grouped | banded), check_reference),
        "merges": met(_present_merges(settings.merges, table, grouped), lambda merge: groups_in(table, (merge,))),
        "keep": met(settings.keep, lambda condition: check_condition(table, condition)),
        "learn_from": met(settings.learn_from, lambda condition: check_condition(table, condition)),
    }
    sides = with_present_classes(settings, table)
    gone = {*settings.positive, *settings.negative} - {*sides.positive, *sides.negative}
    reasons += [f"The target has no class {quoted(label)}." for label in sorted(gone)]
    return with_features(sides.but(**possible), features), reasons


def _refusal[Choice](check: Callable[[Choice], object], choice: Choice) -> str:
    try:
        check(choice)
    except InputError as error:
        return error.for_the_page
    return ""


def _present_merges(merges: tuple[Triple, ...], table: Table, features: set[str]) -> Iterator[tuple[str, str, str]]:
    """A group whose first label is gone holds together by another."""
    firsts: dict[tuple[str, str], str] = {}
    for name, label, first in merges:
        if name in features:
            known = table[name].labels.names
            if spelled_as(first, known) not in known and spelled_as(label, known) in known:
                first = firsts.setdefault((name, first), label)
            yield name, label, first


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

    if not _refusal(check, wanted):
        return wanted, {}
    faults = {}
    # Shapes come last, since a filter may be what lets a column take one.
    for name, value in sorted(wanted.differences(base).items(), key=lambda change: change[0] == "shapes"):
        if not (found := _refusal(check, base.but(**{name: value}))):
            base = base.but(**{name: value})
            continue
        faults[name] = found
        for item in value if name in ONE_BY_ONE else ():
            more = base.but(**{name: [*getattr(base, name), item]})
            base = base if _refusal(check, more) else more
    return base, faults
