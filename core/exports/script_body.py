"""The end of an exported script. It is a module so that the linter and the type checker read it."""

import csv
import math
import re
import sys
from datetime import datetime
from itertools import pairwise
from statistics import median_low
from typing import Any

from ..tables.writing.sheet import FORMULA, SIGNED_NUMBER

MODEL: dict[str, Any] = {}
FACTORS: dict[tuple[int, int], Any] = {}
CODE = COMPANION = TOTAL = ""

# The script starts here.
NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?"
DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}(:[0-9]{2})?)?"
MIN, MAX = min, max  # the formulas in FACTORS are those of a spreadsheet


def LN(x: float) -> float:
    return math.log(x) if x > 0 else math.nan


class NotPlain(Exception):
    """Logit Lab might read this in another way, so the script gives no answer."""


def number_in(cell: str, feature: dict[str, Any]) -> float:
    if not re.fullmatch(NUMBER, cell) or abs(float(cell)) > 1e100:
        raise NotPlain("is not a plain number")
    value = float(cell)
    if value in feature["missing_codes"]:
        return float(feature["median"])
    outside = not feature["low"] <= value <= feature["high"]
    is_far = abs(2 * value - feature["low"] - feature["high"]) >= 2 * (feature["high"] - feature["low"])
    codes = (CODE, COMPANION) if is_far or feature["missing_codes"] else (CODE,)
    if outside and any(re.fullmatch(code, f"{value:.15g}") for code in codes):
        raise NotPlain("could be a code for a missing value")
    if outside and re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", cell):
        raise NotPlain("could have a thousands mark")
    return value


def days_in(cell: str) -> float:
    try:
        if re.fullmatch(DATE, cell):
            return (datetime.fromisoformat(cell) - datetime(1970, 1, 1)).total_seconds() / 86400
    except ValueError:
        pass
    raise NotPlain("is not a date such as 2024-01-31")


def level_in(cell: str, feature: dict[str, Any]) -> int | None:
    levels = feature["levels"]
    several = dict.fromkeys(feature["pooled"], "(rare levels)") | dict(feature["merged"])
    label = cell or "(blank)"
    if label in several:
        return int(levels.index(several[label]))
    if cell and (label not in levels or label in several.values()):
        raise NotPlain("is not one of the model's levels")
    return levels.index(label) if label in levels else None


def read(cell: str, feature: dict[str, Any]) -> float | None:
    """A standardised number, or the number of a level, or None for a missing level."""
    if feature["type"] == "category":
        return level_in(cell, feature)
    if cell and feature["unit"] == "%":  # a bare 0.45 could be 45%
        if not cell.endswith("%"):
            raise NotPlain("needs its % sign")
        cell = cell[:-1]
    value = feature["median"] if not cell else days_in(cell) if feature["is_date"] else number_in(cell, feature)
    return float((value - feature["centre"]) / feature["scale"])


def log_odds(row: list[Any]) -> float:
    z = MODEL["weights"][0]
    for term, weight in zip(MODEL["terms"], MODEL["weights"][1:], strict=True):
        product = 1.0
        for place, k in term["factors"]:
            feature, value = MODEL["features"][place], row[place]
            if feature["type"] == "quantity":
                product *= FACTORS[place, k](value)
            else:  # an unknown level has the levels' frequency-weighted mean effect
                product *= feature["shares"][k] if value is None else value == k
        z += weight * (product - term["mean"]) / term["scale"]
    return float(z)


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if re.search(FORMULA, cell) and not re.search(SIGNED_NUMBER, cell) else cell


def values_in(row: list[str], number: int, header: list[str], places: list[int]) -> list[Any]:
    if len(row) != len(header) or not "".join(row).strip():
        raise NotPlain(f"Row {number} is empty, or does not have the header's {len(header)} cells")
    if re.match(rf"({TOTAL})\b", next(filter(None, row)).strip(), re.IGNORECASE):
        raise NotPlain(f"Row {number} could be a totals row")
    values = []
    for place, feature in zip(places, MODEL["features"], strict=True):
        try:
            values.append(read(row[place], feature))
        except NotPlain as fault:
            raise NotPlain(f"In row {number}, {row[place]!r} under {header[place]!r} {fault}") from None
    return values


def place_of(feature: dict[str, Any], header: list[str]) -> int:
    def alike(name: str) -> list[str]:
        return [other for other in header if re.sub(r"[\W_]", "", other.lower()) == re.sub(r"[\W_]", "", name.lower())]

    name = feature["name"] if alike(feature["name"]) else feature["former_name"]
    if not name or header.count(name) != 1:
        raise NotPlain(f"The first row needs one column called {feature['name']!r}, between commas")
    if name in MODEL["names_of_another_unit"]:
        raise NotPlain(f"The model was trained on {feature['unit']}, which is not the unit in the name {name!r}")
    return header.index(name)


def check_for_group_labels(header: list[str], rows: list[list[str]]) -> None:
    """A pivot table writes a label only on its group's first row, and Logit Lab fills it down."""
    for at, name in enumerate(header[:5] if len(rows) >= 4 else []):
        written = [tuple(row[: at + 1]) for row in rows if row[at]]
        continues = all(row[at] or row[:at] == above[:at] for above, row in pairwise(rows))
        if rows[0][at] and continues and 2 <= len(set(written)) == len(written) <= 0.6 * len(rows):
            raise NotPlain(f"An empty cell under {name!r} could mean the same as the cell above")


