"""The methods paragraph: what was really done, as a paper would say it.

Where the model's notes or its evaluation already have a sentence, that sentence is used.
"""

import re
from collections.abc import Iterator

from ..datasets.generators import GENERATORS, drawn
from ..errors import InputError
from ..evaluate.comparison import Comparison
from ..evaluate.held_out import Evaluation
from ..explain.odds_ratios import LogRatio
from ..explain.paper import PaperTable, name_of_test
from ..fitting.optimisers import OPTIMISERS
from ..models.about import about
from ..models.model import Model
from ..models.run import Run
from ..models.strength import penalty_words
from ..notes import all_worded, of_kind, worded
from ..prepare.features import LABELS_IN_A_NAME, POOL_BELOW_ROWS, Category, Feature
from ..prepare.problem import Problem
from ..prepare.recipe import Recipe, has_powers
from ..prepare.shapes import STRAIGHT, Spline, Square
from ..settings import DEFAULTS, Settings
from ..tables.values.spelling import number_label
from ..words import chance, count, listing, names, percent, quoted

ALL = 10**6  # a paper cuts no list short
ESTIMATORS = {
    "maximum likelihood": "maximum likelihood",
    "Firth": "Firth's penalised likelihood",
    "penalised": "penalised maximum likelihood",
    "gradient descent": "iterative training",
}
WITHOUT_A_SUBJECT = re.compile(r"^(Left out|Kept|Filled)\b")


def methods(
    made: Model | Run,
    settings: Settings | None = None,
    *,
    evaluation: Evaluation | None = None,
    comparison: Comparison | None = None,
    paper: PaperTable | None = None,
    rows: bool = False,
) -> str:
    """`settings` stand in for those that a best fit holds. A run has its own, and a saved model's are unknown.

    Without `rows` it quotes no cell, extreme value or filter that could point at a person.
    """
    settings = settings or made.settings or DEFAULTS
    if isinstance(made, Run):
        model, problem, settings = made.model, made.setup.problem, made.settings
        said = [*_data(model, problem, settings, rows), *_training(made)]
        uses_chance = _run_uses_chance(made)
    elif made.problem is None:
        model, said, uses_chance = made, list(_saved(made, rows)), False
    elif made.method == "gradient descent":
        raise InputError("Pass the run itself, and not its model: only the run knows how it was trained.")
    else:
        model, problem = made, made.problem
        said = [*_data(model, problem, settings, rows), *_best_fit(model, settings, rows)]
        uses_chance = settings.is_tuned or bool(evaluation and _is_by_folds(evaluation, problem))
    said += _inference(model, paper)
    if evaluation:
        said += _judging(evaluation.for_a_report(rows), model)
    if comparison:
        comparison.check_is_about(model)
        said += _comparing(comparison, isinstance(made, Run), rows)
        judges = (trial.evaluation for trial in comparison.trials.values())
        uses_chance |= any(model.problem and _is_by_folds(judge, model.problem) for judge in judges)
    if uses_chance:
        order = f", with {quoted(settings.shuffled_last)} shuffled last" * bool(settings.shuffled_last)
        said.append(f"Random choices were made from seed {model.seed}{order}.")
    return " ".join(said)


def _data(model: Model, problem: Problem, settings: Settings, in_full: bool) -> Iterator[str]:
    """The rows, the outcome and the terms."""
    rows = count(len(problem.cases.source), "row")
    if settings.dataset == drawn.__name__:
        yield f"The data were {rows}, drawn by hand."
    elif settings.dataset in GENERATORS:
        yield f"The data were {rows}, simulated with a noise setting of {number_label(settings.noise)}."
    else:
        yield f"The data had {rows}."
    yield from map(_in_our_voice, all_worded(problem.notes, in_full))
    yield from _terms(model.recipe, in_full)
    yield from map(_in_our_voice, all_worded(of_kind(model.notes, "terms"), in_full))


def _in_our_voice(note: str) -> str:
    return WITHOUT_A_SUBJECT.sub(lambda verb: f"We {verb[0].lower()}", note)


def _terms(recipe: Recipe, in_full: bool) -> Iterator[str]:
    features = recipe.features
    if not features:
        yield "The model had an intercept and no predictors."
        return
    verb = "predictor was" if len(features) == 1 else "predictors were"
    yield f"The {verb} {listing(map(_predictor, features), ALL)}."
    for feature in features:
        if isinstance(feature, Category):
            yield from _joined_levels(feature, in_full)
    yield from _products(recipe)


