"""Small cross-tables as textbooks and pivot tables print them: their names, empty cells, totals and layouts."""

import numpy as np
import pandas as pd
import pytest
from helpers import text_table
from tab import Tab

from core import InputError, fit
from ui.widgets.uploads import edit_for


def held(tab):
    """The target, its events and all the cases."""
    assert tab.me.work.refused is None
    problem = tab.me.setup.problem
    return tab.settings.target, problem.y[problem.rows].sum(), len(problem.rows)


def answered(text, question, label):
    tab = Tab().upload(text)
    refused = tab.me.work.refused
    assert question in refused.reason
    answer = next(answer for answer in refused.answers if label in answer.label)
    return tab.do(edit_for(answer, refused.answers, "refused"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dose,dead,alive\n0,-,20\n1,3,17\n2,8,12\n3,20,-\n", ("dead", 31, 80)),
        ("age,No,Yes,Grand Total\na,21,,21\nb,17,3,20\nc,,9,9\n", ("Yes", 12, 50)),
        ("age,Died,Survived,Total\na,,21,21\nb,3,17,20\nc,9,,9\n", ("Died", 12, 50)),
        ("town,tested,positive\na,21,–\nb,20,3\nc,9,5\nTotal,50,8\n", ("positive", 8, 50)),
        ("age,No,Yes\n1,1,\n2,1,\n3,,1\n4,1,1\n5,,1\n6,2,3\n", ("Yes", 6, 11)),
        ("age,No,Yes\n1,,1\n2,2,5\n3,7,\n4,1,2\n5,,2\n", ("Yes", 10, 20)),
    ],
)
def test_an_empty_count_is_zero_where_the_table_shows_it(text, expected):
    assert held(Tab().upload(text)) == expected


@pytest.mark.parametrize("cell", ["", "-"])
@pytest.mark.parametrize(("label", "events", "cases"), [("No cases", 26, 95), ("Not known", 11, 55)])
def test_any_other_empty_count_is_one_question(cell, label, events, cases):
    text = f"dose,dead,alive\n0,{cell},25\n1,3,17\n2,8,27\n4,15,{cell}\n"
    assert held(answered(text, "mean no cases", label)) == ("dead", events, cases)


@pytest.mark.parametrize("margin", ["", ",Total"])
@pytest.mark.parametrize(
    ("event", "other"),
    [
        ("Disease", "No disease"),
        ("MI", "NoMI"),
        ("Infected", "Uninfected"),
        ("With rash", "Without rash"),
        ("Y", "N"),
        ("Flu +", "Flu -"),
    ],
)
def test_opposite_names(event, other, margin):
    total = ",100" * bool(margin)
    for rows in (
        f"{event},{other}{margin}\nA,70,30{total}\nB,10,90",
        f"{other},{event}{margin}\nA,30,70{total}\nB,90,10",
    ):
        assert held(Tab().upload(f"Group,{rows}{total}\n")) == (event, 80, 200)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Plan,Churned,Retained\nA,30,70\nB,10,90\nC,22,100\n", ("Churned", 62, 322)),
        ("Plan,Left,Stayed\nA,80,20\nB,10,90\n", ("Left", 90, 200)),
        ("exposed,sick,well\n1,80,70\n0,10,90\n", ("sick", 90, 250)),
        ("dose,N,Y\n1,40,3\n2,30,9\n4,28,20\n", ("Y", 32, 130)),
    ],
)
def test_a_question_about_two_counts_offers_them_as_opposites(text, expected):
    assert held(answered(text, "count events", "without")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dose,Dead,Alive\n1,10,40\n2,10,30\n", ("Dead", 20, 90)),
        ("Arm,n,cured\nA,50,10\nB,40,10\nC,30,10\n", ("cured", 30, 120)),
        ("Arm,Died,Survived\nA,1,49\nB,1,39\n", ("Died", 2, 90)),
    ],
)
def test_equal_counts_are_not_one_class(text, expected):
    assert held(Tab().upload(text)) == expected


