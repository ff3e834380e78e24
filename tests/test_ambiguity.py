"""Cells, rows and files that look like one thing and may be another."""

import contextlib
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from helpers import ROOT, text_table
from tab import Tab

from core import InputError, fit, read_table
from core.errors import Question
from core.exports.script import standalone_script
from core.prepare.targets import suggest_outcome, suggest_target
from ui.session.corrections import Correct
from ui.session.files import RemoveSecond
from ui.session.results import predicting_model, scored
from ui.widgets import target, uploads
from ui.widgets.case_form import FillIn, readings_of
from ui.widgets.uploads import edit_for


def file_of(cells, name="v", separator=",", beside=50):
    frame = pd.DataFrame({"x": beside + np.arange(len(cells)) % 7, name: cells, "y": np.arange(len(cells)) % 5 // 3})
    return frame.to_csv(index=False, sep=separator)


def column_of(cells, separator=",", beside=50, **options):
    return text_table(file_of(cells, "v", separator, beside), **options)["v"]


def model_of(cells):
    return fit(text_table(file_of(cells)), "y", features=["v", "x"])


def used(model, cells, **options):
    return model.recipe.read(model.predict(text_table(file_of(cells), **options)).table)[0].tolist()


def keywords(answer):
    return {answer.option: {answer.column: answer.value}}


def under_each_answer(trained, cells):
    """The values that are used, which must be the same in Python and on the page."""
    model, found = model_of(trained), []
    with pytest.raises(Question) as asked:
        used(model, cells)
    for answer in asked.value.answers:
        found.append(used(model, cells, **keywords(answer)))
        tab = Tab().upload(file_of(trained)).upload(file_of(cells), box="second")
        result = scored(tab.do(edit_for(answer, asked.value.answers, "second")).me)
        np.testing.assert_equal(result.model.recipe.read(result.table)[1].tolist(), found[-1])
    return found


def script_refuses(model, cells, folder):
    script = {"__name__": "score"}
    exec(standalone_script(model), script)
    (folder / "in.csv").write_text(file_of(cells))
    with pytest.raises(SystemExit, match="logitlab score"):
        script["main"](folder / "in.csv", folder / "out.csv")


def workbook(cells, number_format="General"):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["v", "x"])
    for cell in cells:
        book.active.append([cell, 50])
        book.active.cell(book.active.max_row, 1).number_format = number_format
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("lists", [["1,2"], ["2,1", "3,1", "1,2"], ["1,2", "2,3", "1,3"], ["1,4"]])
def test_several_answers_are_labels_beside_decimal_points_and_otherwise_a_question(lists):
    cells = ["1", "2", "3", *lists] * 8
    for column in (column_of(cells), column_of(cells, "\t", beside=0.5), read_table(workbook(cells))["v"]):
        assert set(column.labels.names) == set(cells)
    assert all("one number or two answers" in column_of(cells, separator).doubt for separator in "\t;")


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "1,5", "2", "2,5", "5"],
        ["1,3", "1,7", "2", "3,3"],
        ["0,5", "1,2", "2"],
        ["7,1", "7,4", "7,3", "7"],
        ["36,6"],
    ],
)
@pytest.mark.parametrize("separator", ",;")
def test_plain_decimal_commas_raise_no_question(cells, separator):
    column = column_of(cells * 8, separator)
    assert (column.values.tolist(), column.doubt) == ([float(cell.replace(",", ".")) for cell in cells * 8], "")


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "1", "2", "3 or more"],
        ["None", *"123456789", "Worst possible"],
        ["None", *"23456789", "Unbearable"],
        ["-", "Positive", "Weak"],
        ["-", "Weakly positive", "Strongly positive"],
        ["-", "Mild", "Severe"],
        ["North", "South", "12", "99"],
    ],
)
def test_the_end_of_a_scale_is_a_level(cells):
    assert set(column_of(cells * 8).labels.names) == set(cells)


@pytest.mark.parametrize(
    ("cells", "gaps"),
    [
        (["Positive", "Negative"], ["-"]),
        (["None", "Mild", "Severe"], ["-"]),
        (["North", "South", "East"], ["-99", "999"]),
        (["North", "South"], ["#SPILL!", "#WERT!", "#¡DIV/0!", "Err:502"]),
        (["0", "1", "2", "3"], ["None"]),
        (["1.5", "1", "2"], ["None"]),
        (list(map(str, range(20, 60))), ["None"]),
    ],
)
def test_gaps_among_other_values_raise_no_question(cells, gaps):
    column = column_of((cells + gaps) * 8)
    assert (column.missing.tolist(), column.doubt) == (([False] * len(cells) + [True] * len(gaps)) * 8, "")