def _predictor(feature: Feature) -> str:
    name = quoted(feature.name)
    if isinstance(feature, Category):
        return f"{name} ({count(len(feature.levels), 'level')}, reference {quoted(feature.levels[0])})"
    if feature.is_yes_no:
        return f"{name} (yes against no)"
    ways = ["in days"] * feature.is_date
    if feature.groups:
        edges = listing(map(feature.exact_text, feature.shape.knots), ALL)
        ways = [f"in bands cut at {edges}, reference {quoted(feature.groups[0])}"]
    elif feature.shape != STRAIGHT:
        known = {Square: "with its square", Spline: "as a natural cubic spline"}
        ways.append(known.get(type(feature.shape), f"as its {feature.shape.name}"))
    return f"{name} ({', '.join(ways)})" if ways else name


def _joined_levels(feature: Category, in_full: bool) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    for label, level in feature.merged:
        groups.setdefault(level, []).append(label)
    if groups:
        merged = "; and ".join(names(labels, ALL if in_full else LABELS_IN_A_NAME) for labels in groups.values())
        yield f"In {quoted(feature.name)}, we merged {merged}."
    if feature.pooled:
        few = f"{len(feature.pooled):,} levels with under {POOL_BELOW_ROWS} rows each"
        yield f"In {quoted(feature.name)}, we pooled {few}."


def _products(recipe: Recipe) -> Iterator[str]:
    """Read from the terms, so that it claims none that were left out."""
    features = recipe.features
    polynomial = [term.factors for term in recipe.terms if all(has_powers(features[at]) for at, _ in term.factors)]
    powers = [k for (at, k), *others in polynomial if not others and k > features[at].width]
    degree = max(powers, default=1)
    covered = {factors for factors in polynomial if sum(k for _, k in factors) <= degree}
    if powers:
        has_products = any(factors[1:] for factors in covered)
        yield f"We added the numbers' powers{' and products' * has_products} up to degree {degree}."
    crossed = (term.factors for term in recipe.terms if term.factors[1:] and term.factors not in covered)
    pairs = list(dict.fromkeys(tuple(at for at, _ in factors) for factors in crossed))
    if pairs:
        each = (" × ".join(quoted(features[place].name) for place in places) for places in pairs)
        yield f"We included the interaction{'s' * (len(pairs) > 1)} {listing(each, ALL)}."


def _what_it_is(model: Model, settings: Settings, in_full: bool = False) -> str:
    return about(model, settings.but(strength=model.strength), in_full).removeprefix(f"{model.title}: ")


def _best_fit(model: Model, settings: Settings, in_full: bool) -> Iterator[str]:
    yield f"We fitted a logistic regression by {ESTIMATORS[model.method]}: {_what_it_is(model, settings, in_full)}"
    yield from of_kind(model.notes, "tuning")


def _training(run: Run) -> Iterator[str]:
    s, model, setup = run.settings, run.model, run.setup
    rows, optimiser = len(setup.training.rows), OPTIMISERS[s.optimiser]
    if setup.test and not setup.problem.apart.size:
        held = count(len(setup.test.rows), model.unit)
        yield f"We held out {held} ({percent(s.test_share, 0)}) for testing, at random within each class."
    details = [
        f"learning rate {number_label(run.rate)}",
        *[f"momentum {number_label(s.momentum)}"] * (s.optimiser == "momentum"),
        f"shuffled batches of {s.batch_size:,}" if s.plan.splits(rows) else "full batch",
        *["gradient summed over rows"] * (s.summed and not optimiser.scale_free),
        f"starting weights {', '.join(map(number_label, s.start))}" if s.start else "small random starting weights",
    ]
    way = optimiser.title.replace("Gradient", "gradient")
    terms = "standardised terms" if s.standardise else "terms that were not standardised"
    yield (
        f"We trained a logistic regression on {terms}, by {way} for "
        f"{count(int(run.path.epochs[-1]), 'epoch')} ({'; '.join(details)})."
    )
    if run.blew_up:
        yield f"Training diverged, and was stopped before the {s.epochs:,} epochs planned."
    yield f"The coefficients are {_what_it_is(model, s)}"
    if run.tuning:
        yield run.tuning.note


