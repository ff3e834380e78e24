"""Files whose meaning is easy to miss. The figures are from statsmodels, on what each file means."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import CASES, case, text_table

from core import InputError, fit, likely_targets, load_model, read_table
from core.prepare.targets import suggest_outcome, suggest_target

RIGHT = {
    "frequency_column.csv": (300, [-2.47486, 0.80021]),
    "successes_of_trials.csv": (300, [-2.47486, 0.80021]),
    "target_0_1_99.csv": (94, [-2.69195, 0.06417, 0.04370]),
    "target_yes_and_y.csv": (80, [-0.78134, 0.01468]),
    "plus_minus_target.csv": (80, [-0.89379, 0.01202, 0.44952]),
    "missing_code_9999.csv": (95, [-3.07452, 0.06881, 0.08837]),
    "stata_ext_binary.csv": (77, [-2.38973, 0.05829, 0.10576]),
    "one_day_two_days.csv": (200, [-2.40509, 0.25241]),
    "qualtrics_three_header_rows.csv": (40, None),
    "surveymonkey_two_header_rows.csv": (60, [-4.32214, 0.07659, -0.35498, 0.80844, 0.83746]),
    "merged_group_cells.xlsx": (None, [-4.16083, 0.07695, 1.02117, 0.27294]),
    "spaces_three_digits.txt": (80, [-2.24899, 0.01468]),
    "spaces_number_last.txt": (80, [-0.20262, -0.41842, -0.21349, 0.58212]),
    "trailing_semicolons.csv": (80, [-0.30125, 0.01460, -0.06870, -0.16725, -0.17403]),
    "dipstick_grades.csv": (80, None),
    "likert_word_ends.csv": (100, None),
    "below_detection_limit.csv": (100, None),
    "multiselect_codes.csv": (80, None),
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_first_model_is_the_right_one(name):
    table, (cases, estimates) = read_table(CASES / name), RIGHT[name]
    for model in (fit(table, likely_targets(table)[0]), fit(table, **suggest_target(table))):
        assert model.row_count == (cases or len(table))
        if estimates:
            assert sorted(model.coefficients.estimate) == pytest.approx(sorted(estimates), abs=1e-5)


def column_of(cells, name="x", separator=",", **options):
    frame = pd.DataFrame({"row": "k", name: cells})
    return read_table(frame.to_csv(index=False, sep=separator).encode(), header_row=1, **options)[name]


AGES = list(range(20, 62))


@pytest.mark.parametrize(
    ("others", "extra", "codes"),
    [
        (AGES, [999, 999], [999]),
        (AGES, [-99, -99, 9999, 9999], [-99, 9999]),
        (AGES, [998, 999, 999], [998, 999]),
        (range(60, 90), [-1, -1], [-1]),
        (range(20, 90), [99, 99, 999, 999], [999]),
        (AGES, [99] * 5, [99]),
        (range(0, 5000, 50), [-99], []),
        (range(11), [-7], []),
        (AGES, [-999.25] * 2, [-999.25]),
        (range(0, 600_000, 9000), [999_999] * 2, [999_999]),
        ([1, 2] * 9, [7, 9], [7, 9]),
        ([0, 1, 2] * 6, [9, 9], [9]),
        ([1, 2] * 9, [-1], [-1]),
        ([0, 1] * 2, [99], [99]),
        (range(30), [77, 77], []),
        (AGES, [999], []),
        (AGES, [999, 999, 2750], [999]),
        (AGES, [995, 998, 999, 999], [995, 998, 999]),
        ([*range(11)] * 2, [66, 77, 88, 99], [66, 77, 88, 99]),
        ([1, 2, 3, 4, 5] * 4, [-66, -77, -99], [-99, -77, -66]),
        ([*range(18, 89)] * 2, [], []),
        (range(100), [99, 99], []),
        ([0.5, 2.25, 7.5] * 9, [99.9, 99.9], [99.9]),
        ([1, 2, 3, 4, 5] * 4, [99], [99]),
        ([1, 2] * 9, [9, 9], [9]),
        ([0, 1, 2, 3, 4] * 4, [9, 9], []),
        ([1, 3] * 9, [9, 9], []),
        ([9, 19, 29, 49] * 4, [99, 99], []),
        ([0, 1] * 9, [-1, -1], []),
        (range(-90, 90, 5), [-99, -99], []),
    ],
)
def test_a_code_is_missing_only_where_it_is_far_from_the_rest(others, extra, codes):
    cells = [*others, *extra]
    column = column_of(cells)
    assert sorted({cell for cell, gap in zip(cells, column.missing, strict=True) if gap}) == codes
    assert all(f"{code} (" in " ".join(column.notes) for code in codes)
    assert column_of(cells, missing={"x": []}).values.tolist() == cells


def test_codes_in_a_second_file_go_by_the_training_data():
    model = fit(case("missing_code_9999"), "y")
    assert "median" in model.predict(text_table("age,score\n9999,5\n")).frame.note[0]
    frame = pd.DataFrame({"x": range(120), "y": [0, 1, 1] * 40})
    scored = fit(read_table(frame), "y").predict(text_table("x\n" + "1\n2\n3\n99\n" * 5))
    assert scored.frame.note.tolist() == [""] * 20


def test_a_lone_outlier_is_pointed_out_and_kept():
    column = column_of([*AGES, 4500])
    assert (column.values[-1], "4,500 (row 43)" in column.notes[0].replace("4500", "4,500")) == (4500, True)
    assert column_of(np.random.default_rng(1).lognormal(size=500).round(2)).notes == ()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["<0.5", "0.7", "1.5", "<0.5", "> 20", *range(2, 16)], [0.25, 0.7, 1.5, 0.25, 20]),
        (["<0.5"] * 30 + [n / 2 for n in range(1, 21)], [0.25] * 30),
        (["<LOD", "not detected", *AGES], [0, 0]),
        (["58:30", "59:45", "1:00:15", "1:05:00"], [58.5, 59.75, 60.25, 65]),
        ([" $-   ", "$5.50", "$12.00"], [0, 5.5, 12]),
        (["45%", "0.3", "12%"], [45, 30, 12]),
        (["90+", *AGES], [90]),
        (["65 or older", "65 and over", "Over 70", "65 years or older", "65+ years", *AGES], [65, 65, 70, 65, 65]),
        (["Less than 1 year", "More than 50 years"] * 9 + [*range(1, 51)], [0.5, 50]),
        (["Less than 6 months", "Over 50 years", *range(1, 51)], [0.25, 50, 1]),
        (["Less than 6 months", *range(1, 51)], [np.nan, 1]),
        (["under 2", "2 or fewer", "at least 70", *AGES], [1, 1, 70]),
        (["1 day", "2 days", "3days", "2 weeks", "5 days"], [1, 2, 3, 14, 5]),
        (["1 year", "18 months", "2 yrs", "3 years", "4 years"], [1, 1.5, 2, 3, 4]),
        ([".a", 1.5, ".z", 2.5], [np.nan, 1.5, np.nan, 2.5]),
    ],
)
def test_real_values_are_not_called_missing(cells, values):
    np.testing.assert_allclose(column_of(cells).values[: len(values)], values)


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["++", "-", "+", "+/-"], ("-", "+/-", "+", "++")),
        (["–", "1+", "2+"], ("–", "1+", "2+")),
        (["Never", *[2, 3, 4] * 5, "Always"], ("2", "3", "4", "Always", "Never")),
        (["none", "yes"], ("none", "yes")),
        (["none", "yes", "no"], ("no", "none", "yes")),
        (["None", "Y", "N"], ("N", "None", "Y")),
        (["none", "no"], ("no", "none")),
        (["x", None, None], ("(blank)", "x")),
        (["1", None], ("(blank)", "1")),
        (["Bike", None], ("(blank)", "Bike")),
        (["Y", "yes", "TRUE", "1", "checked", "n", "No", "0", "false"], ("No", "yes")),
        (["n", "y", "w", "t"], ("n", "t", "w", "y")),
        (["F", "M", "N"], ("F", "M", "N")),
        (["1", "2", "3", "1,2", "2,3", "1,3"], ("1", "1,2", "1,3", "2", "2,3", "3")),
        (["1", "2", "3", "4"] * 3 + ["1;2"], ("1", "1;2", "2", "3", "4")),
        (["Junior 2020", "Marketing 2021", "Decade 1990"], ("Decade 1990", "Junior 2020", "Marketing 2021")),
        (["Zimmerer", "Bauern", "Ärzte", "Øst"], ("Ärzte", "Bauern", "Øst", "Zimmerer")),
        (["Under 18", "18-64", "65 or older"], ("Under 18", "18-64", "65 or older")),
        (["Under 65", "65 or older"], ("Under 65", "65 or older")),
        (["0", "1", "2", "3 or more"], ("0", "1", "2", "3 or more")),
        (["A", "B", "Absent", "Excused"], ("A", "Absent", "B", "Excused")),
        (["S", "Small", "Large", "L"], ("Large", "Small")),
        (["2G", "3G", "4G"], ("2G", "3G", "4G")),
        (["M", "male", "Female", "f"], ("Female", "male")),
        (["ward 10", "Ward 2"], ("Ward 2", "ward 10")),
        (["65+", "under 18", "18-34", "100+"], ("under 18", "18-34", "65+", "100+")),
    ],
)
def test_labels_are_read_and_sorted_as_a_person_would(cells, labels):
    column = column_of(cells * 6)
    assert (column.kind, column.labels.names, column.missing_count) == ("category", labels, 0)


@pytest.mark.parametrize("cells", [["north"] * 30 + [None], ["late"] + [None] * 30, ["no", None] * 9, ["a", "b", "-"]])
def test_gaps_stay_gaps(cells):
    assert column_of(cells).missing_count == sum(cell in (None, "-") for cell in cells)


def test_none_is_a_gap_only_where_a_program_wrote_it():
    assert [column_of([*pair, "None"] * 6).missing_count for pair in (("True", "False"), ("M", "F"))] == [6, 6]
    table = text_table("age,smokes,pain\n" + "31,yes,mild\nNone,no,None\n45,None,severe\n52,no,mild\n" * 5)
    assert [column.missing_count for column in table.columns] == [5, 5, 0]


def test_lists_of_answers_or_decimal_commas_is_a_question_only_where_both_are_likely():
    assert column_of(["1,5", "2", "2,5", "3,5"], separator=";").values.tolist() == [1.5, 2, 2.5, 3.5]
    unclear = ["1,2", "2", "2,4", "3,4", "1,3"]
    assert "one number or two answers" in column_of(unclear, separator=";").doubt
    assert column_of(unclear, separator=";", types={"x": "number"}).values[0] == 1.2
    table = case("multiselect_codes")
    assert "0." in fit(table, "bought").predict(table).to_csv().decode().splitlines()[1]


def answers(*labels):
    return read_table(pd.DataFrame({"x": np.arange(12 * len(labels)) % 5, "said": labels * 12}))


@pytest.mark.parametrize("other", ["Don’t know", "Prefer not to say", "Maybe", "refused"])
def test_a_third_answer_joins_no_class_until_it_is_put_there(other):
    table = answers("Yes", "No", other, "Y")
    for options in ({}, {"positive": "y"}, suggest_target(table)):
        model = fit(table, **{"target": "said"} | options)
        assert (model.row_count, model.outcome.positive, model.outcome.negative) == (36, ("Yes",), ("No",))
        assert f"“{other}” is in neither class" in model.notes[0]
    assert fit(table, "said", negative=["No", other]).row_count == 48
    assert fit(table, "said", positive=["Yes", other]).outcome.negative == ("No",)


def test_the_labels_on_each_side_are_stated():
    assert (
        "“a” or “c”. “unknown” is in neither" in fit(answers("a", "b", "c", "unknown"), "said", positive="b").notes[0]
    )
    assert "2 and 3. The negative class is 0 and 1" in fit(answers(0, 1, 2, 3), "said", cut=1).notes[0]
    with pytest.raises(InputError, match="only one class"):
        fit(answers("Yes", "Don't know"), "said")
    with pytest.raises(InputError, match="both positive and negative"):
        fit(answers("a", "b", "c"), "said", positive="a", negative=["a", "b"])


SPELLINGS = [("FALSE", "TRUE"), ("0", "1"), ("n", "y"), ("No", "Yes"), ("Unchecked", "Checked")]


@pytest.mark.parametrize("trained", [*SPELLINGS, ("", "x"), ("none", "yes")])
@pytest.mark.parametrize("scored", SPELLINGS)
def test_yes_and_no_are_one_pair_between_files(trained, scored):
    frame = pd.read_csv(CASES / "member_true_false.csv")
    frame["member"] = np.where(frame.member, trained[1], trained[0])
    model = load_model(fit(text_table(frame.to_csv(index=False)), "y").to_json())
    found = model.predict(text_table(f"age,member\n40,{scored[1]}\n40,{scored[0]}\n")).frame
    assert (found.probability.tolist(), set(found.note)) == (pytest.approx([0.724494, 0.106001], abs=1e-6), {""})


def test_an_empty_cell_in_a_second_file_means_what_it_meant_in_training():
    second = text_table("age,member\n" + "40,TRUE\n40,\n40,FALSE\n" * 6)
    assert "Missing member" in fit(case("member_true_false"), "y").predict(second).frame.note[1]


def test_percentages_are_scored_alike_however_they_are_stored():
    model = fit(case("percent"), "bought")
    shares = pd.read_excel(CASES / "percent_second_file.xlsx", engine="openpyxl")
    with pytest.raises(InputError, match=r"would call 30%, or 0\.3%"):
        model.predict(read_table(shares))
    for table in (
        read_table(CASES / "percent_second_file.xlsx"),
        read_table(shares, types={"discount": "number, times 100"}),
    ):
        assert model.predict(table).probability[[0, -1]] == pytest.approx([0.087771, 0.983910], abs=1e-6)


def model_of(cells):
    frame = pd.DataFrame({"v": cells, "z": np.arange(len(cells)) % 7 + 0.5, "y": np.arange(len(cells)) % 3 // 2})
    return fit(text_table(frame.to_csv(index=False)), "y", features=["v", "z"])


def values_used(model, cells, **options):
    second = text_table("v,z\n" + "".join(f"{cell},0.5\n" for cell in cells), **options)
    return model.recipe.read(second)[0].tolist()


@pytest.mark.parametrize(
    ("trained", "second", "used"),
    [
        (range(60), ["45%", "75%", "90%"], [45, 75, 90]),
        (np.arange(1, 60) / 100, ["0.5%", "0.4%", "30%", "1%"], [0.005, 0.004, 0.3, 0.01]),
        ([f"{n}%" for n in range(5, 60)], [0.45, 0.3, 0.65], [45, 30, 65]),
        ([f"{n}%" for n in range(60)], [45, 0.5], [45, 0.5]),
        (np.arange(10, 3000, 40) + 0.25, [1.234, 20], [1.234, 20]),
        (range(-5, 30), [-8, -8, *range(10)], [-8, -8, *range(10)]),
        (range(18, 90), [99, 99, *range(30, 40)], [99, 99, *range(30, 40)]),
        (range(18, 90), [999, 999, 30], [np.nan, np.nan, 30]),
        ([2.6, *np.arange(10, 100) / 100], ["45%", "80%"], [0.45, 0.8]),
        ([60, *np.arange(10, 100) / 100], ["45%"], [0.45]),
        (np.arange(20, 60) / 10, ["350%"], [3.5]),
        (np.arange(2, 30) / 10, ["1.5%"], [1.5]),
        ([f"0:{n}:30" for n in range(10, 60)], ["1:30:00", "42:30"], [90, 42.5]),
    ],
)
def test_a_second_files_values_go_by_the_training_data_and_not_by_each_other(trained, second, used):
    np.testing.assert_allclose(values_used(model_of(list(trained)), second), used)


@pytest.mark.parametrize(
    ("trained", "second", "said"),
    [
        (np.arange(1, 60) / 100, ["45%", "30%"], "divided by 100"),
        ([f"{n}%" for n in range(5, 60)], [0.45, 0.3], "multiplied by 100"),
        (range(1000, 7000, 100), [1.234, 2.345], "a point as a thousands mark"),
        (np.arange(10, 70) / 10, ['"1,234"', '"2,345"'], "a comma was read as a decimal mark"),
        (range(60), ["45%", "30%"], ""),
        (np.arange(10, 70) / 10, [1.234, 2.345], ""),
    ],
)
def test_a_rescaled_column_is_reported(trained, second, said):
    table = text_table("v,z\n" + "".join(f"{cell},1\n" for cell in second))
    notes = model_of(list(trained)).predict(table).rescalings
    assert [said in note and "“v”" in note for note in notes] == [True] * bool(said)


@pytest.mark.parametrize("rows", [1, 30])
@pytest.mark.parametrize("limit", ["<0.5", "<LOD"])
@pytest.mark.parametrize("nd", ["ND", "n.d.", "N/D"])
def test_nd_beside_a_detection_limit_is_a_question(nd, limit, rows):
    cells = [*[nd] * rows, limit, "NA", *range(1, 20)]
    question = column_of(cells).question
    assert "not detected, or not done" in question.question
    detected, done = (column_of(cells, missing={"x": answer.value}) for answer in question.answers)
    assert (detected.values[0], detected.missing_count, detected.doubt) == (0, 1, "")
    assert (done.missing_count, done.doubt) == (rows + 1, "")
    with pytest.raises(InputError, match="not detected, or not done"):
        values_used(model_of(list(range(40))), cells)


@pytest.mark.parametrize(
    "cells",
    [[*range(20), -7, -7], [*range(11), -9, -9], [0, 4, 25, 37] * 9 + [-8, -8], [*range(5000), -99, -99], [*AGES, -99]],
)
def test_a_negative_code_that_is_near_or_alone_is_a_question(cells):
    column = column_of(cells)
    assert (column.missing_count, "a real value, or a code" in column.doubt) == (0, True)


def test_nd_with_no_limit_beside_it_is_missing_and_listed():
    column = column_of(["n.d.", ">90", *AGES])
    assert (column.missing_count, column.doubt, "“n.d.” (row 1)" in column.notes[0]) == (1, "", True)


def test_bare_shares_for_a_model_of_bare_percentages_are_a_question():
    model = model_of(list(range(21, 79)))
    with pytest.raises(InputError, match=r"would call 45, or 0\.45"):
        values_used(model, [0.45, 0.3, 0.65])
    assert values_used(model, [0.45, 0.3, 0.65], types={"v": "number"}) == [0.45, 0.3, 0.65]


@pytest.mark.parametrize(
    "cells", [[10, 20, 35, 99] * 9, [100, 250, 400, 999] * 9, [-8, 4, 25, 37] * 9, [1, 2, 1, 2, 8] * 9]
)
def test_a_code_that_is_one_of_a_few_values_is_a_question(cells):
    assert "a real value, or a code" in column_of(cells).doubt
    assert column_of(cells, missing={"x": []}).values.tolist() == cells


@pytest.mark.parametrize(
    ("labels", "positive", "negative"),
    [
        (["Granted", "Refused"], ["Granted"], ["Refused"]),
        (["Granted", "Refused", "Withdrawn"], ["Granted"], ["Refused", "Withdrawn"]),
        (["Done", "Not done"], ["Done"], ["Not done"]),
        (["Paid", "Pending"], ["Paid"], ["Pending"]),
        (["Agree", "Disagree", "Refused"], ["Agree"], ["Disagree"]),
        (["1 - Yes", "2 - No", "9 - Don't know"], ["1 - Yes"], ["2 - No"]),
        (["Dead", "Alive", "Unk"], ["Dead"], ["Alive"]),
        (["Positive", "Negative", "pos", "neg", "+", "-"], ["Positive"], ["Negative"]),
        (["NO", "<30", ">30"], ["<30", ">30"], ["NO"]),
        (["Full response", "No response", "Unknown"], ["Full response"], ["No response"]),
        (["x", "-"], ["x"], ["-"]),
        (["Pass", "Fail", "P", "F"], ["Pass"], ["Fail"]),
        (["Passed", "Failed", "Pass", "P"], ["Passed"], ["Failed"]),
        (["Dead", "Alive", "D", "A"], ["Dead"], ["Alive"]),
        (["Positive", "Negative", "P", "N", "Invalid", "Inconclusive"], ["Positive"], ["Negative"]),
        (["Detected", "Not detected", "Sample leaked"], ["Detected"], ["Not detected"]),
        (["Case", "Control", "Excluded"], ["Case"], ["Control"]),
        (["Pass", "Fail", "Absent"], ["Pass"], ["Fail"]),
        (["Valid", "Invalid", "Unknown"], ["Valid"], ["Invalid"]),
    ],
)
def test_the_first_sides_are_the_natural_ones(labels, positive, negative):
    table = answers(*labels)
    outcome = fit(table, **suggest_outcome(table, "said")).outcome
    assert (list(outcome.positive), list(outcome.negative)) == (positive, negative)


def test_ambiguous_dates_in_a_second_file_are_asked_about_unless_training_settles_them():
    model = load_model(fit(case("iso_dates"), "churn", features=["signup", "age"]).to_json())
    with pytest.raises(InputError, match=r"types=\{'signup': 'date, day first'\}"):
        model.predict(case("iso_dates_second_file"))
    for order, last in (("day", 0.932670), ("month", 0.039712)):
        second = case("iso_dates_second_file", types={"signup": f"date, {order} first"})
        assert model.predict(second).probability[-1] == pytest.approx(last, abs=1e-6)
        frame = pd.read_csv(CASES / "iso_dates.csv", parse_dates=["signup"])
        text = frame.to_csv(index=False, date_format="%d/%m/%Y" if order == "day" else "%m/%d/%Y")
        local = load_model(fit(text_table(text), "churn", features=["signup", "age"]).to_json())
        assert local.predict(case("iso_dates_second_file")).probability[-1] == pytest.approx(last, abs=1e-6)


def test_a_renamed_column_is_found_by_either_name():
    table = case("member_true_false", names={"member": "Club card", "y": "Came back"})
    model = load_model(fit(table, "Came back").to_json())
    assert model.coefficients.index[-1] == "Club card = TRUE"
    for name in ("member", "club_card"):
        scored = model.predict(text_table(f"age,{name}\n40,1\n"))
        assert (scored.probability[0], scored.frame.columns[1]) == (pytest.approx(0.724494, abs=1e-6), name)
    stack = read_table([CASES / "clean.csv"] * 2, names={"age": "years"})
    assert (stack.names, len(stack["age"].values)) == (["dose", "years", "cured"], 80)
    with pytest.raises(InputError, match="already"):
        case("member_true_false", names={"member": "Age"})


def test_value_labels_give_the_order_and_on_request_the_numbers():
    saved = io.BytesIO()
    grades = pd.Categorical(["low", "high", "medium"] * 5, ["low", "medium", "high"])
    pd.DataFrame({"grade": grades, "x": 1.0}).to_stata(saved, write_index=False)
    assert read_table(saved.getvalue())["grade"].labels.names == ("low", "medium", "high")
    assert read_table(saved.getvalue(), types={"grade": "number"})["grade"].values[:3].tolist() == [0, 2, 1]


def test_a_model_of_labelled_values_scores_their_codes():
    saved, grades = io.BytesIO(), pd.Categorical(["low", "high", "medium"] * 20, ["low", "medium", "high"])
    pd.DataFrame({"grade": grades, "y": np.arange(60) % 4 // 3}).to_stata(saved, write_index=False)
    model = load_model(fit(read_table(saved.getvalue()), "y").to_json())
    assert model.recipe.read(text_table("grade,x\n2,a\nlow,a\n1,a\n"))[0].tolist() == [2, 0, 1]