def check_for_totals(rows: list[list[str]]) -> None:
    """Logit Lab leaves a row at either end unscored where it holds the others' sums or means."""
    ends = [(place, rows[:place]) for place in range(len(rows))[-3:]]
    heads = [(place, rows[size:]) for size in (1, 2, 3) for place in range(size)]
    for place, others in (*ends, *heads):
        if len(others) >= 4 and any(sums_up(cell, [row[at] for row in others]) for at, cell in enumerate(rows[place])):
            raise NotPlain(f"Row {place + 2} could be a totals row")


def sums_up(cell: str, column: list[str]) -> bool:
    if not re.fullmatch(NUMBER, cell):
        return False
    value, decimals = float(cell), len(cell.partition(".")[2])
    numbers = [float(text) for text in column if re.fullmatch(NUMBER, text)] or [value]
    total, rounding = math.fsum(numbers), 0.51 * 10.0**-decimals
    if abs(value) > 3 * max(map(abs, numbers)):
        return abs(value - total) <= rounding + 1e-9 * abs(total)
    is_the_mean = decimals > 0 and abs(value - total / len(numbers)) <= rounding
    return is_the_mean and all(round(number, decimals - 1) == number for number in numbers)


def check_for_ticks(cells: list[str], feature: dict[str, Any]) -> None:
    """Beside nothing but a yes, Logit Lab asks whether an empty cell is a no."""
    filled = set(cells) - {""}
    if feature["type"] == "quantity":
        could_be_ticks = feature["is_yes_no"] and set(map(float, filled)) == {1}
    else:
        labels = [*feature["levels"], *dict(feature["merged"])]
        could_be_ticks = len(filled) == 1 and len(feature["levels"]) <= 5 and "(blank)" not in labels
    if could_be_ticks and cells.count("") >= 2:
        raise NotPlain(f"An empty cell under {feature['name']!r} could be a box that is not ticked")


def check_the_scale(cells: list[str], feature: dict[str, Any]) -> None:
    """Logit Lab asks where most numbers could be shares and the model's percentages, or the other way round."""
    numbered = [(abs(float(cell)), number, cell) for number, cell in enumerate(cells, start=2) if cell]
    low, median, high = feature["low"], feature["median"], feature["high"]
    # It leaves out a missing code if this file shows it to be one.
    for codes in ((), feature["missing_codes"]):
        sized = [entry for entry in numbered if entry[0] and float(entry[2]) not in codes]
        if sized and len(numbered) > 1:
            size, number, cell = median_low(sized)
            learned_percentages = median >= 15 and high <= 150
            fits_times_100 = len(numbered) >= 10 and median / 2 <= 100 * size <= 2 * median
            is_too_small = size < low or (size < median / 10 and (learned_percentages or fits_times_100))
            learned_shares = high <= 1 or (high <= 1.5 and median / 2 <= size / 100 <= 2 * median)
            is_a_share = 2 < median <= 100 and size < 1 and is_too_small
            if is_a_share or (0 < median < 1 and 2 < size <= 100 and learned_shares):
                where = f"In row {number}, {cell!r} under {feature['name']!r}"
                raise NotPlain(f"{where} could be a share where the model learned percentages, or the reverse")


def main(source: str, destination: str | None = None) -> None:
    try:
        with open(source, encoding="utf-8-sig", newline="") as file:
            header, *rows = list(csv.reader(file, strict=True)) or [[]]
        while rows and not rows[-1]:
            rows.pop()
        places = [place_of(feature, header) for feature in MODEL["features"]]
        odds = [log_odds(values_in(row, number, header, places)) for number, row in enumerate(rows, start=2)]
        for place, feature in zip(places, MODEL["features"], strict=True):
            check_for_ticks([row[place] for row in rows], feature)
            if feature["type"] == "quantity" and not (feature["unit"] or feature["is_date"]):
                check_the_scale([row[place] for row in rows], feature)
        check_for_totals(rows)
        if any(not row[place] for row in rows for place in places):
            check_for_group_labels(header, rows)
    except (NotPlain, UnicodeError, csv.Error) as fault:
        sys.exit(f"{fault}. This script takes plain files only. For any other, use: logitlab score MODEL FILE -o OUT")
    except OSError as fault:
        sys.exit(str(fault))

    added = ["probability", "predicted", *["note"] * any(map(math.isnan, odds))]
    while set(added) & set(header):
        added = [f"{name}_2" for name in added]
    with open(destination or sys.stdout.fileno(), "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_text, header + added))
        for row, z in zip(rows, odds, strict=True):
            p = 1 / (1 + math.exp(min(-z, 700)))
            results = [repr(p), MODEL["labels"][p >= MODEL["threshold"]], ""]
            if math.isnan(z):
                results = ["", "", "Not scored: a value is one that the model cannot take, such as 0 for a log."]
            writer.writerow(map(as_text, row + results[: len(added)]))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
