"""The code in Python: statsmodels, or scikit-learn for a penalty."""

import json
from typing import ClassVar

import numpy as np

from ...prepare.shapes import Spline
from .plan import ROWS_FILE
from .rows import MODULUS
from .spelling import CASES, ROW
from .writer import Writer, number, separated, wrapped

FIRTH = """
# Firth's fit: add half of each row's leverage to both its outcomes, and refit until settled.
y, X = dmatrices(formula, rows, return_type="dataframe")
y, n = y.squeeze(), {cases}
b = pd.Series(0.0, X.columns)
for _ in range(1000):
    p = expit(X @ b)
    leverage = (np.linalg.qr(X.mul(np.sqrt(n * p * (1 - p)), axis=0))[0] ** 2).sum(axis=1)
    outcomes = np.column_stack([n * y + leverage / 2, n * (1 - y) + leverage / 2])
    last, b = b, sm.GLM(outcomes, X, sm.families.Binomial()).fit(b).params
    if np.allclose(X @ b, X @ last, rtol=0, atol=1e-7):
        break"""


class PythonWriter(Writer):
    assign, intercept, power = "=", "Intercept", " ** "
    row_numbers = f'rows["{ROW}"]'
    functions: ClassVar[dict[str, str]] = {"MIN": "np.minimum", "MAX": "np.maximum", "LN": "np.log"}

    def text(self, words: str) -> str:
        return json.dumps(words, ensure_ascii=False) if words.isprintable() else repr(words)

    def column(self, name: str) -> str:
        return f'rows["{name}"]'

    def level_name(self, column: str, level: str) -> str:
        return f"{column}[T.{level}]"

    def imports(self) -> list[str]:
        estimator = self.plan.estimator
        needed = {
            "import numpy as np": any("np." in line for line in (*self.preparing, *self.fitting())),
            "import pandas as pd": True,
            "import statsmodels.api as sm": not estimator.penalty,
            "import statsmodels.formula.api as smf": not (estimator.penalty or estimator.is_firth),
            "from patsy import dmatrices": estimator.penalty or estimator.is_firth,
            "from scipy.interpolate import CubicSpline": self.has_splines,
            "from scipy.special import expit": estimator.is_firth,
            "from sklearn.linear_model import LogisticRegression": estimator.penalty,
            "from sklearn.preprocessing import StandardScaler": estimator.standardise,
        }
        return [line for line, is_needed in needed.items() if is_needed]

    def reading(self) -> list[str]:
        arguments = [f'"{ROWS_FILE}"', "keep_default_na=False", 'na_values=""']
        if types := [f'"{name}": {"str" if is_text else "float"}' for name, is_text in self.types.items()]:
            types[0] = f"dtype={{{types[0]}"
            types[-1] += "}"
        return [wrapped("rows = pd.read_csv(", separated(arguments + types), ")")]

    def checking(self, summed: str, size: int, checksum: int, complaint: str) -> list[str]:
        return [
            f"if len(rows) != {size} or ({summed}).sum() % {MODULUS} != {checksum}:",
            f"    raise ValueError({complaint})",
        ]

    def days(self, column: str) -> str:
        return f'(pd.to_datetime({column}) - pd.Timestamp("1970-01-01")).dt.days.astype(float)'

    def filling(self, column: str, value: str) -> str:
        return f"{column} = {column}.fillna({value})"

    def factor(self, column: str, levels: list[str]) -> str:
        return wrapped(f"{column} = pd.Categorical({column}, [", separated(levels), "])")

    def indicator(self, column: str, level: str, for_a_gap: str) -> str:
        if for_a_gap:
            return f"np.where({column}.isna(), {for_a_gap}, {column} == {level})"
        return f"({column} == {level}).astype(float)"

    def spline(self, column: str, shape: Spline, k: int) -> str:
        """A natural spline is fixed by its heights at its knots."""
        knots = ", ".join([f"{column}.min()", *map(number, shape.knots[1:-1]), f"{column}.max()"])
        heights = ", ".join(map(number, shape.column(np.array(shape.knots), k)))
        return f'CubicSpline([{knots}],\n    [{heights}],\n    bc_type="natural")({column})'

    def fitting(self) -> list[str]:
        plan = self.plan
        lines = wrapped(f"{plan.target} ~ ", separated(plan.formula_terms, " +"), "", "").split("\n")
        quoted = ' "\n    "'.join(lines)
        formula = f'formula = (\n    "{quoted}"\n)' if lines[1:] else f'formula = "{quoted}"'
        if plan.estimator.is_firth:
            return [formula, FIRTH.format(cases=self.column(CASES) if plan.is_counted else 1)]
        return [formula, *(self._penalised() if plan.estimator.penalty else self._unpenalised())]

    def _unpenalised(self) -> list[str]:
        counts = f", freq_weights={self.column(CASES)}" * self.plan.is_counted
        return [
            f"fit = smf.glm(formula, rows, family=sm.families.Binomial(){counts}).fit()",
            "print(fit.summary())",
            "b = fit.params",
        ]

    def _penalised(self) -> list[str]:
        estimator, cases = self.plan.estimator, self.column(CASES)
        counts, size = (f", sample_weight={cases}", f"{cases}.sum()") if self.plan.is_counted else ("", "len(rows)")
        solver = 'l1_ratio=0, solver="newton-cholesky"'
        if estimator.penalty == "l1":
            solver = 'l1_ratio=1, solver="newton-cd-gram"'
        lines = [
            'y, X = dmatrices(formula, rows, return_type="dataframe")',
            'y, X = y.squeeze(), X.drop(columns="Intercept")',
            f"strength = {number(estimator.strength)}  # lambda, against the mean loss",
            f"fit = LogisticRegression(alpha=strength * {size},\n    {solver}, tol=1e-10, max_iter=1000)",
        ]
        if not estimator.standardise:
            fit = f"fit.fit(X, y{counts})"
            return [*lines, fit, "b = pd.Series(fit.coef_[0], X.columns)", 'b["Intercept"] = fit.intercept_[0]']
        return [
            *lines,
            f"scaler = StandardScaler().fit(X{counts})",
            f"fit.fit(scaler.transform(X), y{counts})",
            "b = pd.Series(fit.coef_[0] / scaler.scale_, X.columns)",
            'b["Intercept"] = fit.intercept_[0] - b @ scaler.mean_',
        ]

    def printing(self, sums: dict[str, list[str]]) -> list[str]:
        return [
            "estimates = {",
            *(wrapped(f"    {name}: ", pieces, ",", " " * 8) for name, pieces in sums.items()),
            "}",
            "for name, estimate in estimates.items():",
            '    print(f"{estimate:14.8g}  {name}")',
        ]
