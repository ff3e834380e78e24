"""Which rows and columns of the predictions to take away. Python, the page and the command all choose here."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from ..errors import InputError
from ..rules import Rule
from ..tables.shape.grid import LeftOut
from ..tables.values.spelling import name_key, tidy
from ..tables.writing.sheet import Sheet
from ..types import Floats, Ints, Progress
from ..words import count, names, quoted

LONGEST_NAME = 255  # as in Excel's tables
TOP = Rule("view", "The number of top rows", "whole", 1, 1e9)
ORDER = Rule("view", "by_probability", "switch")


def selected(
    sheet: Sheet,
    z: Floats,
    left_out: LeftOut,
    top: int | None,
    by_probability: bool,
    columns: Sequence[str] | None,
    new_names: Mapping[str, str] | None,
    progress: Progress,
) -> Sheet:
    """`z` has an entry for each case, and the sheet also has the rows that were `left_out`."""
    top, by_probability = None if top is None else TOP.checked(top), ORDER.checked(by_probability)
    sheet = sheet.with_columns(chosen_columns(sheet.names, columns, new_names))
    if top is None and not by_probability:
        return sheet
    return sheet.with_rows(_rows(z, left_out, top, by_probability), progress)


def _rows(z: Floats, left_out: LeftOut, top: int | None, by_probability: bool) -> Ints:
    """Ties stay in file order. The log-odds rank the rows, since they still differ where p rounds to 1."""
    scored = np.flatnonzero(~np.isnan(z))
    if top is not None and top < len(scored):  # the others need no sorting
        scored = np.flatnonzero(z >= np.partition(z[scored], -top)[-top])
    ranked = scored[np.argsort(-z[scored], kind="stable")]
    rows = left_out.case_places(len(z))[ranked[:top]]
    if top is None:  # the rows with no probability come last
        return np.concatenate([rows, np.delete(np.arange(len(z) + len(left_out.places)), rows)])
    return rows if by_probability else np.sort(rows)


def tie_at_the_cut(z: Floats, top: int) -> str:
    """A sentence, if the top rows end among rows that are equally likely."""
    z = z[~np.isnan(z)]
    if top >= len(z):
        return ""
    last = np.partition(z, -top)[-top]
    passed_over = int(np.count_nonzero(z >= last)) - top
    if not passed_over:
        return ""
    return (
        f"{count(passed_over, 'row')} left out {'is' if passed_over == 1 else 'are'} exactly as likely as the last of "
        f"the top {top:,}. Of equal rows, the earlier in the file are taken."
    )


def chosen_columns(
    available: Sequence[str], columns: Sequence[str] | None, new_names: Mapping[str, str] | None
) -> dict[int, str]:
    """The place of each chosen column, and what it will be called."""
    if new_names is not None and not isinstance(new_names, Mapping):
        raise InputError('Give the new names as a dict, such as {"predicted": "Survived"}.')
    wanted = available if columns is None else [columns] if isinstance(columns, str) else list(columns)
    places = [place_of(name, available) for name in wanted]
    if not places:
        raise InputError("No column is chosen. Choose at least one.")
    if twice := [available[place] for place, times in Counter(places).items() if times > 1]:
        raise InputError(f"{names(twice)} can be chosen only once.")
    renamed = {place_of(old, available): checked_name(new, old) for old, new in (new_names or {}).items()}
    chosen = {place: renamed.get(place, available[place]) for place in places}
    uses = Counter(name.casefold() for name in chosen.values())  # databases and spreadsheets ignore case
    for place, name in renamed.items():
        if place not in chosen:
            raise InputError(f"{quoted(available[place])} has a new name, but is not among the chosen columns.")
        if uses[name.casefold()] > 1:
            raise InputError(f"Two columns would be called {quoted(name)}. Rename one of them, or leave it out.")
    return chosen


def place_of(name: str, available: Sequence[str]) -> int:
    """Case and spacing do not matter, where only one column could be meant."""
    if name in available:
        return available.index(name)
    matches = [place for place, other in enumerate(available) if name_key(other) == name_key(str(name))]
    if len(matches) != 1:
        raise InputError(f"There is no column {quoted(str(name))}. The predictions have {names(available, 40)}.")
    return matches[0]


def checked_name(new: str, old: str) -> str:
    if not isinstance(new, str) or not 0 < len(tidy(new)) <= LONGEST_NAME:
        raise InputError(f"The new name for {quoted(str(old))} must be text of 1 to {LONGEST_NAME} characters.")
    return tidy(new)


def taken_names_note(added: Mapping[str, str]) -> str:
    """For a file that was scored before, whose old results could be taken for the new."""
    if added["predicted"] == "predicted":
        return ""
    new = names(added[name] for name in ("probability", "predicted"))
    return f"The file already has a column named like a result. The new results are in {new}."
