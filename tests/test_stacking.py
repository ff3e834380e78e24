import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import case

from core import InputError, fit, read_table
from core.tables import stacking
from core.tables.formats.sources import grid_of
from core.tables.meaning import typed
from core.tables.options import ReadOptions
from core.tables.shape.grid import cleaned
from core.types import silent


def file_of(cells, separator=","):
    return "".join(f"{a}{separator}{b}\n" for a, b in [("size", "ward"), *((cell, "east") for cell in cells)]).encode()


def sizes(*files):
    return read_table([file_of(cells) for cells in files])["size"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["45%", "20%", "80%"], ["0.45", "0.3", "1"]),
        (["45%", "20%", "80%"] * 5, ["0.45", "pending", "pending"]),
        (["0.5%", "20%", "60%"], ["0.55", "0.6", "0.9"]),
        (["90%", "120%", "1%"], ["0.95", "1.1", "1.3"]),
        (["70 kg", "55 kg", "90 kg"], ["154 lb", "120 lb", "80 lb"]),
        (["70 kg", "55 kg", "90 kg"], ["154", "120", "190"]),
        (["$5", "$7", "$9"], ["€5", "€7", "€9"]),
    ],
)
def test_two_scales_are_refused_by_name_in_either_order(one, other):
    for files in ([one, other], [other, one], [["", ""], one, other]):
        with pytest.raises(InputError, match=r"cannot be stacked.*“size”"):
            sizes(*files)


@pytest.mark.parametrize(
    ("one", "other", "unit"),
    [
        (["45", "20", "80"], ["45%", "30%", "60%"], "%"),
        (["45", "20", "80"], ["45 kg", "30 kg", "60 kg"], "kg"),
        (["45 lb", "20 lb", "80 lb"], ["45 lbs", "30 lbs", "60 lbs"], "lb"),
    ],
)
def test_one_scale_written_in_two_ways_is_stacked(one, other, unit):
    column = sizes(one, other)
    assert (column.values.tolist(), column.unit) == ([45, 20, 80, 45, 30, 60], unit)


def test_a_file_whose_column_is_empty_leaves_the_others_their_decimal_marks():
    table = read_table([file_of(["", ""]), file_of(["1.5", "2.5"]), file_of(["3,5", "4,5"], ";")])
    np.testing.assert_array_equal(table["size"].values, [np.nan, np.nan, 1.5, 2.5, 3.5, 4.5])


def test_the_other_files_settle_a_date_order_only_if_they_agree():
    day_first, month_first, either = ["25/01/2024", "26/01/2024"], ["01/27/2024", "01/28/2024"], ["01/02/2024"] * 2
    settled = read_table([file_of(day_first), file_of(either)])
    assert (settled.frame["size"].iloc[-1], settled["size"].doubt) == (pd.Timestamp("2024-02-01"), "")
    assert sizes(day_first * 2, month_first, either).doubt


def test_each_files_rows_keep_their_places():
    first = b"dose,age\n0.1,31\n\n0.9,62\nTotal,93\n"
    last = b"AGE;DOSE\n45;0,4\n;\n58;0,7\n"
    table = read_table([first, pd.DataFrame({"dose": [0.3], "age": [27]}), last, first])
    scored = fit(case("clean"), "cured").predict(table)
    ages = ["31", "", "62", "93", "27", "45", "", "58", "31", "", "62", "93"]
    assert len(table) == 7
    assert scored.frame.age.tolist() == ages
    assert pd.read_excel(io.BytesIO(scored.to_xlsx()), engine="openpyxl").probability.isna().tolist() == [
        a in ("", "93") for a in ages
    ]


def declared_for_the_stack(monkeypatch, *files):
    """The grid that is typed, for files given as their cells and what they declare."""
    options, seen = ReadOptions(), []
    grids = [replace(cleaned(grid_of(file_of(cells), options, silent)), **declared) for cells, declared in files]
    monkeypatch.setattr(stacking, "typed", lambda grid, *rest: seen.append(grid) or typed(grid, *rest))
    stacking.stacked([typed(grid, options, silent) for grid in grids], options, grids)
    return seen[0]


def test_what_the_files_declare_holds_for_the_stack(monkeypatch):
    one = {"codes": {"size": {"small": 1, "large": 3}}, "missing": {"size": ("refused",)}, "categorical": {"size"}}
    other = {"codes": {"size": {"small": 1, "medium": 2}}, "missing": {"size": ("unsure",)}}
    grid = declared_for_the_stack(monkeypatch, (["small", "large"] * 2, one), (["small", "medium"] * 2, other))
    assert list(grid.codes["size"].items()) == [("small", 1), ("medium", 2), ("large", 3)]
    assert (grid.missing, grid.categorical) == ({"size": ("refused", "unsure")}, {"size"})


def test_codes_are_not_stacked_under_their_labels(monkeypatch):
    labelled = ["small", "large"] * 2, {"codes": {"size": {"small": 1, "large": 2}}}
    with pytest.raises(InputError, match="“size” has bare codes in file 2"):
        declared_for_the_stack(monkeypatch, labelled, (["1", "2"], {}))
