"""The weights, as bars and as an equation. Each says whether it is standardised."""

import numpy as np

from ..explore.slices import SAMPLE_ROWS
from ..models.run import Run
from ..prepare.recipe import Recipe
from ..stage.colours import CLASS_COLOURS
from ..stage.spec import Json, Panel, Text
from ..types import Floats
from . import parts

MOST_BARS, EQUATION_TERMS, EQUATION_LETTERS = 8, 5, 95


def weights_panel(run: Run, weights: Floats) -> Panel:
    """`weights` has a row for each frame. The run's last weights decide which are shown."""
    design, classes = run.setup.training, run.setup.problem.outcome.names
    strength = np.abs(run.weights) * design.rows.sample(SAMPLE_ROWS).X.std(axis=0)
    shown = 1 + np.argsort(-strength[1:], kind="stable")[:MOST_BARS]
    sizes, places = weights[:, shown], np.arange(len(shown))
    thick = 0.7 * min(len(shown) / 4, 1)  # a bar or two would otherwise be slabs
    data = [
        parts.bars(
            None, places, f"towards {name}", colour, {"x": {"row": side(sizes, 0)}}, orientation="h", width=thick
        )
        for name, colour, side in zip(classes, CLASS_COLOURS, (np.minimum, np.maximum), strict=True)
    ]
    reach = 1.1 * max(np.abs(run.path.weights[:, shown]).max(), 0.1)
    kind = "standardised weight" if run.settings.standardise else "weight, in the data's own units"
    layout: Json = {
        "xaxis": parts.axis(kind, (-reach, reach)),
        "yaxis": parts.label_axis("", [design.recipe.names[at] for at in shown], (len(shown) - 0.5, -0.5), 30),
        "barmode": "overlay",
    }
    layout["yaxis"]["showgrid"] = False
    terms = len(run.weights) - 1
    title = "Weights" if terms == len(shown) else f"The {len(shown)} strongest of {terms:,} weights"
    return Panel(
        "weights", title, data, layout, caption=parts.beyond(sizes, reach, "Bars"), subject=run.settings.dataset
    )


def equation(recipe: Recipe, weights: Floats) -> Text:
    """As many terms as fit on a line."""
    letters = np.cumsum([len(name) + 12 for name in recipe.equation_names[:EQUATION_TERMS]])
    own = recipe.in_own_units(weights, max(int((letters <= EQUATION_LETTERS).sum()), 1) + 1)
    text: list[str | Json] = ["P = 1 / (1 + e⁻ᶻ). In the data's own units, z = ", parts.number(own[0], "short")]
    for name, values in zip(recipe.equation_names, own[1:], strict=False):
        text += [" ", parts.number(values, "term"), f" × {name}"]
    hidden = len(recipe.names) - len(own)
    return [*text, f" + {hidden:,} more"] if hidden else text
