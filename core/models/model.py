"""The model as its users hold it: what was fitted, and the things to do with it."""

from functools import cached_property

import pandas as pd

from ..tables.table import Table
from ..types import Progress, silent
from .feature_tests import feature_tests
from .fitted import Fitted
from .model_file import Source, read_model, save_model
from .scoring import Scored, score


class Model(Fitted):
    def predict(
        self, table: Table, threshold: float | None = None, seed: int | None = None, progress: Progress = silent
    ) -> Scored:
        if isinstance(table, Table):
            table = table.answering_to(self.former_names)
        return score(self, table, threshold, seed, progress)

    @cached_property
    def feature_tests(self) -> pd.DataFrame:
        """By feature: df, chi2 and p_value for dropping all its terms. Only an unpenalised best fit has them."""
        return feature_tests(self)

    def to_json(self) -> str:
        return save_model(self)


def load_model(source: Source) -> Model:
    """From the text or bytes of a saved model, or from a path to one."""
    return Model(**vars(read_model(source)))
