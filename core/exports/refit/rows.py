"""The rows that a model learned from, as the plain CSV that the code reads."""

import numpy as np
import pandas as pd

from ...prepare.features import Input
from ...tables.writing.sheet import Sheet
from .plan import Plan, Variable
from .spelling import CASES, ROW

MODULUS = 9973


def rows_sheet(plan: Plan) -> Sheet:
    problem = plan.problem
    rows, cases = np.unique(problem.rows, return_counts=True)
    # The row's number comes first, since R in some locales takes a byte order mark as part of the first name.
    columns = {ROW: rows // problem.cases.rows_each + 1, plan.target: problem.y[rows].astype(int)}
    if plan.is_counted:
        columns[CASES] = cases
    for variable in plan.variables:
        columns[variable.name] = _cells(variable, problem.values_of(variable.feature, rows))
    return Sheet.of(pd.DataFrame(columns))


def fingerprint(plan: Plan) -> tuple[int, int]:
    """How many rows the file has, and a checksum of their numbers, classes and counts."""
    problem = plan.problem
    numbers, classes = problem.rows // problem.cases.rows_each + 1, problem.y[problem.rows].astype(np.int64)
    return int(np.count_nonzero(np.bincount(problem.rows))), int((numbers * (classes + 1)).sum() % MODULUS)


def _cells(variable: Variable, values: Input) -> Input:
    if variable.cells:
        return np.array([*variable.cells, None], object)[values]  # a gap's level is -1
    if variable.is_written_as_date:
        days, places = np.unique(values, return_inverse=True)
        texts = [None if np.isnan(day) else str(np.datetime64(int(day), "D")) for day in days]
        return np.array(texts, object)[places]
    return values
