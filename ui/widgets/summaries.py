"""The data before any model: each column by class, and the features that move together."""

from core.explore.associations import associations
from core.explore.by_class import Summary, can_be_summarised, summaries
from core.figures.summaries import association_panel, summary_panels
from core.tables.columns.column import Column
from core.types import Progress
from core.words import count

from ..session.cache import Job
from ..session.visitor import Visitor
from ..stage import component as stage
from . import text
from .bound import fold, page_of
from .shapes import feature_called
from .text import bullets, say

PAGE = 8
IN_WORDS, IN_THE_TABLE = 5, 200
MEASURES = (
    "Two numbers are measured by Pearson's r, which sees only straight-line relations; a number and a category by the "
    "correlation ratio η; and two categories by Cramér's V. Each runs from 0, for no relation, to 1, and r has a sign. "
    "η and V come out high by chance when levels have few rows."
)


def cases_job(me: Visitor, kind: str) -> Job:
    """A result made from the rows and their classes alone, so that ticking a feature leaves it as it is."""
    cases = me.setup.problem.cases
    return me.job(kind, me.settings).then(kind, cases.outcome, cases.keep, me.settings.categorical)


def has_summary(me: Visitor, column: Column) -> bool:
    problem = me.setup.problem
    in_use, categorical = column.name in (me.settings.features or ()), column.name in problem.categorical
    is_spent = column.name in (problem.outcome.column, problem.outcome.counting.column)
    return not is_spent and can_be_summarised(column, in_use, categorical)


def summaries_of(me: Visitor, kind: str, names: list[str]) -> list[Summary]:
    problem, features = me.setup.problem, {name: feature_called(me, name) for name in names}

    def make(progress: Progress) -> list[Summary]:
        found = []
        for place, (name, feature) in enumerate(features.items()):
            progress(place / len(names))
            found += summaries(problem.cases, name, name in problem.categorical, feature)
        return found

    return me.compute(cases_job(me, kind).then(kind, *features.items()), "Summarising", make)


def by_class_tab(me: Visitor) -> None:
    cases, chosen = me.setup.problem.cases, set(me.settings.features or ())
    columns = [column for column in me.table.columns if has_summary(me, column)]
    names = [column.name for column in sorted(columns, key=lambda column: column.name not in chosen)]
    if not names:
        say("There is no column of numbers, dates or categories to compare the classes by.", "info")
        return
    say(
        f"How does each column differ between the classes? These figures cover every kept {cases.unit} that has a "
        "class. The features come first. SD is the standard deviation.",
        "small",
    )
    found = summaries_of(me, "by class", names[page_of(me, "summaries", len(names), PAGE, linked=False)])
    stage.charts(me, "by class", *summary_panels(found), grid="summaries")


def related_tab(me: Visitor) -> None:
    problem = me.setup.problem
    if len(problem.columns) < 2:
        say("Tick two or more features under Columns, to see which of them move together.", "info")
        return
    job = cases_job(me, "related").then("related", me.settings.features)
    found = me.compute(job, "Comparing the features", lambda progress: associations(problem, progress))
    pairs = found.strongest(IN_WORDS)
    if not pairs:
        say(f"No two features both vary in enough {found.unit}s to be compared.", "info")
        return
    say("Which features move together? A model cannot easily tell the effects of two such features apart.", "small")
    stage.charts(me, "related", association_panel(found))
    bullets(map(found.sentence, pairs))
    sample = (
        f" They were measured on {found.measured:,} of the {count(found.total, found.unit)}, drawn from all through."
    )
    say(MEASURES + sample * (found.measured < found.total), "small")
    if fold(me, "The pairs as a table"):
        header, *lines = found.table(IN_THE_TABLE)
        text.table(header, lines, f"The strongest {count(len(lines), 'pair')}")