def _run_uses_chance(run: Run) -> bool:
    s, setup = run.settings, run.setup
    is_split_at_random = bool(setup.test) and not setup.problem.apart.size
    return is_split_at_random or not s.start or bool(run.tuning) or s.plan.splits(len(setup.training.rows))


def _is_by_folds(evaluation: Evaluation, problem: Problem) -> bool:
    return evaluation.held_out and evaluation.cases.source is problem.cases.source and not problem.apart.size


def _saved(model: Model, in_full: bool) -> Iterator[str]:
    penalty = f", with {penalty_words(model.penalty, model.strength)}" if model.strength else ""
    negative, positive = map(quoted, model.outcome.names)
    yield (
        f"We used a saved logistic regression of {positive} against {negative}. It had been fitted to "
        f"{count(model.row_count, model.unit)} by {ESTIMATORS[model.method]}{penalty}, and was not refitted."
    )
    yield from _terms(model.recipe, in_full)
    yield "Its file does not hold those rows, or all the settings that it was made with."


def _inference(model: Model, paper: PaperTable | None) -> Iterator[str]:
    if model.why_no_tests:
        yield "We give no tests or intervals for the coefficients, as they would not be valid for this fit."
    else:
        yield _intervals(model)
    if paper is None:
        return
    crude = [line.crude for line in paper.lines if isinstance(line.crude, LogRatio)]
    if crude:
        by_firth = ", by Firth's method where the plain ratio would be 0 or infinite"
        yield f"Crude odds ratios are for each predictor alone{by_firth * any(c.method == 'Firth' for c in crude)}."
    if paper.has_tests:
        yield f"Each predictor was tested as a whole by the {name_of_test(model).lower()} for dropping all its terms."


def _intervals(model: Model) -> str:
    used = model.interval_methods()
    profiled, is_firth = int((used == "profile").sum()), model.method == "Firth"
    if not profiled:
        return "The coefficients' 95% confidence intervals and two-sided p-values are Wald's."
    source = f"from the profile {'penalised ' * is_firth}likelihood"
    rest = f" for {profiled:,} of {len(used):,} terms, and Wald's for the rest" * (profiled < len(used))
    if is_firth:
        return f"The coefficients' 95% confidence intervals and two-sided p-values are {source}{rest}."
    return f"The coefficients' 95% confidence intervals are {source}{rest}; their two-sided p-values are Wald's."


def _judging(evaluation: Evaluation, model: Model) -> Iterator[str]:
    yield f"Performance was measured on {evaluation.source}."
    if model.method != "gradient descent" and model.problem is not None and _is_by_folds(evaluation, model.problem):
        yield "The folds kept the classes in proportion, and all that the fit learns was learned again in each."
    yield from map(_in_our_voice, evaluation.notes)
    yield (
        f"A {evaluation.unit} was predicted to be {quoted(model.outcome.names[1])} where its probability was "
        f"at least {chance(model.threshold, 6)}."
    )
    judged = evaluation.judged
    has_delong = judged.auc.low <= judged.auc.high  # false of NaN
    yield f"The 95% interval for accuracy is Wilson's{", and that for the AUC is DeLong's" * has_delong}."


def _comparing(comparison: Comparison, beside_a_run: bool, in_full: bool) -> Iterator[str]:
    others = [name for name in comparison.trials if name != comparison.baseline]
    rows = f"the same {comparison.row_count:,} {'held-out ' * comparison.held_out}{comparison.unit}s"
    by = ["log loss (paired t interval)", "AUC (paired DeLong interval)"]
    by += ["AIC"] * (sum(trial.is_likeliest for trial in comparison.trials.values()) > 1)
    yield f"We compared {names(others, ALL)} with {quoted(comparison.baseline)} on {rows}, by {listing(by)}."
    fitted = {name: trial for name, trial in comparison.trials.items() if trial.method}
    judge = next(iter(fitted.values())).evaluation.for_a_report(in_full)
    yield (
        f"For this, we fitted {names(fitted, ALL)} exactly{', and did not use the run' * beside_a_run}. "
        f"The figures come from {judge.source}."
    )
    yield from (f"{quoted(name)} had {worded(trial.what, in_full)}." for name, trial in fitted.items())
    if any(test.df for test in comparison.ratio_tests):
        yield "Nested models were also compared by the likelihood-ratio test."
    yield from map(_in_our_voice, all_worded(comparison.notes, in_full))