def test_a_code_among_words_can_be_kept():
    assert "99" in column_of(["North", "South", "99"] * 8, marked={"v": {"99": False}}).labels.names


@pytest.mark.parametrize("cells", [["None", 1, 2, 3], ["None", *range(1, 30)], ["Nil", *range(1, 30)]])
def test_a_word_where_0_would_be_is_a_question(cells):
    zero, gap = (column_of(cells * 8, **keywords(answer)) for answer in column_of(cells * 8).question.answers)
    assert (zero.values.tolist(), zero.doubt) == ([0, *cells[1:]] * 8, "")
    assert (gap.missing_count, gap.doubt) == (8, "")


def test_none_in_a_second_file_may_be_the_0_of_the_training_data():
    np.testing.assert_equal(under_each_answer([0, 1, 2, 3, 2] * 8 + [1], ["None", 2, 3]), [[0, 2, 3], [np.nan, 2, 3]])


def test_the_same_day_is_0_days():
    days = [f"{n} days" for n in range(2, 20)]
    assert column_of(["Same day", "1 day", *days] * 3).values[:3].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("unit", "values"), [("days", [np.nan, np.nan]), ("weeks", [0, np.nan]), ("months", [np.nan, 0])]
)
def test_the_same_week_is_0_only_in_weeks(unit, values):
    column = column_of(["Same week", "Same month", *(f"{n} {unit}" for n in range(2, 20))] * 3)
    np.testing.assert_equal(column.values[:2], values)


@pytest.mark.parametrize("word", ["DNF", "Unranked", "No answer"])
def test_a_word_that_does_not_mean_none_is_not_taken_for_0(word):
    column = column_of([word, *range(1, 30)] * 8)
    assert (column.doubt, column.missing_count) == ("", 8)


@pytest.mark.parametrize("code", ["9", "99"])
def test_a_common_code_among_words_is_a_question(code):
    cells = ["Red", "Blue", code, "Green"] * 8
    real, gap = (column_of(cells, **keywords(answer)) for answer in column_of(cells).question.answers)
    assert (real.missing_count, real.doubt, gap.missing_count, gap.doubt) == (0, "", 8, "")
    for place, missing in enumerate((0, 8)):
        tab = Tab().upload(file_of(cells))
        answers = tab.me.table["v"].question.answers
        assert "v" not in tab.settings.features
        tab.do(edit_for(answers[place], answers, "upload"))
        assert (tab.me.table["v"].missing_count, tab.me.table["v"].doubt) == (missing, "")
    rare = column_of(["Red", "Blue", "Green"] * 10 + [code] * 2)
    assert (rare.missing_count, rare.doubt) == (2, "")


def test_a_hashtag_is_no_error():
    assert column_of(["#WIN!", "#FAIL!", "#OK"] * 8).missing_count == 0


@pytest.mark.parametrize(
    ("cells", "word"), [(["None", 1, 2, 3], "None"), (["Red", "Blue", 99], "99"), (["ND", "<0.5", *range(1, 20)], "ND")]
)
def test_the_report_does_not_answer_an_open_question(cells, word):
    column = column_of([*cells, "?", "n/a"] * 8)
    assert word in column.doubt and word not in " ".join(column.notes)
    assert "In “v”, “?” and “n/a” were read as missing." in column.notes


ROOMS, ENGINES = ["1", "1,5", "2", "3", "4", "5"], ["1,2", "1,4", "1,6", "2", "2,5", "3"]


@pytest.mark.parametrize("cells", [ROOMS, ENGINES, ["1,2", "1,5", "2,4", "3,6"]])
def test_decimal_commas_that_could_be_lists(cells):
    numbers = [float(cell.replace(",", ".")) for cell in cells * 8]
    for separator, decimal in ((";", ","), (",", ","), (";", None)):
        frame = pd.DataFrame({"v": cells * 8, "bmi": "22,8" if decimal else "22"})
        column = text_table(frame.to_csv(index=False, sep=separator))["v"]
        assert (column.values.tolist(), column.doubt) == (numbers, "")
    assert "one number or two answers" in column_of(cells * 8).doubt
    assert used(model_of([1.1, 2.5, 6.5] * 8), cells * 8) == numbers


