"""Edits of the penalty."""

from core import InputError
from core.models.strength import SCALES, Scale, from_scale
from core.rules import Rule
from core.settings import AUTO, RULES
from core.words import count, figure

from .choices import change
from .edit import Edit
from .looking import Turn
from .typed import typed_number
from .undo import restudying
from .visitor import Visitor
from .work import Work

TAB = "penalty"  # of the Explain page
ENDLESS = ("∞", "inf", "infinity")  # a C that means no penalty


class SetEqual(Edit, frozen=True):
    """λ by one of its equals, for the rows that the model in use learns from."""

    scale: Scale
    value: str = ""

    def apply(self, me: Visitor) -> Work:
        word, rows = self.value.strip().lower(), me.setup.row_counts[me.settings.model]
        if word == AUTO:
            return change(me, strength=AUTO)
        if self.scale == "c" and word in ENDLESS:
            return change(me, strength=0)
        rule = Rule("view", SCALES[self.scale], "number", 0, exclusive=self.scale == "c")
        strength, most = from_scale(self.scale, typed_number(self.value, rule), rows), RULES["strength"].high
        if strength > most:
            learned_from = count(rows, me.setup.problem.cases.unit)
            raise InputError(f"For {learned_from} that is λ = {figure(strength)}, and λ can be at most {figure(most)}.")
        return change(me, strength=strength)


class ChooseStrength(Edit, frozen=True):
    """Leaves λ to cross-validation, with L2 unless there is a penalty already."""

    place: str = ""  # tells apart buttons that are on screen together
    standardise: bool = False
    show: bool = False  # open the tab that draws the choice

    def apply(self, me: Visitor) -> Work:
        changes: dict[str, object] = {"strength": AUTO}
        changes |= {"penalty": "l2"} if me.settings.penalty == "none" else {}
        changes |= {"standardise": True} if self.standardise else {}
        work = restudying(me.study, change(me, **changes), "the earlier penalty")
        if not self.show:
            return work
        return Turn("explain", "tab", TAB).apply(me.at(work)).showing(page="explain", dialog="")