@pytest.mark.parametrize("total", ["Total,785,80", "All ages,790,101", "Overall,900,98", "Combined,705,80"])
@pytest.mark.parametrize(("withheld", "events", "cases"), [("15", 80, 750), ("<5", 65, 500)])
def test_a_total_that_is_off_is_a_question(total, withheld, events, cases):
    text = f"region,tested,positive\nNorth,200,20\nSouth,300,45\nEast,250,{withheld}\n{total}\n"
    assert held(answered(text, "a total of other rows", "A total")) == ("positive", events, cases)


REGIONS = "region,tested,positive\nNorth,200,20\nSouth,300,45\nEast,250,15\nWest,410,60\n"


@pytest.mark.parametrize(
    ("text", "events", "cases"),
    [
        (REGIONS + "England,1170,135\n", 140, 1160),
        ("region,tested,positive\nEngland,7000,703\nNorth,2013,207\nSouth,3122,318\nEast,1871,177\n", 702, 7006),
        (REGIONS.replace(",15", ",<5") + "England,1160,128\n", 125, 910),
        (REGIONS + "All,1160,140\nEngland,1160,140\n", 140, 1160),
        ("region,ill,n\nN,1,20\nN,0,180\nS,1,45\nS,0,255\nE,1,15\nE,0,235\nEngland,1,85\nEngland,0,665\n", 80, 750),
    ],
)
def test_a_total_of_any_name_may_be_rounded_or_repeated(text, events, cases):
    assert held(answered(text, "“England” a total", "A total"))[1:] == (events, cases)


@pytest.mark.parametrize("totals", ["Total,1165,140", "All,1160,140\nTotal,1160,140", "All,1160,140\nAll,1160,140"])
def test_a_named_total_that_is_rounded_or_repeated_needs_no_question(totals):
    assert held(Tab().upload(f"{REGIONS}{totals}\n")) == ("positive", 140, 1160)


def test_a_large_group_is_no_total():
    assert held(Tab().upload(REGIONS + "London,1100,150\n")) == ("positive", 290, 2260)


@pytest.mark.parametrize("foot", ["", "Total,279,301,580\n", "Average,69.75,75.25,145\n"])
def test_marks_that_add_up_are_not_taken_for_counts(foot):
    text = f"Name,Math,Art,Total\nAnn,70,80,150\nBob,55,62,117\nCy,90,71,161\nDee,64,88,152\n{foot}"
    assert held(answered(text, "count events", "without")) == ("Math", 279, 580)
    assert held(answered(text, "count events", "one case"))[2] == 4


@pytest.mark.parametrize(("rest", "events", "cases"), [("1,30,31\nTotal,2,79,81", 2, 81), ("3,30,33", 4, 83)])
def test_rare_events_of_any_name_are_asked_about(rest, events, cases):
    text = f"Dept,Left,Stayed,Total\na,,12,12\nb,1,22,23\nc,,15,15\nd,{rest}\n"
    assert held(answered(text, "count events", "without")) == ("Left", events, cases)


def test_a_users_clicks_are_events_among_impressions():
    text = "user,impressions,clicks\n" + "".join(f"u{n},{40 + n},{n % 5}\n" for n in range(12))
    assert held(Tab().upload(text)) == ("clicks", 21, 546)


def test_one_answer_settles_a_total_in_two_columns():
    text = "sex,age,tested,positive\nM,a,200,20\nM,b,300,45\nF,a,250,15\nF,b,150,30\nAll,All,955,110\n"
    assert held(answered(text, "a total of other rows", "A total")) == ("positive", 110, 900)


