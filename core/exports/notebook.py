"""“Show the code”: the current run as a short NumPy class, with only the lines that its settings need."""

from textwrap import indent

import numpy as np
import pandas as pd

from ..fitting.optimisers import OPTIMISERS
from ..models.run import Run
from ..prepare.features import Quantity
from ..prepare.recipe import Recipe, is_compound
from ..streams import Stream
from ..tables.writing.sheet import Sheet

DATA_FILE = "training_rows.csv"


def training_rows(run: Run) -> bytes:
    """The run's terms before their last standardising, and y. The code reads this file."""
    design, recipe = run.setup.training, run.setup.training.recipe
    inputs, columns = recipe.read(run.setup.problem.table, design.index), {}
    for name, term in zip(recipe.names[1:], recipe.terms, strict=True):
        (place, k), *others = term.factors
        feature = recipe.features[place]
        if (
            isinstance(feature, Quantity) and feature.shape.is_polynomial and k == 1 and not others
        ):  # a plain number stays in its own units
            columns[name] = np.where(np.isnan(inputs[place]), feature.median, inputs[place])
        else:
            columns[name] = recipe.product(term.factors, inputs)
    frame = pd.DataFrame(columns, index=range(len(design.rows)))
    frame[f"is {run.setup.problem.outcome.names[1]} (y)"] = design.rows.y
    return Sheet.of(frame).to_csv()


def notebook_code(run: Run) -> str:
    s = run.settings
    loop = _loop(run)
    start = f"np.array({list(s.start)})" if s.start else f"np.random.RandomState({s.seed}).normal(0, 0.01, X.shape[1])"
    before = [
        *(["self.mean, self.sd = X.mean(axis=0), X.std(axis=0)", "self.sd[self.sd == 0] = 1"] if s.standardise else []),
        "X = self.design(X)",
        f"w = {start}  # the bias is w[0]",
        *(["memory = {}"] if "memory" in loop else []),
        *([f"shuffler = np.random.default_rng([{s.seed}, {Stream.BATCHES.value}])"] if "shuffler" in loop else []),
    ]
    return f'''import numpy as np
import pandas as pd


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))  # 1 / (1 + e^-z), safe for any z


class LogisticRegression:
    def design(self, X):
        return np.column_stack([np.ones(len(X)), {"(X - self.mean) / self.sd" if s.standardise else "X"}])

    def fit(self, X, y, rate={s.learning_rate}, epochs={run.path.epochs[-1]}):
{indent(chr(10).join(before), " " * 8)}
        for epoch in range(epochs):
{indent(loop, " " * 12)}
        self.w = w
        return self

    def probability(self, X):
        return sigmoid(self.design(X) @ self.w)

    def predict(self, X):
        return self.probability(X) >= {s.threshold}

    def sample(self, X):
        return np.random.random(len(X)) < self.probability(X)


rows = pd.read_csv("{DATA_FILE}").to_numpy(float)
model = LogisticRegression().fit(rows[:, :-1], rows[:, -1])

{_report(run.setup.training.recipe, s.standardise)}
'''


def _loop(run: Run) -> str:
    """One epoch."""
    s, rows = run.settings, run.setup.training.rows
    optimiser, batched = OPTIMISERS[s.optimiser](rows, s.plan), s.plan.splits(len(rows))
    x, y = ("X[batch]", "y[batch]") if batched else ("X", "y")
    summed = s.summed and not optimiser.scale_free
    gradient = f"gradient = {x}.T @ (p - {y})" + ("" if summed else f" / len({y})")
    if s.summed and not summed:
        gradient += "  # a sum would give the same step"
    lines, probability = optimiser.epoch_code(), f"p = sigmoid({x} @ w)"
    step = [gradient] if probability in lines else [probability, gradient]
    if s.l2:
        strength = f"{s.l2} * len({y})" if summed else s.l2
        step.append(f"gradient[1:] += {strength} * w[1:]  # the L2 penalty spares the bias")
    step += optimiser.step_code(x, y)
    if batched:
        lines += ["order = shuffler.permutation(len(y))", f"for first in range(0, len(y), {s.batch_size}):"]
        step = [indent(line, "    ") for line in (f"batch = order[first : first + {s.batch_size}]", *step)]
    return "\n".join(lines + step)


def _report(recipe: Recipe, standardised: bool) -> str:
    """Lines that print each weight by name, in both units. A name enters them only through repr."""
    lines = [f"names = {recipe.names!r}"]
    if standardised:
        lines += [
            "slopes = model.w[1:] / model.sd  # undo the standardising",
            "own = pd.Series([model.w[0] - slopes @ model.mean, *slopes], names)",
        ]
    else:
        lines.append("own = pd.Series(model.w, names)")
    if products := _products(recipe):
        lines += [
            "# The file's powers and products are of standardised features. Multiplied out, they are:",
            "products = {",
            *(f"    {name!r}: {parts!r}," for name, parts in products.items()),
            "}",
            "parts = pd.DataFrame(products, names).fillna(0)",
            "own = own.where(~own.index.isin(products), 0) + parts @ own[parts.columns]",
        ]
    trained = f"as trained ({'standardised' if standardised else 'not standardised'})"
    lines += [
        f'weights = pd.DataFrame({{"{trained}": model.w, "in the data\'s own units": own}})',
        'print(weights.to_string(float_format="{:.6g}".format))',
    ]
    return "\n".join(lines)


def _products(recipe: Recipe) -> dict[str, dict[str, float]]:
    """Each column of the file that is not in the data's own units, as a sum of terms that are."""
    name_of = dict(zip([(), *(term.factors for term in recipe.terms)], recipe.names, strict=True))
    return {
        name_of[term.factors]: {name_of[factors]: size for factors, size in parts.items()}
        for term in recipe.terms
        if is_compound(term, recipe.features) and (parts := recipe.expansion(term)) != {term.factors: 1}
    }