def test_lists_of_answers_are_reported():
    assert "“1,2” were read as lists of answers" in column_of(["1", "2", "3", "1,2"] * 8).notes[0]


def test_one_value_beside_99_is_a_question():
    assert "is 99 a real value" in column_of([1, 1, 99] * 8).doubt
    assert [column_of(pair * 8).doubt for pair in ([-1, 1], [49, 99], [98, 99], [1, 9])] == [""] * 4


def test_a_rarely_ticked_box():
    assert column_of(["Diabetes"] * 4 + [None] * 296).labels.counts.tolist() == [296, 4]


def sides(rows, **settings):
    table = text_table(file_of([label for label, number in rows.items() for _ in range(number)]))
    outcome = fit(table, **suggest_outcome(table, "v") | settings, features=["x"]).outcome
    return {*outcome.positive, *outcome.negative}


@pytest.mark.parametrize(
    "other",
    [
        "Not sure / Don't know",
        "Unsure/Don't know",
        "(VOL) Don't know/Refused",
        "Won't say",
        "N/K",
        "99",
        "-99",
        "Not rated",
    ],
)
def test_a_non_answer_joins_no_class_however_common(other):
    assert sides({"Remain": 40, "Leave": 40, other: 40}) == {"Remain", "Leave"}


@pytest.mark.parametrize(
    ("cases", "positive"),
    [
        ({"Mild": 181, "Moderate": 95, "Severe": 24}, {"Severe"}),
        ({"Slight": 243, "Serious": 52, "Fatal": 5}, {"Serious", "Fatal"}),
        ({"Benign": 167, "Malignant": 112, "Metastatic": 21}, {"Malignant", "Metastatic"}),
        ({"Never": 175, "Former": 101, "Current": 24}, {"Former", "Current"}),
        ({"Attended": 184, "Cancelled": 97, "No show": 19}, {"Attended", "Cancelled"}),
        ({"Mild": 181, "Less severe": 95, "Severe": 24}, {"Severe"}),
        ({"Active": 92, "Fired": 26, "Resigned": 173, "Retired": 9}, {"Resigned"}),
        ({"Bus": 90, "Car": 30, "Tram": 0}, {"Car"}),
        ({1: 10, 2: 10, 3: 10, 4: 90, 5: 40}, 4),
    ],
)
def test_every_real_class_has_a_side_whether_counted_or_written_out(cases, positive):
    rows = [(group, label, part) for label, n in cases.items() for group, part in (("a", n // 3), ("b", n - n // 3))]
    counted = pd.DataFrame(rows, columns=["group", "outcome", "count"])
    for frame in (counted, counted.loc[counted.index.repeat(counted["count"]), ["group", "outcome"]]):
        problem = Tab().upload(frame.to_csv(index=False)).me.setup.problem
        assert (problem.outcome.cut or set(problem.outcome.positive)) == positive
        assert len(problem.rows) == sum(cases.values())


def test_the_page_asks_for_the_sides_until_they_are_chosen(monkeypatch):
    said, buttons = [], {}
    monkeypatch.setattr(target, "say", lambda text, _kind: said.append(text))
    monkeypatch.setattr(target, "button", lambda label, edit, **_: buttons.update({label: edit}))
    monkeypatch.setattr(target, "together", lambda *_, **__: contextlib.nullcontext())
    tab = Tab().upload("x,outcome\n" + "".join(f"{n % 7},{'ABC'[n % 3]}\n" for n in range(60)))
    target.guessed_target(tab.me)
    assert sorted(buttons) == ["A", "B", "C"]
    target.guessed_target(tab.do(buttons["B"]).me)
    outcome = tab.me.setup.problem.outcome
    assert (outcome.positive, outcome.negative) == (("B",), ("A", "C"))
    assert len(said) == 1 and "the two sides below are a guess" in said[0]


@pytest.mark.parametrize(
    "rows",
    [
        {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68},
        {"NO": 54, ">30": 35, "<30": 11},
        {"Agree": 50, "Disagree": 40, "Strongly agree": 5},
        {"Discharged": 60, "Transferred": 35, "Died": 5},
        {"Yes": 50, "No / Don't know": 50},
    ],
)
def test_a_third_class_stays(rows):
    assert sides(rows) == set(rows)


INCOMES, AGES = list(range(20_000, 120_000, 1100)), list(range(18, 80)) * 2


@pytest.mark.parametrize(("trained", "code"), [(INCOMES, -99), (AGES, -9), (AGES, -1), (AGES[:58] * 2, 99)])
def test_a_code_that_training_would_ask_about_is_asked_about_in_a_second_file(trained, code, tmp_path):
    assert "a real value, or a code" in column_of([*trained, code, code, code]).doubt
    cells = [code, code, code, *trained[5:15]]
    np.testing.assert_equal(under_each_answer(trained, cells), [cells, [np.nan] * 3 + cells[3:]])
    script_refuses(model_of(trained), cells, tmp_path)


@pytest.mark.parametrize(
    ("trained", "cells", "values"),
    [
        (list(range(60, 90)) * 2, [-1, -1, 70], [np.nan, np.nan, 70]),
        ([1, 2, 3, 4, 5, 3] * 8, [-9, -9, 2], [np.nan, np.nan, 2]),
        (list(range(5, 30)) * 2, [-1, -1, -3, 2, 0], [-1, -1, -3, 2, 0]),
        (list(range(30)) * 2, [-1, -1, 4], [-1, -1, 4]),
    ],
)
def test_negative_codes_and_frosts_in_a_second_file(trained, cells, values):
    np.testing.assert_equal(used(model_of(trained), cells), values)


def test_the_script_refuses_a_neighbour_of_a_known_code(tmp_path):
    script_refuses(model_of([*AGES, 999, 999]), [999, 999, 995, 30], tmp_path)


def test_small_percentages_take_the_reading_that_fits():
    fees = model_of(np.arange(10, 91) / 100)
    assert fees.recipe.read(read_table(workbook([0.0045, 0.006], "0.00%")))[0] == pytest.approx([0.45, 0.6])
    assert used(fees, ["45%", "60%"]) == pytest.approx([0.45, 0.6])
    assert used(model_of(np.arange(1, 91) / 1000), ["2%", "4.5%"]) == pytest.approx([0.02, 0.045])
    np.testing.assert_allclose(under_each_answer(np.arange(91) / 100, ["0.45%"]), [[0.0045], [0.45]])


@pytest.mark.parametrize(("trained", "gap"), [(["No", "Yes"], -1), ([0, 1], np.nan)])
def test_a_second_file_of_ticks_and_blanks(trained, gap, tmp_path):
    model = model_of(trained * 20)
    assert used(model, ["x", None, "x", None]) == used(model, ["✓", None, "✓", None]) == [1, 0, 1, 0]
    cells = [str(trained[1]), None] * 2
    np.testing.assert_equal(under_each_answer(trained * 20, cells), [[1, 0] * 2, [1, gap] * 2])
    script_refuses(model, cells, tmp_path)


@pytest.mark.parametrize("euros", ["[$€-407]#,##0.00", '#,##0.00\\ "€"', "[$EUR]\\ 0", "_-* #,##0\\ _€_-\\€"])
def test_a_currency_in_a_number_format_is_a_unit(euros):
    model = model_of([f"${n}" for n in range(50, 100)])
    with pytest.raises(InputError, match="here, but the model was trained on"):
        model.predict(read_table(workbook([60, 70], euros)))
    for dollars in ('"$"#,##0.00', "[$$-409]0", "[$-407]0.00", "#,##0\\ _€"):
        assert model.recipe.read(read_table(workbook([60, 70], dollars)))[0].tolist() == [60, 70]


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [('0 "kg"', '0 "lb"', 45.359237), ('"$"0', '0 "€"', np.nan), ('0 "kg"', "text", 45.359237), ('"$"0', "0%", np.nan)],
)
@pytest.mark.parametrize("rows", [30, 2100])
def test_two_units_in_a_columns_number_formats_are_not_mixed(first, second, value, rows):
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook([60 + n % 30 for n in range(rows)], first))), io.BytesIO()
    book.active.append(["100 lb" if second == "text" else 100, 50])
    book.active.cell(rows + 2, 1).number_format = "General" if second == "text" else second
    book.save(saved)
    np.testing.assert_allclose(read_table(saved.getvalue())["v"].values[[0, -1]], [60, value])


