"""The Data page's summaries, its table of rows, its filter and its roles."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import CASES
from hypothesis import given, settings
from hypothesis import strategies as some
from scipy import stats
from tab import Tab

from core import Settings, read_table
from core.explore.associations import associations
from core.explore.by_class import spread_of, summaries
from core.models.run import set_up
from core.prepare.problem import pose
from core.tables.browsing import Listing, listing_of
from ui.session.conditions import AddCondition, RemoveConditions, draft_knob
from ui.session.looking import OpenRow, Turn, column_knob
from ui.session.targeting import ChooseRole
from ui.session.windows import window
from ui.widgets import rows

FEATURES = ["age", "dose", "ward", "stage", "smokes"]


def patients(size=300):
    random = np.random.default_rng(3)
    age, ward = random.normal(50, 10, size).round(1), random.choice(["east", "north", "west"], size)
    frame = pd.DataFrame({"age": age, "dose": (random.normal(90, 9, size) - age + 9 * (ward == "west")).round(2)})
    frame["ward"], frame["smokes"] = ward, random.choice(["no", "yes"], size)
    frame["stage"] = np.where(random.random(size) < 0.3, np.char.add("s", ward), random.choice(["a", "seast"], size))
    frame = frame.mask(random.random(frame.shape) < 0.1)
    return frame.assign(n=random.integers(0, 5, size), cured=random.choice(["no", "yes"], size))


def posed(frame, **choices):
    return pose(read_table(frame), Settings(**{"target": "cured", "features": FEATURES, "counts": ""} | choices))


@pytest.fixture(params=["plain", "counted and filtered"])
def both(request):
    """A problem, and its cases written out."""
    frame = patients()
    if request.param == "plain":
        return posed(frame), frame
    written = frame.loc[frame.index.repeat(frame.n)]
    return posed(frame, counts="n", keep=[("age", "<", "60")]), written[written.age < 60]


def test_rates_and_spreads_are_those_of_pandas(both):
    problem, frame = both
    (found,) = summaries(problem.cases, "ward")
    wanted = (frame.cured == "yes").groupby(frame.ward.fillna("~").to_numpy()).agg(["size", "sum", "mean"])
    assert found.levels == ("east", "north", "west", "(missing)")
    assert np.allclose(np.column_stack([found.counts, found.events, found.rates]), wanted)
    (found,) = summaries(problem.cases, "dose")
    for spread, (_, doses) in zip(found.each, frame.groupby("cured").dose, strict=True):
        assert (spread.count, spread.missing) == (doses.count(), doses.isna().sum())
        assert [spread.mean, spread.sd, spread.median] == pytest.approx([doses.mean(), doses.std(), doses.median()])


def test_events_out_of_trials_weigh_as_their_cases():
    table = read_table(b"town,dose,dead,total\na,1,1,10\nb,2,5,20\na,4,9,10\n")
    cases = pose(table, Settings(target="dead", trials="total", features=["town"])).cases
    assert [line[1:] for line in summaries(cases, "town")[0].table[1:3]] == [
        ["20", "10", "50.0%"],
        ["20", "5", "25.0%"],
    ]
    assert summaries(cases, "dose")[0].each[1].mean == pytest.approx((1 + 2 * 5 + 4 * 9) / 15)


def test_bands_and_merged_levels_are_shown_beside_the_data_as_it_is():
    frame = patients()
    choices = {"shapes": {"age": [45, 55]}, "references": {"age": "50"}, "merges": {"ward": ["east", "west"]}}
    setup = set_up(read_table(frame), Settings(target="cured", counts="", features=["age", "ward"], **choices))
    age, ward = (summaries(setup.problem.cases, f.name, feature=f)[-1] for f in setup.training.recipe.features)
    bands = pd.cut(frame.age, [0, 45, 55, 200], right=False).value_counts(sort=False)
    assert age.counts.tolist() == [*bands, frame.age.isna().sum()]
    assert (ward.levels[0], ward.counts[0]) == ("east or west", frame.ward.isin(["east", "west"]).sum())


@settings(max_examples=60, derandomize=True, deadline=None)
@given(some.lists(some.tuples(some.integers(-50, 50), some.integers(1, 6)), min_size=2, max_size=12), some.booleans())
def test_a_weighted_spread_is_that_of_the_values_written_out(pairs, huge):
    values, weights = np.array(pairs).T
    written, scale = np.repeat(values, weights), 1e250 if huge else 1.0
    found = spread_of(values * scale, weights)
    wanted = [written.mean(), written.std(ddof=1), *np.quantile(written, [0, 0.25, 0.5, 0.75, 1])]
    assert np.array([found.mean, found.sd, *found.quartiles]) / scale == pytest.approx(wanted, abs=1e-9)


def test_each_measure_is_scipys_on_the_cases_that_have_both(both):
    problem, frame = both
    found = associations(problem)
    for first, second in combinations(range(len(FEATURES)), 2):
        a, b = (column.to_numpy() for _, column in frame[[FEATURES[first], FEATURES[second]]].dropna().items())
        if second < 2:
            measure, value = "Pearson's r", stats.pearsonr(a, b).statistic
        elif first < 2:
            groups = [a[b == level] for level in set(b)]
            ratio = stats.f_oneway(*groups).statistic * (len(groups) - 1) / (len(a) - len(groups))
            measure, value = "correlation ratio η", np.sqrt(ratio / (1 + ratio))
        else:
            measure, value = "Cramér's V", stats.contingency.association(pd.crosstab(a, b).to_numpy())
        for pair in (found.pair(first, second), found.pair(second, first)):
            assert (pair.measure, pair.value, pair.shared) == (measure, pytest.approx(value), len(a))
    assert found.sentence(found.strongest(1)[0]).startswith("“age” and “dose” move in opposite directions")
    assert sorted(found.arranged(2)) == [0, 1]


@pytest.mark.parametrize("features", [["age", "dose"], ["ward", "smokes"], ["age", "ward"]])
def test_a_constant_has_no_measure(features):
    frame = patients().assign(dose=0.1, ward="east")
    assert associations(posed(frame, features=features)).strongest(5) == []


def test_a_long_table_is_sampled_by_its_cases(monkeypatch):
    monkeypatch.setattr("core.explore.associations.MOST_ROWS", 200)
    frame = patients()
    frame.loc[:1, ["age", "dose", "n"]] = [[20, 20, 10_000], [80, 80, 10_000]]
    found = associations(posed(frame, counts="n"))
    assert (found.measured, found.total, found.pair(0, 1).value > 0.95) == (200, frame.n.sum(), True)


SORTABLE = """cost,day,room,y
"$1,000",13/02/2024,Room 10,0
$90,01/03/2023,room 9,1
,,,0
$90,02/01/2024,<b>,1
"""


@pytest.mark.parametrize(
    ("by", "rising", "falling"),
    [(None, "1234", "4321"), (0, "2413", "1243"), (1, "2413", "1423"), (2, "4213", "1243")],
)
@pytest.mark.parametrize("kind", ["category", "text"])
def test_rows_sort_by_value_with_ties_in_order_and_gaps_last(by, rising, falling, kind):
    listing = listing_of(read_table(SORTABLE.encode(), types={"room": kind}))
    for descending, wanted in enumerate((rising, falling)):
        found = listing.window(slice(0, 9), slice(0, 9), by, bool(descending))
        assert "".join(map(str, found.numbers)) == wanted
        assert found.cells[0] == [["$1,000", "$90", "", "$90"][number - 1] for number in found.numbers]


def test_a_row_after_skipped_ones_says_where_the_file_has_it():
    listing = listing_of(read_table(b"x,y\n1,0\n2,1\n,\n3,0\n4,1\n"))
    assert listing.window(slice(0, 9), slice(0, 2)).cells == [["1", "2", "4", "5"], ["1", "2", "3", "4"]]


def with_condition(tab, column, test, value, setting="keep"):
    parts = (Turn("", draft_knob(setting, part).name, text) for part, text in (("column", column), ("test", test)))
    return tab.do(*parts, AddCondition(setting, value))


def test_windows_come_only_from_the_tabs_own_listing_and_again_after_a_restart(monkeypatch):
    frame, sent = patients().drop(columns="n"), {}
    monkeypatch.setattr(rows, "control", lambda *_, **spec: sent.update(spec))
    monkeypatch.setattr(rows, "condition_controls", lambda *_: None)
    tab = with_condition(Tab(forgetful=True).upload(frame.to_csv(index=False).encode()), "age", ">", "50")
    rows.rows_tab(tab.me)
    question = {"listing": sent["listing"], "first": 240, "by": 1, "descending": True}

    def ask(ticket=None, **changes):
        return window(ticket or tab.reply["ticket"], json.dumps(question | changes).encode())

    answer, wanted = ask(), frame.sort_values("dose", ascending=False, kind="stable")[240:]
    assert json.loads(answer)["numbers"] == list(wanted.index + 1)
    assert json.loads(answer)["left_out"] == list(~(wanted.age > 50))
    assert [ask(Tab().reply["ticket"]), ask(listing="old"), ask(by=99), ask(first=-1)] == [None] * 4
    tab.do()
    assert not any(isinstance(held, Listing) for _, held in tab.me.cache.results.values())
    assert ask() is None
    rows.rows_tab(tab.me)
    assert ask() == answer


@pytest.mark.parametrize("setting", ["keep", "learn_from"])
def test_conditions_are_added_moved_refused_and_removed(setting):
    frame = patients().drop(columns="n")
    tab = Tab(forgetful=True).upload(frame.to_csv(index=False).encode())
    for condition in [("age", "<=", "45"), ("age", "<=", "55,5"), ("ward", "=", "EAST"), ("ward", "=", "west")]:
        assert not with_condition(tab, *condition, setting).notes
    held = (("age", "<=", "55.5"), ("ward", "=", "east"), ("ward", "=", "west"))
    met = frame.dropna(subset=list(tab.settings.features)).query("age <= 55.5 and ward in ('east', 'west')")
    assert tab.me.setup.problem.rows.tolist() == list(met.index)
    for column, value, reason in [("age", "old", "a number"), ("age", "900", "age is 900"), ("ward", "x", "no level")]:
        assert reason in with_condition(tab, column, "=", value, setting).notes
        assert (getattr(tab.settings, setting), draft_knob(setting, "value").of(tab.me)) == (held, value)
    assert getattr(tab.do(RemoveConditions(setting, held[1])).settings, setting) == held[::2]
    assert getattr(tab.do(RemoveConditions(setting)).settings, setting) == ()
    assert "age" not in tab.address


def test_a_role_is_set_on_the_columns_own_row():
    tab = Tab(forgetful=True).upload(CASES / "frequency_column.csv")
    target, feature = tab.settings.target, tab.settings.features[0]
    assert len(tab.do(ChooseRole("count", "out")).me.setup.problem.rows) == 12
    assert len(tab.do(ChooseRole("count", "counts")).me.setup.problem.rows) == 300
    assert "count" in tab.do(ChooseRole("count", "feature")).settings.features
    assert feature not in tab.do(ChooseRole(feature, "out")).settings.features
    assert "is the target" in tab.do(ChooseRole(target, "out")).notes
    assert "no way of counting" in tab.do(ChooseRole(feature, "boss")).notes
    assert tab.do(ChooseRole(feature, "target")).settings.target == feature


def test_closing_a_row_that_is_closed_already_leaves_the_open_one():
    tab = Tab().do(OpenRow("a"), OpenRow("b"), OpenRow("a", False))
    assert column_knob("upload").of(tab.me) == "b"
