import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from helpers import case, random_frame, text_table
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, fit, read_table
from core.evaluate.second_file import known_rows


@pytest.fixture(scope="module")
def model():
    return fit(case("na_is_a_place"), "cured")


def rows_of(data, separator=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=separator))


def test_new_rows_come_back_as_typed_with_notes(model):
    scored = model.predict(case("new_rows"))
    frame = scored.frame
    assert list(frame)[-4:] == ["probability", "predicted", "sampled", "note"]
    assert frame.probability[0] == pytest.approx(0.375340, abs=1e-6)
    assert frame.note[0] == ""
    assert all(word in note for word, note in zip(["LATAM", "median", "far outside"], frame.note[1:], strict=True))
    rows = rows_of(scored.to_csv())
    assert rows[1][:6] == ["9007199254740993117", "None", "NA", "00420", "0.50", "'=1+1"]
    assert rows[4][5] == "-3.5"
    assert [float(row[6]) for row in rows[1:]] == frame.probability.tolist()
    assert (scored.sheet.formula_count, scored.sheet.fragile_columns) == (1, ["ticket", "postcode"])
    cells = openpyxl.load_workbook(io.BytesIO(scored.to_xlsx())).active[2]
    assert [cell.value for cell in cells[:6]] == ["9007199254740993117", "None", "NA", "00420", 0.5, "=1+1"]
    assert cells[5].data_type == "s"


def test_an_unknown_level_takes_the_frequency_weighted_mean_effect(model):
    z = model.predict(
        text_table("dose,region,cover\n" + "".join(f"0.5,{r},Basic\n" for r in ["APAC", "EU", "NA", "", "Mars"]))
    ).z
    np.testing.assert_allclose(z[3:], np.average(z[:3], weights=[13, 13, 14]))


def test_the_second_file_may_be_written_another_way(model):
    expected = model.predict(text_table("dose,region,cover\n0.5,NA,None\n0.25,EU,Basic\n")).probability
    scored = model.predict(text_table("COVER ;extra;Region;Dose\nnone;x;na;0,5\n basic;y;eu;0,25\n"))
    np.testing.assert_array_equal(scored.probability, expected)
    assert rows_of(scored.to_csv(), ";")[1][3:5] == ["0,5", str(expected[0]).replace(".", ",")]


def test_the_model_guides_what_a_second_file_cannot_show():
    frame = random_frame(1).assign(huge=lambda f: f.huge.round(), tied=lambda f: "00" + f.tied.astype(str))
    model = fit(read_table(frame), "y", features=["huge", "tied"])
    expected = model.predict(text_table("huge,tied\n512345,002\n")).frame
    found = model.predict(text_table("huge;tied\n512,345;2\n")).frame
    assert (found.probability[0], found.note[0]) == (expected.probability[0], "")


def test_a_missing_feature_is_refused_by_name_and_an_empty_one_is_filled(model):
    with pytest.raises(InputError, match="“dose”"):
        model.predict(text_table("region,cover\nEU,None\n"))
    assert model.predict(text_table("dose,region,cover\n,EU,None\n,EU,Basic\n")).frame.note.str.contains("median").all()


def test_a_users_column_is_never_overwritten(model):
    frame = model.predict(text_table("dose,region,cover,Probability,note\n0.5,EU,None,mine,also\n")).frame
    assert (frame.Probability[0], frame.note[0]) == ("mine", "also")
    assert 0 < frame.probability_2[0] < 1


def test_the_target_is_used_where_the_file_has_it(model):
    assert known_rows(model.predict(case("new_rows"))) is None
    scored = model.predict(text_table("dose,region,cover,Cured\n0.5,EU,None,YES\n0.5,EU,None,no\n"))
    assert known_rows(scored).y.tolist() == [1, 0]


CELLS = st.lists(st.text("=+-@\t\r\n \",;|'a1é.", min_size=1, max_size=6), min_size=1, max_size=8)


@given(CELLS, st.sampled_from(",;\t"))
def test_an_apostrophe_is_the_only_change_to_a_cell_and_no_formula_survives(cells, separator):
    frame = pd.DataFrame({"dose": 0.5, "age": 40, "=remark": ["plain", "words", "first", *cells]})
    data = frame.to_csv(index=False, sep=separator, quoting=csv.QUOTE_ALL).encode()
    scored = fit(case("clean"), "cured").predict(read_table(data))
    written = [row[2] for row in rows_of(scored.to_csv(), separator.replace("\t", ","))]
    typed = ["=remark", *frame["=remark"]]
    assert all(new in (old, f"'{old}") for old, new in zip(typed, written, strict=True))
    assert scored.sheet.formula_count == sum(old != new for old, new in zip(typed, written, strict=True))
    for cell in written:
        assert not cell.startswith(("=", "@", "\t", "\r"))
        assert not (cell.startswith(("+", "-")) and "a" in cell)


