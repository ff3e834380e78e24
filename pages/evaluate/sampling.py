"""Classing by the threshold beside classing by a weighted coin."""

from core import Model
from core.evaluate.held_out import Evaluation
from core.evaluate.sampling import affordable_draws, contrast
from core.evaluate.wording import sampling_sentences
from core.figures import evaluation as figures
from core.stage.spec import Panel
from core.words import chance, percent
from ui.session.judging import evaluation_job
from ui.session.visitor import Visitor
from ui.stage import component as stage
from ui.widgets.text import say


def show(me: Visitor, found: Evaluation, model: Model) -> None:
    judged, threshold, unit, names = found.judged, model.threshold, found.unit, model.outcome.names
    how_many = affordable_draws(len(judged))
    draws = me.cache.remember(evaluation_job(me).then("draws"), lambda: judged.draws(how_many, model.seed))
    both = contrast(judged, threshold)
    at, called = both.by_threshold, both.called_by_threshold

    def matrix(name: str, title: str, counts: dict[str, float]) -> Panel:
        cells = {cell: [f"{counts[cell]:,.0f}"] for cell in ("tp", "fn", "fp", "tn")}
        return Panel(name, f"{title}: {percent(counts['accuracy'])} right", table=figures.confusion(names, dict(cells)))

    stage.charts(
        me,
        "sampling",
        matrix("by-threshold", f"By threshold {chance(threshold)}", at),
        matrix("by-sampling", "One sampled draw", {name: values[0] for name, values in draws.items()}),
        figures.draws_panel(judged, draws["accuracy"], at["accuracy"]),
        figures.shares_panel(names, judged.share, called, both.called_by_sampling, unit),
        grid="pairs",
    )
    for sentence in sampling_sentences(found, both, names[1], how_many):
        say(sentence)