@pytest.mark.parametrize("kind", ['t="inlineStr"><is><t>#SPILL!</t></is>', 't="e"><v>#SPILL!</v>'])
def test_a_newer_error_is_reported_by_cell(kind):
    source, saved = zipfile.ZipFile(io.BytesIO(workbook([1, 2, 77, 4]))), io.BytesIO()
    with zipfile.ZipFile(saved, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(b't="n"><v>77</v>', kind.encode()))
    table = read_table(saved.getvalue())
    assert (table["v"].missing_count, "error cell as missing: A4 (#SPILL!)" in table.notes[0]) == (1, True)


@pytest.mark.parametrize(
    ("display", "number", "day"),
    [
        ("%tm", 721, "2020-02-01"),
        ("%tmMon_CCYY", -1, "1959-12-01"),
        ("%tq", 241, "2020-04-01"),
        ("%th", 121, "2020-07-01"),
        ("%tw", 3121, "2020-01-08"),
        ("%tdnn/dd/YY", 21915, "2020-01-01"),
    ],
)
def test_statas_periods_are_dates(display, number, day, tmp_path):
    frame = pd.DataFrame({"v": [number, number + 1, None], "x": 1.0})
    pyreadstat.write_dta(frame, tmp_path / "a.dta", variable_format={"v": display})
    assert read_table(tmp_path / "a.dta").frame.v[0] == pd.Timestamp(day)