@pytest.mark.parametrize(
    "text",
    [
        "Outcome,Drug,Placebo,Total\nDied,30,15,45\nSurvived,20,35,55\nTotal,50,50,100\n",
        ",Drug,Placebo\nDied,30,15\nSurvived,20,35\n",
        "Survived,female,male\n0,81,468\n1,233,109\n",
        "Dept,Admit,Female,Male\nA,Admitted,89,512\nA,Rejected,19,313\nB,Admitted,17,353\nB,Rejected,8,207\n",
        "Group,Yes,No\nMale,30 (30%),70 (70%)\nFemale,45 (45%),55 (55%)\n",
        "Group,n,Died\nA,100,30 (30.0)\nB,100,45 (45.0)\nC,50,5 (10.0)\n",
        "Group,Mild,Moderate,Severe\nA,10,20,15\nB,20,10,14\n",
    ],
)
def test_a_layout_that_cannot_be_read_is_explained(text):
    assert "a row for each group" in Tab().upload(text).me.work.refused.reason


@pytest.mark.parametrize("names", [("wins", "losses"), ("clicks", "sent")])
def test_a_class_in_the_first_column_is_asked_about(names):
    columns = np.random.default_rng(0).integers([0, 20, 0, 10], [2, 70, 10, 40], (80, 4))
    frame = pd.DataFrame(columns, columns=["renewed", "age", *names])
    text = frame.to_csv(index=False)
    assert held(answered(text, "want to predict", "one case")) == ("renewed", frame.renewed.sum(), 80)
    assert held(answered(text, "want to predict", names[1]))[:2] == (names[0], frame[names[0]].sum())


def test_a_class_that_parts_the_groups_is_not_asked_about():
    text = "vaccinated,dose,dead,alive\n0,1,3,17\n0,2,8,12\n0,4,15,5\n1,1,4,16\n1,2,5,15\n1,4,9,11\n"
    assert held(Tab().upload(text)) == ("dead", 44, 120)


@pytest.mark.parametrize(
    ("names", "features"),
    [(["hours", "z"], ("hours", "z")), (["revisions"], ("revisions",)), (["entry", "z"], ("z",)), (["id"], ())],
)
def test_a_run_of_numbers_may_be_the_measurement(names, features):
    frame = pd.DataFrame({names[0]: range(1, 25), "z": np.arange(24) % 5 + 0.5, "y": [0, 1, 1] * 8})
    model = fit(text_table(frame[[*names, "y"]].to_csv(index=False)), "y")
    assert tuple(feature.name for feature in model.recipe.features) == features


@pytest.mark.parametrize("row", ["6,yes,{6}", "{0 6,1 yes}, {0.5}"])
def test_arff_weights_are_named(row):
    with pytest.raises(InputError, match=r"Line 5 .* instance weight"):
        text_table(f"@relation x\n@attribute a numeric\n@attribute class {{no,yes}}\n@data\n{row}\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dept,No,Yes,Grand Total\na,12,,12\nb,30,1,31\nc,22,2,24\nd,15,,15\ne,9,1,10\n", ("Yes", 4, 92)),
        ("Dept,No,Yes,Grand Total\na,12,,12\nb,30,1,31\nc,22,1,23\nd,15,,15\ne,9,1,10\n", ("Yes", 3, 91)),
        ("Dose,Dead,Alive\n1,0,10\n2,0,10\n4,1,9\n8,1,9\n16,1,9\n", ("Dead", 3, 50)),
        ("Dose,Dead,N\n1,0,10\n2,0,10\n4,1,10\n8,1,10\n16,1,10\n", ("Dead", 3, 50)),
        (
            "Town,Events,Total\n" + "".join(f"T{n},{1 + n % 2},{100 + 10 * n}\n" for n in range(12)),
            ("Events", 18, 1860),
        ),
        ("Group,Events,N\nDrug,1,20\nPlacebo,2,40\n", ("Events", 3, 60)),
        ("Group,Deaths,Patients\nDrug,1,200\nPlacebo,2,100\n", ("Deaths", 3, 300)),
        ("Group,Events,Total\nDrug,0,20\nPlacebo,1,20\n", ("Events", 1, 40)),
        ("Group,Events,Total\nDrug,2,20\nPlacebo,2,40\n", ("Events", 4, 60)),
    ],
)
def test_rare_events_are_counts(text, expected):
    assert held(Tab().upload(text)) == expected


