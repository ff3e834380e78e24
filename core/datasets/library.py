"""The datasets in the picker: those in data/datasets.toml, and a lecturer's own folder."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..models.first_choices import first_choices
from ..prepare.targets import suggest_target
from ..settings import DEFAULTS, Settings
from ..streams import for_made_up_data
from ..tables.formats.archives import ARCHIVE_SUFFIXES, TABLE_SUFFIXES
from ..tables.read import read_table
from ..tables.table import Table
from .generators import GENERATORS

FOLDER = Path(__file__).parents[2] / "data"
SUFFIXES = TABLE_SUFFIXES | ARCHIVE_SUFFIXES


@dataclass(frozen=True)
class Dataset:
    title: str
    story: str
    credit: str
    settings: Settings
    fixed: Table | None  # None for a generated dataset
    path: Path | None = None  # of a class file

    def table(self, settings: Settings) -> Table:
        if self.fixed is not None:
            return self.fixed
        return _generated(Settings(settings.dataset, settings.size, settings.noise, settings.points))


@cache
def built_in() -> dict[str, Dataset]:
    found = {}
    for key, entry in tomllib.loads((FOLDER / "datasets.toml").read_text("utf-8")).items():
        settings = DEFAULTS.but(dataset=key, **entry["settings"])
        fixed = None if key in GENERATORS else read_table(FOLDER / f"{key}.csv")
        if settings.features is None:
            columns = (fixed or _generated(settings)).names
            settings = settings.but(features=[name for name in columns if name != settings.target])
        credit = entry.get("credit", "Made up by Logit Lab.")
        found[key] = Dataset(entry["title"], entry["story"], credit, settings, fixed)
    return found


@cache
def link_presets() -> dict[str, Settings]:
    """What links leave unsaid about each built-in dataset. Unlike the presets themselves, these never change."""
    frozen = tomllib.loads((FOLDER / "link_presets.toml").read_text("utf-8"))
    return {key: Settings(key, **frozen["defaults"] | own) for key, own in frozen["datasets"].items()}


@lru_cache(maxsize=64)
def _generated(settings: Settings) -> Table:
    columns = GENERATORS[settings.dataset](settings, for_made_up_data())
    return read_table(pd.DataFrame(columns), missing={name: [] for name in columns})  # a drawn 9 is no missing code


def from_folder(folder: Path) -> Iterator[tuple[str, Dataset | InputError]]:
    """Each table in the folder by its key, or why it cannot be used."""
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in SUFFIXES and path.is_file() and not path.name.startswith((".", "~")):
            key = f"class/{path.name}"
            try:
                table = read_table(path)
                settings = first_choices(table, DEFAULTS.but(dataset=key, **suggest_target(table)))
                yield (
                    key,
                    Dataset(path.name, "A file for this class.", "Provided by the host.", settings, table, path),
                )
            except InputError as error:
                yield key, error
