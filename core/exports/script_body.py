"""The end of an exported script. It is a module so that the linter and the type checker read it."""

import csv
import math
import re
import sys
from typing import Any

from ..tables.sheet import FORMULA, SIGNED_NUMBER
from ..tables.spelling import label_key, name_key, number_label, number_style, parse_date, parse_number

MODEL: dict[str, Any] = {}


# The script starts here.
def numbers_in(cells: list[str], feature: dict[str, Any]) -> list[float]:
    """Where 1,234 or 45% can be read in two ways, the training range picks one."""
    proven, unit, unsure = number_style(cells)
    readings = [[parse_number(cell, mark, unit) for cell in cells] for mark in (".," if unsure else proven or ".")]
    if (unit == "%") != (feature.get("unit") == "%"):
        readings.append([value / 100 if unit == "%" else value * 100 for value in readings[0]])
    low, high = feature.get("low", -math.inf), feature.get("high", math.inf)
    return max(readings, key=lambda values: sum(low <= value <= high for value in values))


def read(cells: list[str], feature: dict[str, Any]) -> list[Any]:
    """A standardised number for each cell, or the number of its level, or None for an unknown level."""
    if feature["type"] == "quantity":
        values = numbers_in(cells, feature)
        if feature["is_date"]:
            orders = (feature["day_first"], not feature["day_first"])
            readings = [[parse_date(cell, order) for cell in cells] for order in orders]
            values = min(readings, key=lambda days: sum(map(math.isnan, days)))
        known = [feature["median"] if math.isnan(v) or v in feature["missing_codes"] else v for v in values]
        return [(value - feature["centre"]) / feature["scale"] for value in known]
    level_of = {label_key(level): place for place, level in enumerate(feature["levels"])}
    level_of |= {label_key(label): level_of["(rare levels)"] for label in feature["pooled"]}
    level_of = {key.lstrip("0") or "0": level for key, level in level_of.items() if key.isdigit()} | level_of
    labels = map(number_label, numbers_in(cells, feature)) if feature["coded"] else cells
    return [level_of.get(label_key(label)) for label in labels]


def log_odds(row: tuple[Any, ...]) -> float:
    z = MODEL["weights"][0]
    for term, weight in zip(MODEL["terms"], MODEL["weights"][1:], strict=True):
        product = 1.0
        for place, k in term["factors"]:
            feature, value = MODEL["features"][place], row[place]
            if feature["type"] == "quantity":
                product *= math.prod([value] * k)
            else:  # an unknown level has the levels' frequency-weighted mean effect
                product *= feature["shares"][k] if value is None else value == k
        z += weight * (product - term["mean"]) / term["scale"]
    return float(z)


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if re.search(FORMULA, cell) and not re.search(SIGNED_NUMBER, cell) else cell


def main(source: str, destination: str | None = None) -> None:
    with open(source, encoding="utf-8-sig", newline="") as file:
        lines = file.readlines()
    separator = max(",;\t|", key=lambda mark: len(next(csv.reader(lines, delimiter=mark), [])))
    header, *rows = [row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()] or [[]]
    for number, row in enumerate(rows, start=1):
        if len(row) < len(header) or "".join(row[len(header) :]).strip():
            sys.exit(f"Row {number} has {len(row)} cells, and the header has {len(header)}.")
    keys, columns = [name_key(name) for name in header], []
    for feature in MODEL["features"]:
        name = feature["name"]
        if name_key(name) not in keys:
            sys.exit(f"The model needs the column {name!r}, which this file does not have.")
        place = header.index(name) if name in header else keys.index(name_key(name))
        columns.append(read([row[place] for row in rows], feature))

    added = ["probability", "predicted"]
    while set(added) & set(header):
        added = [f"{name}_2" for name in added]
    decimal = "," if separator == ";" and re.search(r"\d,\d", "".join(lines[1:50])) else "."
    with open(destination or sys.stdout.fileno(), "w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(as_text, header + added))
        for row, *values in zip(rows, *columns, strict=True):
            p = 1 / (1 + math.exp(min(-log_odds(tuple(values)), 700)))
            label = MODEL["labels"][p >= MODEL["threshold"]]
            writer.writerow(map(as_text, [*row[: len(header)], repr(p).replace(".", decimal), label]))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
