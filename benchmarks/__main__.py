"""Prints the table in docs/performance.md."""

import argparse
import os
import platform

from . import (
    acting,
    command,
    crowd,
    firth,
    hand,
    in_browser,
    memory,
    neighbours,
    python_calls,
    refits,
    training,
    tuning,
    workbooks,
)

PARTS = {
    "training": training.against_the_textbook,
    "fit": python_calls.best_fit,
    "penalty": tuning.choosing_a_strength,
    "refits": refits.tests_and_crude_ratios,
    "firth": firth.against_firthmodels,
    "tails": firth.heavy_tails,
    "csv": python_calls.csv_to_csv,
    "workbooks": workbooks.reading_and_writing,
    "reasons": acting.reasons_and_top_rows,
    "report": acting.whole_report,
    "command": command.scoring_command,
    "page": in_browser.responsiveness,
    "hand": hand.dragging,
    "job": in_browser.whole_job,
    "class": crowd.classroom,
    "budget": memory.within_the_budget,
    "neighbours": neighbours.beside_heavy_work,
    "memory": memory.after_visitors,
}

parser = argparse.ArgumentParser("python3 run.py bench")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all of them by default")
chosen = parser.parse_args().parts or list(PARTS)
if not set(chosen) <= PARTS.keys():
    parser.error(f"the parts are {', '.join(PARTS)}")
print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}\n")
print("| What | Logit Lab | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|")
for part in chosen:
    for result in PARTS[part]():
        print(result.row(), flush=True)
