"""The model as its users hold it: what was fitted, and the things to do with it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..display import Display, Displayed
from ..errors import InputError
from ..prepare.features import Input
from ..tables.read import read_table
from ..tables.table import Table
from ..types import Progress, part, silent
from .display import model_display
from .feature_tests import feature_tests
from .fitted import Fitted
from .intervals import Interval, intervals
from .model_file import Source, read_model, save_model
from .reasons import HOW_MANY
from .scoring import Scored, score


class Model(Displayed, Fitted):
    def predict(
        self,
        table: Table,
        threshold: float | None = None,
        seed: int | None = None,
        progress: Progress = silent,
        reasons: int = 0,
    ) -> Scored:
        reasons = HOW_MANY.checked(reasons)
        if isinstance(table, Table):
            table = table.answering_to(self.former_names)
        scored = score(self, table, threshold, seed, part(progress, 0, 0.2 if reasons else 1))
        return scored.with_reasons(reasons, part(progress, 0.2, 1))

    def interval_of(self, case: Mapping[str, object] | Sequence[Input], progress: Progress = silent) -> Interval:
        """The 95% interval of one case's probability, or why it has none. The case is its values by column name."""
        if isinstance(case, Mapping):
            case = self.predict(read_table(pd.DataFrame([dict(case)]))).inputs if self.recipe.features else []
        elif not (isinstance(case, Sequence) and [np.shape(v) for v in case] == [(1,)] * len(self.recipe.features)):
            raise InputError("Give one case as a dict by column. For a table, use predict(table).intervals().")
        ends, why_none = intervals(self, case, self.log_odds(case, 1), progress)
        return Interval(float(ends[0, 0]), float(ends[0, 1]), why_none[0])

    @cached_property
    def feature_tests(self) -> pd.DataFrame:
        """By feature: df, chi2 and p_value for dropping all its terms. Only an unpenalised best fit has them."""
        return feature_tests(self)

    def to_json(self) -> str:
        return save_model(self)

    def _display(self) -> Display:
        return model_display(self)


def load_model(source: Source) -> Model:
    """From the text or bytes of a saved model, or from a path to one."""
    return Model(**vars(read_model(source)))
