"""Headers of several rows, spaces and stray separators, and text that is no table."""

import numpy as np
import pytest
from helpers import CASES, ROOT, case, text_table
from test_reading import CLEAN, LINES, assert_clean_fit

from core import InputError, fit, read_table
from core.errors import Question

NUMBERS = "".join(f"{30 + n},{110 + 3 * n},{70 + 2 * n},{'yes' if n % 3 else 'no'}\n" for n in range(12))
WORDS = "north,good,poor,yes\nsouth,poor,good,no\nnorth,good,good,no\n" * 4


@pytest.mark.parametrize(
    ("name", "target", "features", "expected"),
    [
        ("qualtrics_three_header_rows.csv", "Q3", ["Q1", "Q2"], [-2.50699, 0.04243, 0.28360]),
        ("spaces_three_digits.txt", "y", None, [-2.24899, 0.01468]),
        ("spaces_number_last.txt", "y", None, [-0.20262, -0.41842, -0.21349, 0.58212]),
        ("trailing_semicolons.csv", "y", None, [-0.30125, 0.01460, -0.06870, -0.16725, -0.17403]),
    ],
)
def test_fits_from_statsmodels(name, target, features, expected):
    model = fit(read_table(CASES / name), target, features=features)
    np.testing.assert_allclose(model.coefficients.estimate, expected, atol=1e-5)


@pytest.mark.parametrize("rows", [(0, 1, 2), (0, 1), (0, 2)])
def test_qualtrics_is_named_from_its_first_row(rows):
    lines = (CASES / "qualtrics_three_header_rows.csv").read_text().splitlines()
    table = text_table("\n".join([*(lines[row] for row in rows), *lines[3:]]))
    assert (table.names[-3:], len(table)) == (["Q1", "Q2", "Q3"], 40)


@pytest.mark.parametrize("name", ["qualtrics_three_header_rows", "surveymonkey_two_header_rows"])
def test_a_double_spaced_survey_keeps_its_header(name):
    table = text_table((CASES / f"{name}.csv").read_text().replace("\n", "\n\n"))
    assert (table.names[-1], len(table)) in [("Q3", 40), ("Would you recommend us?", 60)]


def test_qualtrics_can_be_named_from_its_questions():
    table = case("qualtrics_three_header_rows", header_row=2)
    assert (table.names[-1], len(table)) == ("Would you return?", 40)


@pytest.mark.parametrize("above", ["", "Spring survey\n", "Spring survey,,,\n,,,\n", "Survey,Survey,Survey,Survey\n"])
@pytest.mark.parametrize("body", [NUMBERS, WORDS], ids=["numbers", "words"])
@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Age,Left,Right,Cured", "Age,Left,Right,Cured"),
        ("Age,Eye,,Cured\n,Left,Right,", "Age,Eye Left,Eye Right,Cured"),
        ("Age,Eye,Eye,Cured\n,Left,Right,", "Age,Eye Left,Eye Right,Cured"),
        ("Age,Eye,Eye,Cured\nAge,Left,Right,Cured", "Age,Eye Left,Eye Right,Cured"),
        ("Age,Sales,,Cured\n,2019,2020,", "Age,Sales 2019,Sales 2020,Cured"),
        (
            "Age,Rate us,,Cured\nResponse,Food,Price,Response",
            "Age,Rate us Food,Rate us Price,Cured",
        ),
        ("ID,Age?,Size?,Cured?\n,Response,Open-Ended Response,Response", "ID,Age?,Size?,Cured?"),
    ],
)
def test_headers_of_one_or_two_tiers(above, header, expected, body):
    table = text_table(f"{above}{header}\n{body}")
    assert (table.names, len(table)) == (expected.split(","), 12)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Patient,Eye,,\nAge,Left,Right,Cured", "Age,Left,Right,Cured"),
        ("Patient,Eye,,Outcome\nAge,Left,Right,Response", "Age,Left,Right,Response"),
        ("Trial,,,\n,Left,Right,Cured", "Column 1,Left,Right,Cured"),
        (",Before,After,\nAge,Dose,Dose,Cured", "Age,Before Dose,After Dose,Cured"),
        ("Q1,Q2,Q3,Q4\nHow old are you?,Your height,Your weight,Were you cured?", "Q1,Q2,Q3,Q4"),
        ("Age,Eye,,Cured\n,Left,Right,\nyears,mm,mm,", "Age,Eye Left,Eye Right,Cured"),
        ("Eye,,,Cured\nNear,,Far,\nLeft,Right,Left,", "Eye Near Left,Eye Near Right,Eye Far Left,Cured"),
    ],
)
def test_only_what_names_a_column_joins_its_name(header, expected):
    table = text_table(f"{header}\n{NUMBERS}")
    assert (table.names, len(table)) == (expected.split(","), 12)


@pytest.mark.parametrize("end", ["\n", "\n\n"])
@pytest.mark.parametrize("header", ["Q1,Q2,Q3,Q4", "id,var a,var b,result"])
@pytest.mark.parametrize("second", ["Area,Food,Service,Return", "Your area,The food,Our staff,Would you return"])
@pytest.mark.parametrize(
    "body",
    [WORDS, NUMBERS, "".join(f"guest {chr(97 + n)},{20 + n},good,{'yes' if n % 3 else 'no'}\n" for n in range(12))],
    ids=["words", "numbers", "mixed"],
)
def test_a_second_header_row_of_plain_words_is_no_case(header, second, body, end):
    table = text_table(f"{header}\n{second}\n{body}".replace("\n", end))
    assert (len(table), table.names in (header.split(","), second.split(","))) == (12, True)