def test_a_big_file_keeps_its_order_across_batches():
    frame = random_frame(2, 150_000)
    table = read_table(frame.to_csv(index=False).encode())
    scored = fit(table, "y").predict(table)
    back = pd.read_csv(io.BytesIO(scored.to_csv()))
    pd.testing.assert_frame_equal(back[list(frame)], frame)
    np.testing.assert_array_equal(back.probability, scored.probability)
    assert back.sampled.mean() == pytest.approx(back.probability.mean(), abs=0.005)


DOSES = ["0.1", "0.9", "0.4", "0.7", "0.3", "0.6"]  # their sum is 3
AGES = [31, 62, 45, 58, 27, 47]  # their sum is 270, and their mean 45
PEOPLE = ["Li", "Okafor", "Berg", "Diaz", "Novak", "Rao"]
ROWS = [f"{n},{d},{a},{c}" for n, d, a, c in zip(PEOPLE, DOSES, AGES, ["no", "yes"] * 3, strict=True)]
HEADER = "name,dose,age,cured"


@pytest.fixture(scope="module")
def by_age():
    return fit(case("clean"), "cured")


def with_foot(*foot):
    return text_table("\n".join([HEADER, *ROWS, *foot]) + "\n")


@pytest.mark.parametrize(
    "last",
    [
        "Sum,0.2,52,yes",
        "Average,0.5,45,no",  # the means by chance, but it has a class
        "Average,0.8,33,",
        "Sum,0.2,,",
        "Total,0.2,52,",
        "Max,0.9,40,",
        "Mary Ann,,,",
    ],
)
def test_a_case_at_the_foot_is_data_whatever_its_first_word(by_age, last):
    table = with_foot(last)
    assert len(table) == 7
    assert by_age.predict(table).frame.probability.notna().tolist() == [True] * 7


def test_a_last_rating_of_average_is_data_beside_a_class_of_0_or_1():
    table = text_table("rating,stars,back\nGood,4,1\nPoor,2,0\nGood,5,1\nPoor,1,0\nGood,3,1\nAverage,3,1\n")
    assert table.frame.rating.tolist()[-1] == "Average"


@pytest.mark.parametrize(
    "foot",
    [
        ["Total,3,270,"],
        ["Sum,3.0,270,3"],
        ["Average,0.5,45,"],
        ["Mean:,0.50,45.0,50%"],
        ["Grand total,9.5,800,"],  # from before some rows were deleted
        ["Total (n=6),,,"],
        [",".join(["Figures are provisional"] * 4)],  # as a merged cell arrives
        ["Total,3,270,", "Average,0.5,45,", "Max,0.9,62,"],
        ["", "Total,3,270,", "Confidential,,,"],
        ["", "Exported on Monday,,,", "by the ward office,,,"],
        ["Total,3,270,", "Source: ward 3, 2024"],
    ],
)
def test_totals_and_remarks_are_no_cases_but_come_back(by_age, foot):
    table = with_foot(*foot)
    frame = by_age.predict(table).frame
    assert len(table) == 6
    assert frame.name.tolist() == [*PEOPLE, *(line.split(",")[0] for line in foot)]
    assert frame.probability.isna().tolist() == [False] * 6 + [True] * len(foot)
    assert [note.startswith("Not scored") for note in frame.note[6:]] == list(map(bool, foot))


def by_ward(subtotal, sizes):
    """Lines of cases with a subtotal under each ward, and whether each line is a case."""
    random, lines = np.random.default_rng(2), []
    for ward, size in zip(("North", "South", "East", "West"), sizes, strict=False):
        doses, ages, cured = random.integers(1, 99, size) / 100, random.integers(20, 70, size), np.arange(size) % 2
        lines += [(f"{ward},p,{d},{a},{c}", True) for d, a, c in zip(doses, ages, cured, strict=True)]
        sums = {"dose": doses.sum(), "age": ages.sum(), "cured": cured.sum(), "mean": ages.mean()}
        lines += [(line, False) for line in subtotal.format(ward=ward, **sums).split("\n")]
    return lines