@pytest.mark.parametrize("header", ["temp,orings,damaged", "temp,launches,failures"])
@pytest.mark.parametrize("order", [[0, 1, 2], [1, 2, 0]])
def test_a_constant_beside_a_count_may_be_its_trials(header, order):
    temperatures, events = [53, 57, 58, 63, 66, 67, 67, 70, 70, 75], [5, 1, 1, 1, 0, 0, 0, 1, 0, 2]
    frame = pd.DataFrame(dict(zip(header.split(","), (temperatures, 6, events), strict=True)))
    table, (_, trials, target) = read_table(frame.iloc[:, order]), frame.columns
    with pytest.raises(Question, match=f"“{target}” count events") as asked:
        suggest_target(table)
    assert ("trials", trials) in [(answer.option, answer.value) for answer in asked.value.answers]
    assert fit(table, target, trials=trials).row_count == 60


def ticked(**columns):
    return set(Tab().upload(pd.DataFrame(columns).to_csv(index=False)).settings.features)


def test_a_giveaway_is_one_though_rounding_ties_the_boundary():
    grams = np.arange(1500, 4500, 20)
    smoke = np.where(grams < 2500, 1, np.arange(150) % 2)  # every low weight is a smoker's, which gives nothing away
    assert ticked(kg=(grams / 1000).round(1), smoke=smoke, outcome=(grams < 2500) * 1) == {"smoke"}


