"""Python and R code that fits a model again, and the rows that it reads."""

from dataclasses import dataclass

import numpy as np

from ...display import Display, Displayed
from ...errors import InputError, Unsettled
from ...fitting.far.rows import FarRows
from ...fitting.optimum import Optimum
from ...fitting.redundancy import redundant_columns
from ...models.model import Model
from ...models.run import Run
from ...prepare.design import Design, learn_design
from ...prepare.problem import Problem
from ...types import Progress, part, silent
from ...words import count, figure, listing, names, quoted
from .in_python import PythonWriter
from .in_r import RWriter
from .plan import ROWS_FILE as ROWS_FILE
from .plan import Estimator, Plan, is_ill_conditioned, is_standardised, plan_for
from .rows import rows_sheet


@dataclass(frozen=True, eq=False, repr=False)
class Refit(Displayed):
    python: str
    r: str
    about: str  # what the code reproduces, and what it needs
    plan: Plan

    def to_csv(self, progress: Progress = silent) -> bytes:
        """The file that the code reads as ROWS_FILE."""
        return rows_sheet(self.plan).to_csv(progress)

    def _display(self) -> Display:
        return Display("Code to refit the model", remarks=[self.about, "See .python, .r and .to_csv()."])


def why_no_refit(made: Model | Run) -> str:
    """Empty if there is code for it."""
    if isinstance(made, Run):
        return ""
    if made.problem is not None:
        return "Pass the run itself, and not its model." * (made.method == "gradient descent")
    return (
        "This model does not hold the rows that it learned from, so there is no code to refit it. "
        "Fit it to its data again to get the code."
    )


def refit_of(made: Model | Run, progress: Progress = silent) -> Refit:
    """For a best fit, or for the optimum that a run was heading for."""
    if isinstance(made, Run):
        problem, model = made.setup.training_problem, made.model
        optimum = _optimum(made, part(progress, 0, 0.6))
        is_firth = optimum is not None and not optimum.exists
        rows, outcome = f"the run's {count(model.row_count, f'training {model.unit}')}", _on_the_run(made, optimum)
        purpose = f"Makes {'the finite fit by Firth' if is_firth else 'the exact fit'} to {rows}."
        purpose += " It does not repeat the run's steps."
    elif why_no_refit(made) or made.problem is None:
        raise InputError(why_no_refit(made))
    else:
        problem, model, is_firth = made.problem, made, made.method == "Firth"
        purpose = f"Fits the same model to the {count(model.row_count, model.unit)} that it learned from."
        outcome = "It prints the report's coefficients, by name and in the data's own units."
    progress(0.6)
    estimator = _estimator(model, is_firth)
    design = _design(problem, estimator)
    plan = plan_for(problem, design, estimator)
    progress(0.9)
    about = [f"The code {purpose[0].lower()}{purpose[1:]}", outcome, *_limits(plan, design), _needs(plan)]
    return Refit(PythonWriter(plan).code(purpose), RWriter(plan).code(purpose), " ".join(about), plan)


def _optimum(run: Run, progress: Progress) -> Optimum | None:
    try:
        return run.setup.lowest(run.settings.l1, run.settings.l2, progress)
    except Unsettled:
        return None


def _estimator(model: Model, is_firth: bool) -> Estimator:
    if not model.strength:
        return Estimator(is_firth)
    return Estimator(False, model.penalty, model.strength, is_standardised(model.recipe))


def _design(problem: Problem, estimator: Estimator) -> Design:
    if estimator.penalty:
        return learn_design(problem, problem.rows, estimator.standardise, keep_redundant=True)
    return learn_design(problem, problem.rows)


def _on_the_run(run: Run, optimum: Optimum | None) -> str:
    if optimum is None:
        return "Logit Lab could not find that optimum itself, so the code may fail or differ from the report."
    if not optimum.exists:
        return (
            "Those rows are separated, so the run's weights would grow for ever, and the code's coefficients will "
            "differ from the report's."
        )
    model = run.model
    exact = model.recipe.to_own_units @ optimum.weights
    if np.allclose(model.estimates, exact, rtol=5e-5, atol=0):
        return "The run reached that optimum, so the coefficients match the report's to about four digits."
    furthest = int(np.nan_to_num(np.abs(run.weights - optimum.weights), nan=np.inf).argmax())
    return (
        "The run ended short of that optimum, so the coefficients will differ from the report's: for "
        f"{quoted(model.recipe.names[furthest])}, {figure(exact[furthest], 6)} against the run's "
        f"{figure(model.estimates[furthest], 6)}."
    )


def _limits(plan: Plan, design: Design) -> list[str]:
    estimator, said = plan.estimator, []
    if estimator.penalty:
        said.append("It takes λ as given.")
    if estimator.penalty == "l1" and (repeats := _repeating_terms(design)):
        said.append(
            f"Some terms repeat others ({names(repeats, 3)}), and L1 has no one way to share their weight. "
            "Their coefficients may differ from the report's, but the probabilities are the same."
        )
    is_raw = bool(estimator.penalty) and not estimator.standardise
    if isinstance(design.rows, FarRows) or (
        is_raw and is_ill_conditioned(learn_design(plan.problem, plan.problem.rows, True, keep_redundant=True).recipe)
    ):
        said.append("Some values are so much larger than others that these libraries may not reach the optimum.")
    return said


def _repeating_terms(design: Design) -> list[str]:
    return [design.recipe.names[at] for at in redundant_columns(design.rows) if np.ptp(design.rows.X[:, at])]


def _needs(plan: Plan) -> str:
    estimator = plan.estimator
    in_python = ["pandas", *(["patsy", "scikit-learn 1.10 or later"] if estimator.penalty else ["statsmodels"])]
    in_r = "glmnet" if estimator.penalty else "no extra package"
    return (
        f"It reads {ROWS_FILE}, which Logit Lab gives beside the report, from the folder that it runs in. "
        f"Python needs {listing(in_python)}; R needs {in_r}."
    )
