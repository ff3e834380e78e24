"""What the pages ask about a file, and what each answer does."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import CASES
from tab import Tab

from ui.session.choices import Reset, Set, Tick
from ui.session.corrections import AdoptWithCounts, Correct, MarkMissing, Rename, Retype
from ui.session.project import SaveProject
from ui.session.results import predicting_model, scored
from ui.session.targeting import ChooseCounting, ChooseTarget, JoinClass
from ui.widgets.case_form import FillIn, readings_of
from ui.widgets.uploads import edit_for

COUNTED = (CASES / "frequency_column.csv").read_text()


@pytest.fixture(params=[False, True], ids=["warm", "restarted"])
def tab(request):
    return Tab(forgetful=request.param)


def cases(tab):
    return len(tab.me.setup.problem.rows)


@pytest.mark.parametrize(("answer", "wanted"), [("mice", 300), ("", 12)])
def test_an_unclear_count_is_asked_about_before_anything_is_replaced(tab, answer, wanted):
    tab.upload(COUNTED.replace("count", "mice"))
    assert (tab.settings.dataset, [a.value for a in tab.me.work.refused.answers]) == ("breast_cancer", ["mice", ""])
    assert cases(tab.do(AdoptWithCounts(answer))) == wanted
    assert cases(Tab().upload(tab.download(SaveProject()))) == wanted


def test_the_way_of_counting_can_be_changed_and_changed_back(tab):
    first = tab.upload(CASES / "successes_of_trials.csv").settings
    assert (cases(tab), cases(tab.do(ChooseCounting(("failures", "tested"))))) == (300, 467)
    assert (cases(tab.do(ChooseCounting())), tab.settings.cut) == (6, 24)
    assert tab.do(ChooseCounting(("trials", "tested"))).settings == first
    assert "counts the cases" in tab.do(Tick("tested")).notes
    assert tab.do(ChooseTarget("dose"), Reset()).settings == first


def test_a_new_version_that_gains_a_count_is_counted(tab):
    counted = pd.read_csv(CASES / "frequency_column.csv")
    tab.upload(counted.loc[counted.index.repeat(2), ["dose", "cured"]].to_csv(index=False)).do(
        Set("positive", "0")
    ).upload(COUNTED)
    assert tab.settings.positive == ("0",)
    assert (cases(tab), tab.settings.features, "hold 300 cases" in tab.notes) == (300, ("dose",), True)


def test_a_label_moves_between_the_sides(tab):
    def sides(*edits):
        outcome = tab.do(*edits).me.setup.problem.outcome
        return outcome.positive, outcome.negative

    tab.upload("x,said\n" + "1,Yes\n2,No\n3,Unsure\n2,Yes\n1,No\n" * 5)
    assert sides(JoinClass("negative", "Unsure")) == (("Yes",), ("No", "Unsure"))
    assert sides(JoinClass("positive", "Unsure")) == (("Unsure", "Yes"), ("No",))
    assert sides(JoinClass("negative", "Unsure"), JoinClass("negative", "Unsure", False)) == (("Yes",), ("No",))
    assert "At least one class must be negative" in tab.do(JoinClass("positive", "No")).notes


def test_a_missing_code_can_be_taken_back(tab):
    assert cases(tab.upload(CASES / "missing_code_9999.csv")) == 95
    assert cases(tab.do(MarkMissing("age", "9999", False))) == 100
    assert cases(tab.do(MarkMissing("age", "9999"))) == 95


def test_a_measurement_that_gives_the_answer_away_starts_unticked(tab):
    frame = pd.read_csv(CASES / "clean.csv").assign(gain=lambda f: f.dose + 5 * (f.cured == "yes"))
    assert tab.upload(frame.to_csv(index=False)).settings.features == ("dose", "age")
    assert tab.do(Tick("gain")).settings.features == ("dose", "age", "gain")


def test_a_renamed_column_keeps_its_choices_through_versions_and_second_files(tab):
    tab.upload(CASES / "missing_code_9999.csv").do(MarkMissing("age", "21"), Tick("score", False))
    rows = cases(tab)
    tab.do(Rename("age", "Age in years"), Rename("y", "ill"), Rename("score", "points"))
    for _ in range(2):
        assert (tab.settings.target, tab.settings.features, cases(tab)) == ("ill", ("Age in years",), rows)
        tab.upload(CASES / "missing_code_9999.csv")
    found = [scored(tab.upload(f"{name}\n40\n", box="second").me).z[0] for name in ("age", "age_in_years")]
    assert (
        found[0] == found[1] == scored(tab.upload("old\n40\n", box="second").do(Rename("old", "age", "second")).me).z[0]
    )
    assert "already" in tab.do(Rename("age", "ill")).notes
    assert tab.do(Rename("age", "")).settings.features == ("age",)


def test_a_zip_of_several_tables_is_a_question(tab):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name in ("clean.csv", "percent.csv"):
            archive.write(CASES / name, name)
    assert [answer.value for answer in tab.upload(saved.getvalue()).me.work.refused.answers] == [
        "clean.csv",
        "percent.csv",
    ]
    assert tab.do(Correct("refused", "sheet", "percent.csv")).settings.target == "bought"
    assert tab.do(Correct("upload", "sheet", "clean.csv")).settings.target == "cured"


def test_a_second_files_dates_are_settled_on_the_predict_page(tab):
    tab.upload(CASES / "iso_dates.csv").do(Tick("signup")).upload(CASES / "iso_dates_second_file.csv", box="second")
    tab.do(Retype("signup", "date, day first", "second"))
    assert scored(tab.me).probability[-1] == pytest.approx(0.932670, abs=1e-6)


def test_the_form_equals_the_download_for_every_row():
    random = np.random.default_rng(4)
    frame = pd.DataFrame(
        {
            "when": random.choice(["2024-01-05T06:30:00", "2024-01-06T23:10:20", "2024-01-09T12:00:00", ""], 150),
            "age": random.choice(["20", "35", "41", "58", "999", "", "NA"], 150, p=[0.22] * 4 + [0.04] * 3),
            "crp": random.choice(["<0.5", *map(str, range(1, 30))], 150),
            "rate": random.choice(["0.5%", "12%", "45%"], 150),
            "smoker": random.choice(["0", "1", ""], 150, p=[0.5, 0.45, 0.05]),
            "town": ["rare", "odd", "", *(f"town {n % 11}" for n in range(147))],
            "y": random.integers(0, 2, 150),
        }
    )
    features = list(frame)[:-1]
    tab = Tab().upload(frame.to_csv(index=False)).do(*map(Tick, features))
    model, download = predicting_model(tab.me), scored(tab.me).probability
    assert len(model.recipe.features) == 6
    for place, row in frame.iterrows():
        readings = readings_of(tab.do(*(FillIn(name, row[name]) for name in features)).me, model)
        assert model.probability_of([np.array([value]) for value, _ in readings]) == pytest.approx(download[place])


@pytest.mark.parametrize(("place", "rows"), [(0, 40), (1, 30)])
def test_the_buttons_under_a_question_answer_it(tab, place, rows):
    tab.upload("price,y\n" + "10,0\n20,1\n35,0\n99,1\n10,1\n20,0\n35,1\n99,0\n" * 5)
    assert tab.settings.features == ()
    answers = tab.me.table["price"].question.answers
    tab.do(edit_for(answers[place], answers, "upload"))
    assert (tab.settings.features, cases(tab), tab.me.table["price"].doubt) == (("price",), rows, "")


@pytest.mark.parametrize(("place", "rows"), [(0, 40), (1, 30)])
def test_the_buttons_say_what_nd_means(tab, place, rows):
    tab.upload("lead,y\n" + "".join(f"{'<0.5' if n == 1 else n if n % 4 else 'ND'},{n % 3 // 2}\n" for n in range(40)))
    answers = tab.me.table["lead"].question.answers
    tab.do(edit_for(answers[place], answers, "upload"))
    assert (tab.settings.features, cases(tab), tab.me.table["lead"].doubt) == (("lead",), rows, "")


def test_the_counting_outlasts_corrections_and_comes_back_on_reset(tab):
    first = tab.upload(COUNTED).settings
    assert tab.do(ChooseCounting(), Reset()).settings == first
    tab.do(Rename("count", "k"), Retype("dose", "text"), Reset())
    assert (cases(tab), tab.me.table["dose"].kind) == (300, "text")


def with_x(cells, separator=","):
    rows = (separator.join([str(x), str(n * 7 % 11), "ny"[n % 3 == 0]]) for n, x in enumerate(cells))
    return "\n".join([separator.join("xzy"), *rows])


REGIONS = "Region,Yes,No\nNorth,120,880\nSouth,230,1410\nEast,90,660\nWest,310,1200\n"
PLAIN = with_x(range(20, 80, 2))
ASKED = {
    "total": (REGIONS, REGIONS + "Total,790,4340\n"),
    "empty count": (REGIONS, REGIONS.replace("120,", ",")),
    "code": (PLAIN, with_x([*range(0, 56, 2), -9, -9])),
    "not detected": (PLAIN, with_x([*range(20, 74, 2), "<5", "ND", "ND"])),
    "date": (PLAIN, with_x(f"0{1 + n % 9}/0{1 + n % 7}/2024" for n in range(30))),
    "decimal": (PLAIN, with_x((f"{1 + n % 9},{101 + 7 * n}" for n in range(30)), "\t")),
    "list": (PLAIN, with_x(["1,2", "2", "2,4", "3,4", "1,3"] * 6, ";")),
    "counts": (
        pd.read_csv(io.StringIO(COUNTED)).drop(columns="count").to_csv(index=False),
        COUNTED.replace("count", "mice"),
    ),
}


def open_questions(tab):
    if refused := tab.me.work.refused:
        return [(refused.answers, "refused")]
    return [(column.question.answers, "upload") for column in tab.me.table.columns if column.question]


@pytest.mark.parametrize("choice", [0, 1])
@pytest.mark.parametrize("kind", ASKED)
def test_an_answer_counts_after_an_upload_with_the_same_columns(kind, choice):
    earlier, later = ASKED[kind]
    tab = Tab().upload(earlier, "old.csv").upload(later, "new.csv")
    [(answers, slot)] = open_questions(tab)
    tab.do(edit_for(answers[choice], answers, slot))
    assert (open_questions(tab), tab.me.source.name) == ([], "new.csv")


def test_an_answer_joins_the_earlier_corrections_of_its_column():
    tab = Tab().upload(REGIONS).do(MarkMissing("Region", "East")).upload(ASKED["total"][1])
    [(answers, slot)] = open_questions(tab)
    tab.do(edit_for(answers[0], answers, slot))
    assert tab.me.source.reading.marked == {"Region": {"East": True, "Total": True}}