@pytest.mark.parametrize("rows", [8, 14, 60])
@pytest.mark.parametrize(
    "names",
    ["name,Total,Passed", "age,N,cases", "age,Total,Event", "age,Alive,Dead", "sex,age,failures,success"],
)
def test_two_classes_beside_a_total_or_their_opposite_are_single_cases(names, rows):
    at = np.arange(rows)
    y = (at % 3 == 0).astype(int)
    known = {"name": [f"P{n}" for n in at], "age": 20 + at * 17 % 61, "sex": np.where(at % 2, "m", "f"), "Alive": 1 - y}
    *features, target = names.split(",")
    frame = pd.DataFrame({name: known.get(name, 3 + at * 5 % 17) for name in features} | {target: y})
    assert held(Tab().upload(frame.to_csv(index=False))) == (target, y.sum(), rows)


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Smoker,Cancer,Healthy\nYes,30,70\nNo,10,90\n", [("failures", "Healthy"), ("trials", "Healthy")]),
        ("Shop,Spoilt,N\nA,30,70\nB,10,90\n", [("trials", "N"), ("failures", "N")]),
        ("Shop,Spoilt,Total\nA,30,70\nB,10,90\n", [("trials", "Total")]),
    ],
)
def test_out_of_comes_first_only_for_a_total(text, offered):
    refused = Tab().upload(text).me.work.refused
    assert "out of" not in refused.reason
    assert [(answer.option, answer.value) for answer in refused.answers] == [*offered, ("counts", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Group,Cancer,Healthy,Total\nSmoker,30,70,100\nNon-smoker,10,90,100\nTotal,40,160,200\n",
        "Group,Healthy,Cancer,Total\nSmoker,70,30,100\nNon-smoker,90,10,100\n",
    ],
)
def test_a_margin_settles_the_layout(text):
    assert held(Tab().upload(text)) == ("Cancer", 40, 200)


def test_a_longer_table_with_a_margin_is_asked_about():
    text = "Town,Left,Stayed,Total\n" + "".join(f"T{n},{n + 3},{40 + 3 * n},{43 + 4 * n}\n" for n in range(6))
    answers = Tab().upload(text).me.work.refused.answers
    assert ("failures", "Total") not in [(answer.option, answer.value) for answer in answers]
    tab = answered(text, "count events", answers[0].label)
    assert (held(tab)[2], tab.settings.features) == (318, ("Town",))


def test_groups_may_be_numbered():
    text = "Class,Left,Stayed\n1,80,136\n2,97,187\n3,72,119\n"
    assert held(answered(text, "count events", "without")) == ("Left", 249, 691)


@pytest.mark.parametrize(
    "text",
    [
        "Party,Agree,Neutral,Disagree\nA,30,20,50\nB,50,20,30\nC,10,10,60\nD,25,30,20\nE,40,12,9\n",
        "Group,Yes,No\nDrug,30%,70%\nPlacebo,10%,90%\n",
        "Group,Yes,No\nDrug,0.3,0.7\nPlacebo,0.1,0.9\n",
    ],
)
def test_a_short_summary_is_not_a_few_cases(text):
    assert "a row for each group" in Tab().upload(text).me.work.refused.reason


def test_the_note_on_a_bound_holds_where_its_row_is_left_out():
    table = text_table("Age,Yes,No\na,12,88\nb,<5,70\nc,25,60\nd,31,40\ne,8,9\n")
    assert "If “Yes” is used as a measurement, it is read as 2.5 for “<5” (1 row)." in table.notes
