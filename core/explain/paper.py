"""The table of odds ratios that a paper prints: counts, crude beside adjusted, and one test for each feature."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..models.model import Model
from ..notes import SMALLEST_GROUP
from ..prepare.features import Feature, Quantity
from ..prepare.recipe import Factor
from ..text_table import TextTable
from ..words import listing, p_text, padded, percent, ratio_decimals
from .crude import Crude
from .odds_ratios import LogRatio, Step, Steps, adjusted_ratios, curved, partners
from .overlap import Overlap

ROUGH = "Too few rows bear on this for Wald's interval, so that is only rough."
NO_TEST = "The other features can replace this one exactly, so it has 0 df and no test."
PROFILED, CRUDE_FIRTH = "†", "‡"
MISSING = "(missing)"


@dataclass(frozen=True)
class Line:
    """A number has one. A feature with groups has a heading, and then one for each group. Missing values follow."""

    feature: str
    level: str = ""  # a group, or a number's step
    is_group: bool = False
    cases: int | None = None
    events: int | None = None
    crude: LogRatio | str = ""  # or the words that stand in its place
    adjusted: LogRatio | str = ""
    test: tuple[int, float, float] | None = None  # df, χ² and p
    warning: str = ""
    is_withheld: bool = False  # its counts are, in a report without rows

    @property
    def has_no_df(self) -> bool:
        return self.test is not None and not self.test[0]

    @property
    def label(self) -> str:
        return self.level if self.is_group else f"{self.feature}, {self.level}" if self.level else self.feature


@dataclass(frozen=True, eq=False)
class PaperTable:
    model: Model
    lines: list[Line]
    filled: Sequence[str] = ()  # the features that have missing values

    @property
    def title(self) -> str:
        return f"Odds of {self.model.outcome.names[1]}, from {self.model.row_count:,} {self.model.unit}s"

    @property
    def has_tests(self) -> bool:
        return any(line.test for line in self.lines)

    @property
    def header(self) -> list[str]:
        adjusted = "Adjusted OR" + " (95% CI)" * (not self.model.why_no_tests)
        counts = [f"{self.model.unit.title()}s", "Events"]
        return ["Feature", *counts, "Crude OR (95% CI)", adjusted, *["χ²", "df", "p"] * self.has_tests]

    def cells(self, digits: int = 0) -> list[list[str]]:
        """Rounded as papers do, or to this many significant digits."""
        width = len(self.header)
        return [self._cells(line, digits)[:width] for line in self.lines]

    def _cells(self, line: Line, digits: int) -> list[str]:
        counts, test = ["withheld" * line.is_withheld] * 2, ["", "", ""]
        if line.cases and line.events is not None:
            counts = [f"{line.cases:,}", f"{line.events:,} ({percent(line.events / line.cases)})"]
        if line.test:
            df, chi2, p_value = line.test
            size = padded(chi2, digits) if digits or math.isnan(chi2) else f"{chi2:,.2f}"
            test = [size if df else "–", str(df), p_text(p_value, digits)]
        both = (line.crude, line.adjusted)
        decimals = max((ratio_decimals(*one.odds) for one in both if isinstance(one, LogRatio)), default=0)
        return [line.label, *counts, *(self._ratio(one, digits, decimals) for one in both), *test]

    def _ratio(self, ratio: LogRatio | str, digits: int, decimals: int) -> str:
        if isinstance(ratio, str):
            return ratio
        marks = {"Firth": f" {CRUDE_FIRTH}", "profile": f" {PROFILED}" * ("Wald" in self._methods)}
        return ratio.text(digits, decimals) + marks.get(ratio.method, "")

    @cached_property
    def _methods(self) -> set[str]:
        return {one.method for line in self.lines for one in (line.crude, line.adjusted) if isinstance(one, LogRatio)}

    @property
    def notes(self) -> list[str]:
        model, firth = self.model, self.model.method == "Firth"
        likelihood = "Firth's penalised likelihood" if firth else "the likelihood"
        by_firth, penalised = (", by Firth's fit", ", penalised in Firth's fit") if firth else ("", "")
        crude = "crude " * bool(model.why_no_tests)
        notes = [
            f"An event is {model.outcome.names[1]}. OR is the odds ratio: crude for the feature alone, and adjusted "
            f"among {model.unit}s that are alike in the other features{by_firth}."
        ]
        if {"Wald", "profile"} <= self._methods:
            notes.append(f"The intervals (CI) are Wald's, but those marked {PROFILED} are profiles of {likelihood}.")
        elif "Wald" in self._methods:
            notes.append(f"The {crude}intervals (CI) are Wald's: ± 1.96 standard errors, on the scale of log-odds.")
        elif "profile" in self._methods:
            notes.append(f"The intervals (CI) are from the profile likelihood{penalised}.")
        if "Firth" in self._methods:
            notes.append(
                f"{CRUDE_FIRTH} The plain ratio would be 0 or infinite, so this is Firth's, with its profile interval."
            )
        if self.filled:
            notes.append(
                f"Missing values of {listing(self.filled)} are counted apart and left out of the crude ratios. For the "
                "adjusted ones they are filled: a number with its median, and a category with its average effect."
            )
        if any(line.is_withheld for line in self.lines):
            notes.append(
                f"Counts and crude ratios are withheld for groups of under {SMALLEST_GROUP}, and where they would "
                "give such a group away."
            )
        if self.has_tests:
            notes.append(f"χ², df and p are the {name_of_test(model).lower()} for dropping the whole feature.")
        return notes + [model.why_no_tests] * bool(model.why_no_tests)

    def shown(self, digits: int = 0) -> TextTable:
        warnings = {at: line.warning for at, line in enumerate(self.lines)}
        groups = {at for at, line in enumerate(self.lines) if line.is_group}
        return TextTable(self.header, self.cells(digits), self.title, warnings, groups, " ".join(self.notes))

    def printed(self, digits: int = 0) -> pd.DataFrame:
        """The cells as text, with the warnings beside them and the title and notes beneath."""
        rows = [
            ["    " * line.is_group + label, *cells, line.warning]
            for line, (label, *cells) in zip(self.lines, self.cells(digits), strict=True)
        ]
        below = [[note, *[""] * len(self.header)] for note in ("", f"{self.title}.", *self.notes)]
        return pd.DataFrame(rows + below, columns=[*self.header, "Warning"])

    @property
    def frame(self) -> pd.DataFrame:
        """The same figures, unrounded."""
        return pd.DataFrame(map(_record, self.lines))


def name_of_test(model: Model) -> str:
    return "Penalised likelihood-ratio test" if model.method == "Firth" else "Likelihood-ratio test"


def _record(line: Line) -> dict[str, Any]:
    record: dict[str, Any] = {"feature": line.feature, "level": line.level, "cases": line.cases, "events": line.events}
    for name, ratio in (("crude", line.crude), ("adjusted", line.adjusted)):
        odds, method = ([math.nan] * 3, ratio) if isinstance(ratio, str) else (ratio.odds, ratio.method)
        record |= dict(zip((f"{name}_odds_ratio", f"{name}_low", f"{name}_high"), odds, strict=True))
        record[f"{name}_method"] = method
    record["adjusted_p_value"] = math.nan if isinstance(line.adjusted, str) else line.adjusted.p_value
    record |= dict(zip(("feature_df", "feature_chi2", "feature_p_value"), line.test or [math.nan] * 3, strict=True))
    return record | {"warning": line.warning}


def paper_table(
    model: Model,
    crude: Sequence[Crude],
    tests: pd.DataFrame | None = None,
    overlaps: Mapping[Factor, Overlap] | None = None,
    steps: Steps | None = None,
) -> PaperTable:
    recipe, adjusted, lines = model.recipe, adjusted_ratios(model), []
    instead = dict.fromkeys(curved(recipe), "a curve")
    for place, others in partners(recipe).items():
        instead[place] = f"depends on {listing((recipe.features[other].name for other in others), 2)}"
    tested = {} if tests is None else {name: (df, chi2, p) for name, df, chi2, p in tests.itertuples()}
    for place, (feature, alone) in enumerate(zip(recipe.features, crude, strict=True)):
        factors = range(1, max(len(feature.groups), 2))
        ratios = {k: adjusted.get((place, k), "" if place in instead else "redundant") for k in factors}
        rough = {k for k, ratio in ratios.items() if isinstance(ratio, LogRatio) and ratio.is_rough}
        warnings = {k: warning((overlaps or {}).get((place, k)), k in rough) for k in factors}
        first = Line(feature.name, adjusted=instead.get(place, ""), test=tested.pop(feature.name, None))
        if feature.groups:
            lines += [first, *_groups(feature, alone, ratios, warnings, has_ratios=place not in instead)]
        else:
            assert isinstance(feature, Quantity)
            lines.append(_number(replace(first, warning=warnings[1]), Step.of(feature, steps or {}), alone, ratios[1]))
        if alone.cases[-1]:
            lines.append(Line(feature.name, MISSING, True, int(alone.cases[-1]), int(alone.events[-1])))
    lines += [Line(str(name), adjusted="redundant", test=test) for name, test in tested.items()]
    lines = [replace(line, warning=f"{NO_TEST} {line.warning}".strip()) if line.has_no_df else line for line in lines]
    filled = [feature.name for feature, alone in zip(recipe.features, crude, strict=True) if alone.cases[-1]]
    return PaperTable(model, lines, filled)


def warning(overlap: Overlap | None, is_rough: bool) -> str:
    """To stand beside a coefficient."""
    return " ".join([*([overlap.warning] if overlap else []), *[ROUGH] * is_rough])


def _number(line: Line, step: Step, alone: Crude, adjusted: LogRatio | str) -> Line:
    crude = alone.ratios[1].times(step.units) if alone.ratios else ""
    adjusted = adjusted.times(step.units) if isinstance(adjusted, LogRatio) else line.adjusted
    level = step.label if crude or isinstance(adjusted, LogRatio) else ""
    cases, events = int(alone.cases[0]), int(alone.events[0])
    return replace(line, level=level, cases=cases, events=events, crude=crude, adjusted=adjusted)


def _groups(
    feature: Feature, alone: Crude, ratios: Mapping[int, LogRatio | str], warnings: Mapping[int, str], has_ratios: bool
) -> Iterator[Line]:
    """Bands stay in rising order, wherever their reference is."""
    cases, events = alone.cases.tolist(), alone.events.tolist()
    for k in sorted(range(len(feature.groups)), key=feature.in_group):
        line = Line(feature.name, feature.groups[k], True, cases[k], events[k])
        if k:
            yield replace(line, crude=alone.ratios.get(k, ""), adjusted=ratios[k], warning=warnings[k])
        else:
            yield replace(line, crude="1 (reference)", adjusted="1 (reference)" * has_ratios)
