"""“Show the code”: the current run as a short NumPy class, with only the lines that its settings need."""

from textwrap import indent

import numpy as np
import pandas as pd

from ..fitting.optimisers import OPTIMISERS
from ..models.run import Run
from ..prepare.features import Quantity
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
        if isinstance(feature, Quantity) and k == 1 and not others:  # a plain number stays in its own units
            columns[name] = np.where(np.isnan(inputs[place]), feature.median, inputs[place])
        else:
            columns[name] = recipe.product(term.factors, inputs)
    frame = pd.DataFrame(columns, index=range(len(design.rows)))
    frame[f"is {run.setup.problem.outcome.names[1]} (y)"] = design.rows.y
    return Sheet.of(frame).to_csv()


def notebook_code(run: Run) -> str:
    s = run.settings
    batched = 0 < s.batch_size < len(run.setup.training.rows)
    update = OPTIMISERS[s.optimiser].code.format(momentum=s.momentum)
    x, y = ("X[batch]", "y[batch]") if batched else ("X", "y")
    step = [f"p = sigmoid({x} @ w)", f"gradient = {x}.T @ (p - {y})" + ("" if s.summed else f" / len({y})")]
    strength = f"{{}} * len({y})" if s.summed else "{}"
    if s.l2:
        step.append(f"gradient[1:] += {strength.format(s.l2)} * w[1:]  # the L2 penalty spares the bias")
    step.append(update)
    if s.l1:
        step.append(f"shrink = rate * {strength.format(s.l1)}  # the L1 penalty spares the bias")
        step.append("w[1:] = np.sign(w[1:]) * np.maximum(np.abs(w[1:]) - shrink, 0)")
    body = "\n".join(step)
    if batched:
        body = (
            "order = shuffler.permutation(len(y))\n"
            f"for first in range(0, len(y), {s.batch_size}):\n"
            f"    batch = order[first : first + {s.batch_size}]\n{indent(body, '    ')}"
        )
    start = f"np.array({list(s.start)})" if s.start else f"np.random.RandomState({s.seed}).normal(0, 0.01, X.shape[1])"
    before = [
        *(["self.mean, self.sd = X.mean(axis=0), X.std(axis=0)", "self.sd[self.sd == 0] = 1"] if s.standardise else []),
        "X = self.design(X)",
        f"w = {start}  # the bias is w[0]",
        *(["memory = {}"] if "memory" in update else []),
        *([f"shuffler = np.random.default_rng([{s.seed}, {Stream.BATCHES.value}])"] if batched else []),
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
{indent(body, " " * 12)}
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
print(model.w)
'''
