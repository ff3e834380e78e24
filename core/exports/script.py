"""A standalone scoring script: the model as data, and the code that applies it to a plain CSV."""

from pathlib import Path
from pprint import pformat

from ..models.model import Model
from ..models.model_file import scoring_document
from ..prepare.features import Quantity
from ..prepare.recipe import Recipe
from ..tables.shape.foot import STATISTICS
from ..tables.values.codes import COMPANION, MISSING_CODE
from ..tables.values.units import differ, unit_in_name
from ..tables.writing.sheet import FORMULA, SIGNED_NUMBER

HEAD = '''"""Score a CSV with a logistic regression model saved by Logit Lab. It needs only Python 3.11.

    python3 score.py new_rows.csv predictions.csv

It takes a plain file only: UTF-8, commas, and the column names in the first row. Numbers are written as 1234.5,
dates as 2024-01-31, and labels as the model spells them. An empty cell is missing. For any other file, use

    logitlab score model.json FILE -o predictions.csv
"""

import csv
import math
import re
import sys
from datetime import datetime
from itertools import pairwise
from statistics import median_low
from typing import Any
'''


def standalone_script(model: Model) -> str:
    data = scoring_document(model)
    data["labels"] = model.outcome.labels
    units = {n: f.unit for f in model.recipe.features if isinstance(f, Quantity) for n in (f.name, f.former_name)}
    data["names_of_another_unit"] = [name for name, unit in units.items() if differ(unit_in_name(name), unit)]
    # Names and labels appear only inside Python's own literals, so none of them can become code.
    values: dict[str, object] = {"MODEL": data, "CODE": MISSING_CODE.pattern, "TOTAL": "|".join(STATISTICS)}
    values |= {"COMPANION": COMPANION.pattern, "FORMULA": FORMULA, "SIGNED_NUMBER": SIGNED_NUMBER}
    constants = "\n".join(f"{name} = {pformat(value, sort_dicts=False, width=100)}" for name, value in values.items())
    body = Path(__file__).with_name("script_body.py").read_text("utf-8").split("# The script starts here.\n")[1]
    return f"{HEAD}\n{constants}\n{_factors(model.recipe)}\n{body}"


def _factors(recipe: Recipe) -> str:
    """A formula holds only numbers of the model's, and never a name."""
    lines = [
        f"    ({place}, {k}): lambda x: {feature.shape.formula(k)},\n"
        for place, k in sorted({factor for term in recipe.terms for factor in term.factors})
        if isinstance(feature := recipe.features[place], Quantity)
    ]
    return f"FACTORS = {{\n{''.join(lines)}}}"