@pytest.mark.parametrize("name", ["caseid", "subject", "Patient No", "store_id"])
def test_the_id_of_someone_with_several_rows(name):
    rows = np.arange(240)
    others = {"customer": rows % 3, "lipid": rows % 23, "visits": rows % 17}
    assert ticked(**{name: rows // 12}, **others, outcome=rows % 7 // 4) == set(others)


BREAKDOWNS = [
    "group,died,total\nMale,30,100\nFemale,45,100\nYoung,10,50\nMiddle,25,70\nOld,40,80\n",
    "group,died,total\nEveryone seen,75,200\nMale,30,100\nFemale,45,100\nYoung,20,80\nOld,55,120\n",
    "sex,age,died,total\nMale,All,30,100\nFemale,All,45,100\nAll,Young,20,80\nAll,Old,55,120\n",
    "sex,age,died,total\nMale,,30,100\nFemale,,45,100\n,Young,20,80\n,Old,55,120\n",
    "variable,level,died,survived\nsmoker,no,30,70\nsmoker,yes,45,55\nobese,no,20,60\nobese,yes,55,65\nTotal,,75,125\n",
    "group,outcome,count\nMale,Yes,30\nFemale,Yes,45\nYoung,Yes,20\nOld,Yes,55\n"
    "Male,No,70\nFemale,No,55\nYoung,No,60\nOld,No,65\n",
]


@pytest.mark.parametrize("text", BREAKDOWNS)
def test_two_breakdowns_of_the_same_cases(text):
    refused = (tab := Tab().upload(text)).me.work.refused
    assert "the same cases" in refused.reason
    same, different = (text_table(text, **keywords(answer)) for answer in refused.answers)
    model = fit(same, **suggest_target(same))
    assert model.row_count == 200
    assert abs(model.coefficients.estimate.iloc[1]) == pytest.approx(np.log(45 / 55 * 70 / 30))
    assert fit(different, **suggest_target(different), fill_missing=True).row_count >= 400
    assert len(tab.do(edit_for(refused.answers[0], refused.answers, "refused")).me.setup.problem.rows) == 200


@pytest.mark.parametrize(
    "text",
    [
        "site,smoker,cases,controls\nA,yes,60,30\nA,no,40,70\nB,yes,55,20\nB,no,45,80\n",
        "arm,died,total\nA,10,100\nB,40,100\nC,20,100\nD,30,100\n",
    ],
)
def test_groups_that_add_up_alike_by_design(text):
    assert len(Tab().upload(text).me.setup.problem.rows) == 400


@pytest.mark.parametrize(
    "text",
    [
        "Data set\n\nage: age in years\nsex: 1 male, 0 female\nchol: cholesterol, mg/dl\ny: 1 ill, 0 none\n",
        "age - years\nsex - male or female\nchol - mg/dl\n",
        '[server]\nport = 80\nhost = "a"\n\n[theme]\nbase = "light"\nsize = 14\n',
        "[server]\nport=80\nhost=a\nbase=light\n",
        "name: trial\nrows: 40\ncolumns:\n  - age: years\n  - sex: label\n",
        *(
            (ROOT / name).read_text("utf-8")
            for name in ("pyproject.toml", "data/datasets.toml", ".streamlit/config.toml")
        ),
    ],
    ids=range(8),
)
def test_a_codebook_or_a_file_of_settings_is_refused(text):
    with pytest.raises(InputError, match="not a table"):
        text_table(text)


@pytest.mark.parametrize("separator", [",", ", ", "\t"])
def test_colons_in_a_table_or_above_it(separator):
    rows = [f"Part {word}: the return{separator}{n % 2}" for n, word in enumerate(["one", "two", "three", "four"])]
    assert len(text_table("\n".join([f"title{separator}liked", *rows]))) == 4
    details = [f"Setting {letter}: on" for letter in "abcdefgh"]
    table = [separator.join(cells) for cells in (("x", "y"), "10", "21", "30", "41")]
    assert text_table("\n".join(details + table)).frame.shape == (4, 2)


def test_an_empty_sheet_can_be_left_for_any_other(monkeypatch):
    saved, offered = io.BytesIO(), {}
    with pd.ExcelWriter(saved) as book:
        for name, rows in {"First": 20, "Empty": 0, "Third": 30}.items():
            frame = pd.read_csv(io.StringIO(file_of(range(rows)))) if rows else pd.DataFrame()
            frame.to_excel(book, sheet_name=name, index=False)
    tab = Tab().upload(saved.getvalue(), "book.xlsx").do(Correct("upload", "sheet", "Empty"))
    monkeypatch.setattr(uploads, "together", lambda _name: contextlib.nullcontext())
    monkeypatch.setattr(uploads, "choose", lambda label, _edit, choices, *_, **__: offered.update({label: [*choices]}))
    uploads.reading_options(tab.me, "refused")
    assert list(offered) == ["Sheet", "Decimal mark", "Header row"]
    assert offered["Sheet"] == ["", "First", "Empty", "Third"]


def test_a_label_that_denies_the_targets_own_name_is_the_negative_class():
    labels = ["No diabetes"] * 18 + ["Type 2"] * 9 + ["Gestational"] * 3
    tab = Tab().upload(pd.DataFrame({"age": range(30, 60), "diabetes": labels}).to_csv(index=False))
    assert tab.me.setup.problem.outcome.negative == ("No diabetes",)


def test_a_second_file_never_changes_what_a_typed_value_means():
    def typed_rate():
        return readings_of(tab.me, predicting_model(tab.me))[0][0]

    rows = "".join(f"{rate}%,{int(rate % 3 == 0)}\n" for rate in range(10, 90))
    tab = Tab().upload(f"rate,y\n{rows}").do(FillIn("rate", "45"))
    tab.upload("rate,id\n0.45,a\n0.8,b\n0.2,c\n", box="second")
    assert typed_rate() == pytest.approx(45)
    tab.do(FillIn("rate", "0.6"))
    assert typed_rate() == pytest.approx(60)
    tab.do(RemoveSecond())
    assert typed_rate() == pytest.approx(60)
