"""The datasets in everyone's picker: the built-in ones, and the host's."""

import os
import sys
from functools import cache
from pathlib import Path

from core import InputError
from core.datasets.library import Dataset, built_in, from_folder


@cache
def catalogue() -> dict[str, Dataset]:
    datasets = dict(built_in())
    folder = os.environ.get("LOGITLAB_DATA")
    for key, found in from_folder(Path(folder)) if folder else ():
        if isinstance(found, InputError):
            print(f"Left {key} out of the picker. {found}", file=sys.stderr)
        else:
            datasets[key] = found
    return datasets