@pytest.mark.parametrize(
    "first", ["east,fair,good,yes", "east,unknown,refused,maybe", "east,,,", "east,fair,fair,maybe"]
)
def test_a_first_case_with_rare_labels_is_a_case(first):
    assert len(text_table(f"area,food,service,return\n{first}\n{WORDS}")) == 13


@pytest.mark.parametrize("first", ["n/a,unknown,not asked,yes", "31,,,", "unknown,120,80,no", ",,,yes"])
@pytest.mark.parametrize("header", ["age,left,right,cured", "age,eye,eye,cured", "age,eye,,cured"])
def test_an_odd_first_row_is_no_header(header, first):
    assert len(text_table(f"{header}\n{first}\n{NUMBERS}")) == 13


def test_tick_boxes_and_merged_headers_hold_their_options():
    table = case("surveymonkey_two_header_rows")
    boxes = [f"Which do you own? {option}" for option in ("Bike", "Car", "Boat")]
    assert (table.names[3:], len(table)) == (["How old are you?", *boxes, "Would you recommend us?"], 60)
    names = read_table(CASES / "two_tier_header.xlsx").names
    assert names == ["Age", "Pressure Systolic", "Pressure Diastolic", "Relapse"]


SPELLINGS = {
    "single spaces": CLEAN.replace(",", " "),
    "single spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "single spaces under a title": "The spring trial of 2024\n" + CLEAN.replace(",", " "),
    "semicolons after commas": CLEAN.replace("\n", ";;\r\n"),
    "commas after semicolons": CLEAN.replace(",", ";").replace(".", ",").replace("\n", ",,,\n"),
    "tabs after commas": CLEAN.replace("\n", "\t\n"),
    "semicolons after spaces": CLEAN.replace(",", " ").replace("\n", ";\n"),
    "semicolons after some rows": "\n".join(line + ";" * (n % 3) for n, line in enumerate(LINES)),
    "commas after some rows": "\n".join(line + "," * (n % 3) for n, line in enumerate(LINES)),
    "commas after all rows but one": "\n".join(line + ",," * (n != 5) for n, line in enumerate(LINES)),
    "a long preamble": "These data come from the spring trial, and were typed in twice.\n" * 3 + "\n" + CLEAN,
    "many comments": "".join(f"# Remark {n}, on how these data were collected.\n" for n in range(30)) + CLEAN,
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_other_spellings_give_the_clean_fit(name):
    assert_clean_fit(text_table(SPELLINGS[name]))


def test_spaces_between_words_part_columns_only_where_they_make_a_table():
    assert text_table(f"area left right cured\n{WORDS.replace(',', ' ')}").frame.shape == (12, 4)
    assert text_table("full name\nAnn Lee\nBob Ray\nCy Young\nDi Ross\n").names == ["full name"]
    assert text_table("Home town\n" + "New York\nSan Diego\n" * 5).names == ["Home town"]


def test_a_space_that_may_mark_thousands_is_asked_about():
    text = "stage weight\n1 155\n2 136\n1 131\n"
    with pytest.raises(Question, match="1 155") as asked:
        text_table(text)
    two, one = (text_table(text, separator=answer.value).frame for answer in asked.value.answers)
    assert (two.weight.tolist(), one["stage weight"].tolist()) == ([155, 136, 131], [1155, 2136, 1131])


def test_answers_that_end_in_a_semicolon_keep_it():
    assert text_table("y,owns\n" + "1,Bike;Car;\n0,Car;\n" * 5).frame.owns[0] == "Bike;Car;"


PROSE = {
    "a letter": "Dear Sam,\n\nThank you for the data, which came today.\nI will look soon, I hope.\n\nYours,\nAnn\n",
    "no commas": "Dear Sam\nThank you for the data you sent on 3 May\nI will look at it soon\nAnn\n",
    "a short note": "Hi Ann,\n\nSee you soon.\n\nBob",
    "one comma a line": "Hello, Sam\nThanks for this, it came today.\nI read it, and liked it a lot.\nYours, Ann\n",
    "an address": "12 High Street\nLeeds, LS1 4AB\n\n3 May 2024\n\nDear Sir,\nI write to ask for the 1,200 pounds.\n",
    "one paragraph": "These data come from the spring trial, were typed in twice, and may be shared.",
    "a list": "Things to do\n- read the data\n- fit a model\n- write it up\n",
    "Chinese": "你好：\n谢谢你寄来的数据，我今天收到了。\n我会尽快看。\n",
    "a README with a sample": "# Trial\n\nEach row is one patient.\n\n```\n"
    + "\n".join(LINES[:3])
    + "\n```\nAsk us.\n",
    "a README with a table": "# Trial\n\nThe columns are these.\n\n| Name | Unit |\n|---|---|\n"
    + "".join(f"| x{n} | mg |\n" for n in range(20)),
    **{path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]},
}


@pytest.mark.parametrize("name", PROSE)
def test_running_text_is_refused(name):
    with pytest.raises(InputError, match="a letter or a README"):
        text_table(PROSE[name])


@pytest.mark.parametrize("rows", [2, 30])
@pytest.mark.parametrize("form", ["{},{}", '"{}",{}', "{}, {}", "{}\t{}"])
def test_a_table_of_sentences_is_a_table(form, rows):
    body = [form.format(f"We came {n} times and the food was very good.", n % 2) for n in range(rows)]
    assert text_table("\n".join([form.format("review", "liked"), *body])).frame.shape == (rows, 2)
