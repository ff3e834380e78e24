"""What the host gave this server: the datasets in everyone's picker, and the address to share."""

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


def shared_address() -> str:
    """Where the class reaches this server; "" unless it was started with --share."""
    return os.environ.get("LOGITLAB_ADDRESS", "")
