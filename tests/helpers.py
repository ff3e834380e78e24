from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from core import read_table, train
from core.datasets.library import built_in

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"
HOSTILE = ["![x](y)", "<b>", "$a$", "=A1", '"""; import os #\'', "{=1+1}", ":smile: www.example.com"]


def case(name, **options):
    return read_table(CASES / f"{name}.csv", **options)


def text_table(text, **options):
    return read_table(text.encode(), **options)


def run_of(dataset, **changes):
    entry = built_in()[dataset]
    settings = entry.settings.but(**{"start": ()} | changes)
    return train(entry.table(settings), settings=settings)


def random_frame(seed, rows=400, rare=False):
    """Ties, a category, and features whose scales differ by 1e9."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "tiny": random.normal(3, 1, rows) * 1e-4,
            "huge": random.normal(5, 1, rows) * 1e5,
            "tied": random.integers(0, 5, rows),
            "group": random.choice(["a", "b", "c"], rows),
        }
    )
    z = 6e3 * frame.tiny - 8e-6 * frame.huge + 0.3 * frame.tied + 0.7 * (frame.group == "b") + (-1.5 if rare else 1.3)
    return frame.assign(y=(random.random(rows) < expit(z)).astype(int))


def hostile_frame(rows=60):
    random = np.random.default_rng(5)
    frame = pd.DataFrame({name: random.normal(size=rows).round(3) for name in HOSTILE[:-1]})
    frame[HOSTILE[-1]] = random.choice(["=1+1", "<img src=x>", "a*", 'say "hi"', "![z](w)"], rows)
    frame["*y*"] = np.where(random.random(rows) < expit(frame["<b>"]), "[yes](q)", "<i>no</i>")
    return frame


def as_the_page_gives(model, table):
    """The CSV for a file of the user's own: with reasons, and without the random draw."""
    scored = model.predict(table, reasons=3)
    return scored.select(columns=[name for name in scored.frame if name not in ("sampled", "sampled_2")]).to_csv()