@pytest.mark.parametrize("sizes", [(8, 9, 7, 6), (2, 3, 1, 3), (12, 10)])
@pytest.mark.parametrize("last", [[], ["Grand Total,,,9999,"]])
@pytest.mark.parametrize(
    "subtotal",
    [
        "Subtotal,,{dose:.2f},{age},{cured}",
        "{ward} Total,,,{age},",
        "{ward},Sub-total,{dose:.2f},{age},{cured}",
        ",Summe {ward},{dose:.2f},{age},{cured}\n",
        "{ward} Average,,,{mean:.1f},",
        "Total,,{dose:.2f},{age},{cured}\nMean,,,{mean:.1f},",
    ],
)
def test_subtotals_are_no_cases_but_come_back_in_their_places(by_age, subtotal, last, sizes):
    lines, are_cases = zip(*by_ward(subtotal, sizes), *((line, False) for line in last), strict=True)
    table = text_table("\n".join(["ward,name,dose,age,cured", *lines]))
    assert fit(table, "cured", features=["age"]).row_count == len(table) == sum(sizes)
    scored = by_age.predict(table).frame.probability.notna().tolist()
    assert scored == list(are_cases[: len(lines) - (not lines[-1])])


def test_subtotals_within_subtotals_and_in_full_rows():
    inner = ["N,a,3,1", "N,a,5,0", "N,a Total,8,1", "N,b,2,1", "N,b,9,1", "N,b Total,11,2"]
    outer = [*inner, "N Total,,19,3"]
    for lines, cases in ((inner * 2, 8), (outer * 3, 12)):
        assert len(text_table("\n".join(["region,town,age,y", *lines]))) == cases


@pytest.mark.parametrize("share", [0.02, 0.1, 0.4])
@pytest.mark.parametrize("word", ["Average", "Total", "Subtotal gastrectomy", "Sum"])
def test_a_label_such_as_average_among_the_data_is_no_subtotal(word, share):
    for seed in range(10):
        random = np.random.default_rng(seed)
        labels = random.choice([word, "Other", "Third"], 60, p=[share, 0.5, 0.5 - share])
        frame = pd.DataFrame({"kind": labels, "stars": random.integers(1, 6, 60), "y": random.integers(0, 2, 60)})
        assert len(text_table(frame.to_csv(index=False) + "Other,1,1\n")) == 61


def test_a_total_under_a_case_named_sum_counts_that_case():
    assert with_foot("Sum,1,30,no", "Average,0.57,42.9,").frame.name.tolist() == [*PEOPLE, "Sum"]


def test_every_row_is_in_its_place_in_the_frame_and_both_files(by_age):
    lines = [HEADER, "", *ROWS[:2], ",,,", "", ROWS[2], HEADER, *ROWS[3:], "", "Total,3,270,"]
    scored = by_age.predict(text_table("\n".join(lines) + "\n\n,,,\n"))
    plain = dict(zip(PEOPLE, by_age.predict(with_foot()).probability, strict=True))
    names = [line.split(",")[0] for line in lines[1:]]
    expected = [plain.get(name, np.nan) for name in names]
    assert len(scored.probability) == 6
    assert [row[:4] for row in rows_of(scored.to_csv())] == [(line or ",,,").split(",") for line in lines]
    for frame in (
        scored.frame,
        pd.read_csv(io.BytesIO(scored.to_csv())),
        pd.read_excel(io.BytesIO(scored.to_xlsx()), engine="openpyxl"),
    ):
        assert frame.name.fillna("").tolist() == names
        np.testing.assert_allclose(frame.probability, expected)
        assert frame.predicted.fillna("").astype(bool).tolist() == [name in plain for name in names]
    notes = dict(zip(names, scored.frame.note, strict=True))
    assert (notes[""], notes["name"]) == ("", "Not scored: a repeated header.")
    assert notes["Total"] == "Not scored: a totals row."


def test_a_workbooks_empty_rows_come_back(by_age):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["dose", "age"], [0.1, 31], [], [0.9, 62], [], [], [0.4, 45], ["Total", 138]]:
        book.active.append(row)
    book.save(stream)
    back = openpyxl.load_workbook(io.BytesIO(by_age.predict(read_table(stream.getvalue())).to_xlsx())).active
    assert [cell.value for cell in back["B"]] == ["age", 31, None, 62, None, None, 45, 138]
    assert [cell.row for cell in back["C"][1:] if cell.value] == [2, 4, 7]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_empty_line_in_a_one_column_file_is_a_row(end):
    model = fit(case("clean"), "cured", features=["age"])
    scored = model.predict(text_table(end.join(["age", "31", "", "62", "45", ""])))
    assert [row[0] for row in rows_of(scored.to_csv())] == ["age", "31", "", "62", "45"]
