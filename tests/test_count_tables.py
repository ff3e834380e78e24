"""Tables of counts as spreadsheets and databases write them, and ordinary tables that look a little like them."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import text_table
from tab import Tab

from core import InputError, fit, load_model, read_table
from core.evaluate.second_file import known_rows
from core.exports.script import standalone_script
from core.prepare.targets import suggest_outcome, suggest_target
from ui.session.corrections import AdoptWithCounts
from ui.session.targeting import ChooseTarget
from ui.widgets.uploads import edit_for

# Berkeley's admissions (Bickel, Hammel and O'Connell, 1975)
BERKELEY = pd.DataFrame(
    product("ABCDEF", ["Male", "Female"], ["Admitted", "Rejected"]), columns=["Dept", "Gender", "Admit"]
).assign(
    Freq=[512, 313, 89, 19, 353, 207, 17, 8, 120, 205, 202, 391, 138, 279, 131, 244, 53, 138, 94, 299, 22, 351, 24, 317]
)
RANDOM = np.random.default_rng(3)


def csv(frame):
    return frame.to_csv(index=False)


def first_model(text, **options):
    table = text_table(text, **options)
    return fit(table, **suggest_target(table))


def sex_effect(model):
    return model.row_count, round(model.coefficients.estimate["Gender = Male"], 4)


@pytest.mark.parametrize(
    "extra",
    [
        {"Percent of dept": (100 * BERKELEY.Freq / BERKELEY.groupby("Dept").Freq.transform("sum")).round(1)},
        {"gpa": RANDOM.uniform(3, 4, 24).round(2), "spent": RANDOM.integers(900, 5000, 24)},
        {"avg_age": RANDOM.integers(21, 25, 24)},
        {"of dept": [f"{n}%" for n in RANDOM.integers(1, 99, 24)]},
    ],
)
def test_a_summary_beside_the_counts_hides_nothing_and_is_no_feature(extra):
    assert sex_effect(first_model(csv(BERKELEY.assign(**extra)))) == (4526, -0.0999)
    for doubtful in (BERKELEY.assign(**extra).drop([0, 7, 13, 22]), BERKELEY.rename(columns={"Freq": "mice"})):
        with pytest.raises(InputError, match=r"Does “(Freq|mice)” say"):
            first_model(csv(doubtful.assign(**{n: pd.Series(v) for n, v in extra.items()})))


@pytest.mark.parametrize("name", ["Count of Student ID", "COUNT(id)", "count_id", "CountOfID", "Sum of Freq", "n_id"])
def test_a_count_of_ids_is_a_count(name):
    assert sex_effect(first_model(csv(BERKELEY.rename(columns={"Freq": name})))) == (4526, -0.0999)


def test_counts_that_kept_the_name_of_an_id_are_asked_about():
    with pytest.raises(InputError, match="Does “PassengerId” say"):
        first_model(csv(BERKELEY.rename(columns={"Freq": "PassengerId"})))


def outlined(frame, *names):
    first_rows = {n: ~frame.duplicated(list(frame)[: list(frame).index(n) + 1]) for n in names}
    return csv(frame.assign(**{n: frame[n].astype(str).where(first_rows[n]) for n in names}))


@pytest.mark.parametrize("names", [["Dept"], ["Dept", "Gender"], ["Gender"]])
def test_a_pivot_tables_labels_hold_for_their_groups(names, tmp_path):
    text = outlined(BERKELEY, *names)
    model = first_model(text)
    assert sex_effect(model) == (4526, -0.0999)
    stack = read_table([text.encode()] * 2)
    assert stack.frame[names[0]].tolist() == BERKELEY[names[0]].tolist() * 2
    assert [model.predict(table).frame[names[0]][1] for table in (text_table(text), stack)] == ["", ""]
    assert text_table(text, missing={names[0]: ["(blank)"]})[names[0]].missing_count >= 12

    script = {"__name__": "score"}
    exec(standalone_script(model), script)
    (tmp_path / "in.csv").write_text(text)
    with pytest.raises(SystemExit, match="the cell above"):
        script["main"](tmp_path / "in.csv", tmp_path / "out.csv")


@pytest.mark.parametrize(("place", "gaps"), [(0, 0), (1, 57)])
@pytest.mark.parametrize("sites", [["north", "south", "west"], [10, 20, 40]])
def test_labels_above_uncrossed_rows_are_a_question(sites, place, gaps):
    frame = pd.DataFrame({"site": np.repeat(sites, 20), "age": RANDOM.integers(20, 80, 60), "y": [0, 1, 1] * 20})
    with pytest.raises(InputError, match="same as the cell above"):
        fit(read_table(frame), "y").predict(text_table(outlined(frame, "site")))
    tab = Tab().upload(outlined(frame, "site"))
    answers = tab.me.table["site"].question.answers
    tab.do(edit_for(answers[place], answers, "upload"))
    assert (tab.me.table["site"].missing_count, "site" in tab.settings.features) == (gaps, not gaps)


@pytest.mark.parametrize("cell", ["*", "<5", "<10", "fewer than 5"])
@pytest.mark.parametrize("rows", [[7], [3, 6, 7]])
def test_a_withheld_count_is_left_out_and_quoted(cell, rows):
    frame = BERKELEY[:12]
    model = first_model(csv(frame.assign(Freq=frame.Freq.astype(str).mask(frame.index.isin(rows), cell))))
    assert model.row_count == frame.Freq.drop(rows).sum()
    assert f"“{cell}” (row 8)" in " ".join(model.notes)


GROUPS = pd.DataFrame(product("AB", ["day", "night"], ["US", "UK", "DE"]), columns=["line", "shift", "plant"])
GROUPS = GROUPS.assign(made=RANDOM.integers(800, 2000, 12), scrap=RANDOM.integers(20, 150, 12))


def test_events_out_of_trials_under_any_names_are_asked_about():
    tab = Tab().upload(csv(GROUPS))
    assert tab.me.work.refused.reason == "Does “scrap” count events? If so, what does “made” count?"
    tab.do(AdoptWithCounts("made", "trials"))
    assert (tab.settings.target, len(tab.me.setup.problem.rows)) == ("scrap", GROUPS.made.sum())


def test_choosing_a_target_asks_too():
    tab = Tab().upload(csv(GROUPS[1:].rename(columns={"line": "label"}))).do(ChooseTarget("scrap"))
    assert (tab.settings.target, tab.me.work.refused.answers[0].value) == ("label", "made")
    tab.do(AdoptWithCounts("made", "trials"))
    assert (tab.settings.features, tab.me.work.refused) == (("label", "shift", "plant"), None)
    tab.do(ChooseTarget("label"), ChooseTarget("scrap"))
    assert (len(tab.me.setup.problem.rows), tab.me.work.refused) == (GROUPS.made[1:].sum(), None)


@pytest.mark.parametrize("order", [["Died", "Survived", "Total"], ["Total", "Died", "Survived"], ["Died", "Survived"]])
def test_a_table_of_two_rows(order):
    frame = pd.DataFrame({"Sex": ["female", "male"], "Died": [81, 468], "Survived": [233, 109], "Total": [314, 577]})
    model = first_model(csv(frame[["Sex", *order]]))
    assert (model.outcome.column, model.row_count) == ("Died", 891)
    assert model.coefficients.estimate["Sex = male"] == pytest.approx(np.log(468 / 109 / (81 / 233)))


WIDE = BERKELEY[::2].assign(Admit=BERKELEY.Freq[::2], Freq=BERKELEY.Freq[::2] + BERKELEY.Freq[1::2].to_numpy())


@pytest.mark.parametrize(("frame", "kind"), [(BERKELEY, "counts"), (WIDE, "trials")])
@pytest.mark.parametrize("own", ["Freq", "people seen"])
def test_renamed_counts_and_targets_match_by_either_name(frame, kind, own):
    text = csv(frame.rename(columns={"Freq": own}))
    model = fit(text_table(text, names={own: "k", "Admit": "in"}), "in", **{kind: "k"})
    for second in (text, text.replace(own, "k"), text.replace("Admit,", "in,")):
        for scorer in (model, load_model(model.to_json())):
            assert len(known_rows(scorer.predict(text_table(second)))) == 4526


def test_a_saved_model_knows_its_counts_where_no_shape_shows_them():
    model = fit(text_table(csv(BERKELEY.rename(columns={"Freq": "seen"})), names={"seen": "k"}), "Admit", counts="k")
    second = text_table("Dept,Gender,Admit,seen\nA,Male,Admitted,30\nA,Male,Admitted,12\nB,Female,Rejected,8\n")
    assert len(known_rows(load_model(model.to_json()).predict(second))) == 50


@pytest.mark.parametrize("rows", [8, 10, 12, 20, 40, 150])
@pytest.mark.parametrize("seed", range(8))
def test_ordinary_tables_get_no_question(rows, seed):
    random = np.random.default_rng(seed)
    spans = {"age": (18, 80), "count": (0, 9), "upper": (110, 170), "lower": (60, 100), "sex": (0, 2), "ill": (0, 2)}
    frame = pd.DataFrame({name: random.integers(*span, rows) for name, span in spans.items()})
    table = text_table(csv(frame.assign(ward=random.choice(list("abc"), rows))))
    assert fit(table, **suggest_target(table)).row_count == fit(table, "lower", cut=80).row_count == rows


@pytest.mark.parametrize("name", ["SK_ID_CURR", "patient_nbr", "EEID", "ENROLID", "Invoice", "userid", "Kundennummer"])
def test_ids_with_gaps_start_unticked(name):
    frame = pd.DataFrame(RANDOM.choice(10**6, (300, 3), replace=False), columns=[name, "income", "AMOUNT_PAID"])
    frame = frame.assign(ticket_stub=RANDOM.choice(2000, 300, replace=False), y=[0, 1, 1] * 100)
    assert Tab().upload(csv(frame)).settings.features == ("income", "AMOUNT_PAID")


PEOPLE = BERKELEY.loc[BERKELEY.index.repeat(BERKELEY.Freq)].reset_index(drop=True)
ADMITTED = PEOPLE.Admit == "Admitted"
CROSSED = pd.crosstab([PEOPLE.Dept, PEOPLE.Gender], ADMITTED.map({True: "Yes", False: "No"})).reset_index()


def with_sums(frame, labels, *groupings):
    """For each grouping, the sums over the other keys, which take their labels."""
    counts = list(frame.select_dtypes("number"))
    sums = (frame.assign(**dict.fromkeys(keys, labels)) for keys in groupings)
    keys = [name for name in frame if name not in counts]
    return pd.concat([frame, *(part.groupby(keys, as_index=False).sum() for part in sums)])


@pytest.mark.parametrize("frame", [BERKELEY, CROSSED])
@pytest.mark.parametrize("label", ["All", "Overall", "Both", ""])
@pytest.mark.parametrize(
    "groupings",
    [[["Gender"]], [["Dept", "Gender"]], [["Gender"], ["Dept", "Gender"]], [["Dept"], ["Gender"], ["Dept", "Gender"]]],
)
def test_margins_hold_no_cases_wherever_they_stand(frame, label, groupings):
    text = csv(with_sums(frame, label, *groupings).sample(frac=1, random_state=1))
    target = "Yes" if frame is CROSSED else "Admit"
    model = fit(text_table(text), target, positive=() if frame is CROSSED else "Admitted")
    assert sex_effect(model) == (4526, -0.0999)
    assert len(model.predict(text_table(text)).frame) == text.count("\n") - 1


def test_a_margin_of_the_target_is_no_class():
    frame = with_sums(BERKELEY.replace({"Admitted": "left", "Rejected": "right"}), "All", ["Admit"])
    table = text_table(csv(frame))
    model = fit(table, **suggest_outcome(table, "Admit"))
    assert (model.row_count, "All" in model.outcome.labels) == (4526, False)


@pytest.mark.parametrize(("place", "cases"), [(0, 4526), (1, 2 * 4526)])
def test_a_sum_under_any_other_label_is_a_question(place, cases):
    tab = Tab().upload(csv(with_sums(CROSSED, "Persons", ["Gender"])))
    assert "“Persons” a total" in tab.me.work.refused.reason
    answers = tab.me.work.refused.answers
    assert len(tab.do(edit_for(answers[place], answers, "refused")).me.setup.problem.rows) == cases


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("grand", [[], [("Campus", 2771, 1755)]])
def test_totals_under_their_groups_own_names(step, grand):
    rows = []
    for dept, group in CROSSED.groupby("Dept"):
        rows += [(dept, group.No.sum(), group.Yes.sum()), *group[["Gender", "No", "Yes"]].to_numpy()][::step]
    assert first_model(csv(pd.DataFrame(rows + grand, columns=["Row Labels", "No", "Yes"]))).row_count == 4526


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ("dose,died,total\n1,1,20\n2,3,20\n4,4,40\n", 80),
        ("hand,died,total\nLeft,3,20\nRight,5,25\nBoth,8,30\n", 75),
        ("sex,ill,n\nF,0,10\nF,1,20\nM,0,30\nM,1,60\n", 120),
        ("site,ill,n\nA,0,10\nA,1,4\nB,0,20\nB,1,7\nC,0,30\nC,1,9\n", 80),
    ],
)
def test_a_sum_by_chance_is_no_total(text, cases):
    assert first_model(text).row_count == cases


@pytest.mark.parametrize("kind", [bool, int, float])
@pytest.mark.parametrize("margins", [False, True])
def test_a_cross_table_of_any_two_classes(kind, margins):
    crossed = pd.crosstab([PEOPLE.Dept, PEOPLE.Gender], ADMITTED.astype(kind), margins=margins)
    assert sex_effect(first_model(crossed.to_csv())) == (4526, -0.0999)


@pytest.mark.parametrize("figures", [["mean", "count"], ["size", "mean"], ["mean", "std", "count"]])
def test_a_rate_beside_its_count_is_asked_about(figures):
    tab = Tab().upload(ADMITTED.groupby([PEOPLE.Dept, PEOPLE.Gender]).agg(figures).to_csv())
    assert tab.me.work.refused.reason.startswith("Does “mean” give the share of events")
    problem = tab.do(AdoptWithCounts(tab.me.work.refused.answers[0].value, "trials")).me.setup.problem
    assert (tab.settings.features, len(problem.rows), problem.y[problem.rows].sum()) == (("Dept", "Gender"), 4526, 1755)


@pytest.mark.parametrize("total", ["total", "N", "size"])
def test_a_neighbours_name_alone_counts_nothing(total):
    frame = pd.DataFrame(RANDOM.integers([1, 0, 30], [20, 30, 99], (40, 3)), columns=["hours", "quiz", total])
    assert first_model(csv(frame.assign(grade=list("ABCD") * 10))).outcome.column == "grade"
    with pytest.raises(InputError, match="Does “quiz” count events"):
        first_model(csv(frame))


@pytest.mark.parametrize("name", ["cell count", "word_count", "PlateletCount"])
def test_a_count_of_something_is_asked_about(name):
    with pytest.raises(InputError, match=f"Does “{name}” say"):
        first_model(csv(BERKELEY.rename(columns={"Freq": name})))


@pytest.mark.parametrize(("name", "cells"), [("bonus", [273.5, 466, 237.25]), ("Notes", ["recheck", "moved", "late"])])
def test_a_sparse_column_is_no_outline(name, cells):
    frame = pd.DataFrame({name: pd.Series(cells, [0, 12, 35]), "age": pd.Series(RANDOM.integers(20, 80, 60))})
    column = text_table(csv(frame))[name]
    assert (column.doubt, column.missing_count) == ("", 57)
