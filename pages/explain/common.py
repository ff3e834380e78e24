"""What several of the tabs do alike."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from core import InputError, Model
from core.tables.writing.sheet import Sheet, csv_separator
from ui.session.explaining import INTERVALS, MORE_DIGITS, with_intervals
from ui.session.results import scored_table, uses_saved
from ui.session.visitor import Visitor
from ui.widgets.bound import knob
from ui.widgets.notices import or_the_reason

NO_FEATURES = "With no features, the model gives every row the same probability. Choose a feature in the sidebar."
FOR_FIRTH = {"wald": "Profile where needed", "profile": "Profile for all"}


def table_controls(me: Visitor, model: Model) -> None:
    if not model.why_no_refits:
        choices = FOR_FIRTH if model.method == "Firth" else INTERVALS.rule.choices
        knob(me, replace(INTERVALS, rule=replace(INTERVALS.rule, choices=choices)))
    knob(me, MORE_DIGITS, help="Seven significant digits, to compare with another program.")


def with_any_intervals(me: Visitor, model: Model) -> Model:
    """While a profile is stopped or waits for the user's word, Wald's intervals stand in, under their own name."""
    with or_the_reason():
        return with_intervals(me, model)
    return model.unrefined()


def as_csv(me: Visitor, frame: pd.DataFrame) -> bytes:
    """With the decimal mark of the table on screen, if there is one."""
    decimal = "."
    with suppress(InputError):
        decimal = (scored_table(me) if uses_saved(me) else me.table).decimal
    return Sheet.of(frame, csv_separator("", decimal), decimal).to_csv()
