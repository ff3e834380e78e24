"""How good the model is, alone and beside others."""

from collections.abc import Iterator
from dataclasses import replace

from ....errors import InputError
from ....evaluate.gains import Gains
from ....evaluate.held_out import Evaluation
from ....evaluate.mistakes import MISTAKES, worst_mistakes
from ....evaluate.sampling import affordable_draws, contrast
from ....evaluate.tables import HOW_TO_READ, comparison_remarks, comparison_tables
from ....evaluate.wording import calibration_help, headlines, sampling_sentences, whose_figures
from ....figures import evaluation as figures
from ....figures.comparison import comparison_stage
from ....figures.gains import gains_stage
from ....notes import SMALLEST_GROUP, all_worded, worded
from ....stage.spec import Stage
from ....stage.still import first_frame, table_at
from ....text_table import TextTable
from ....words import chance
from ..document import Block, Bullets, Chart, Words
from ..findings import Findings

HEIGHT = 250


def evaluation(found: Findings) -> Iterator[Block]:
    judge, model = _judge(found), found.model
    yield _whose(found)
    yield Bullets(judge.notes)
    rows = [
        [one.name, one.value, one.interval or "–", one.baseline, one.meaning]
        for one in headlines(judge, model.threshold)
    ]
    header, caption = ["Figure", "Value", "95% interval", "Baseline", "Meaning"], "How good the model is"
    note = f"The threshold is {chance(model.threshold)}. The baseline is a model with no features."
    yield TextTable(header, rows, caption, note=note)

    stage = figures.threshold_stage(judge.judged, model.outcome.names, model.threshold, judge.unit)
    yield from (table_at(panel, first_frame(stage)) for panel in stage.panels if panel.table)
    panels = [panel for panel in stage.panels if not panel.table]
    fewest = 1 if found.in_full else SMALLEST_GROUP
    panels.append(figures.calibration_panel(judge.judged, model.outcome.names, judge.unit, fewest))
    yield Chart(_in_pairs(replace(stage, panels=panels)), f"Calibration. {calibration_help(judge.unit)}")
    if found.with_rows and (mistakes := worst_mistakes(judge, model))[1]:
        yield TextTable(*mistakes, MISTAKES)


def _judge(found: Findings) -> Evaluation:
    _check_size(found, len(found.evaluation.judged))
    return found.evaluation.for_a_report(found.in_full)


def _check_size(found: Findings, rows: int) -> None:
    if rows < SMALLEST_GROUP and not found.in_full:
        raise InputError("So few rows judge the model that its figures would show their outcomes.")


def _in_pairs(stage: Stage) -> Stage:
    return replace(stage, panels=[replace(panel, height=HEIGHT) for panel in stage.panels], grid="pairs")


def _whose(found: Findings) -> Words:
    return Words(whose_figures(_judge(found)), "plain" if found.evaluation.held_out else "warning")


def gains(found: Findings) -> Iterator[Block]:
    judge = _judge(found)
    gained = Gains(judge.judged, found.model.outcome.names[1], judge.unit)
    profit = gained.profit(*found.prices) if found.prices else None
    yield Words(gained.sentence)
    if profit:
        yield Words(f"A hit is worth {profit.value:,.12g}, and a try costs {profit.cost:,.12g}. {profit.sentence}")
    yield Chart(_in_pairs(gains_stage(gained, profit)))
    yield replace(_whose(found), tone="small") if judge.held_out else _whose(found)


def sampling(found: Findings) -> Iterator[Block]:
    judge, model = _judge(found), found.model
    judged, names, how_many = judge.judged, model.outcome.names, affordable_draws(len(judge.judged))
    both, draws = contrast(judged, model.threshold), judged.draws(how_many, model.seed)
    yield from map(Words, sampling_sentences(judge, both, names[1], how_many))
    panels = [
        figures.draws_panel(judged, draws["accuracy"], both.by_threshold["accuracy"]),
        figures.shares_panel(names, judged.share, both.called_by_threshold, both.called_by_sampling, judge.unit),
    ]
    yield Chart(_in_pairs(Stage("sampling", panels)))


def comparison(found: Findings) -> Iterator[Block]:
    compared = found.comparison
    _check_size(found, compared.row_count)
    models = [[name, worded(trial.what, found.in_full)] for name, trial in compared.trials.items()]
    yield TextTable(["Model", "Features, shapes and penalty"], models, "The models")
    yield Words(compared.verdict)
    notes = all_worded((*found.comparison_faults, *compared.notes), found.in_full)
    yield from (Words(note, "warning") for note in dict.fromkeys(notes))
    yield from comparison_tables(compared)
    trials = {n: replace(t, evaluation=t.evaluation.for_a_report(found.in_full)) for n, t in compared.trials.items()}
    remarks = comparison_remarks(replace(compared, trials=trials), beside_a_run=found.is_run)
    yield from (Words(remark, "small") for remark in remarks)
    yield Chart(_in_pairs(comparison_stage(compared, found.model_numbers)))
    yield Words(" ".join(HOW_TO_READ), "small")
