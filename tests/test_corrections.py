"""A correction changes only what it corrects."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import CASES
from tab import Tab

from ui.player.staging import stage_of
from ui.session.choices import ChooseReference, OpenDataset, Reset, Set, Tick
from ui.session.corrections import AdoptWithTarget, Correct, MarkMissing, Rename, Retype
from ui.session.looking import Turn
from ui.session.playing import ClearPins, Pin, StartAt
from ui.session.results import my_run
from ui.session.targeting import ChooseTarget
from ui.session.undo import Undo


def patients(seed=1, rows=80):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "age": random.integers(20, 80, rows),
            "dose": random.normal(5, 1, rows).round(2),
            "ward": random.choice(["east", "north", "west"], rows),
            "stage": random.choice([1, 2, 3], rows),
            "healed": random.choice(["yes", "no"], rows),
            "answer": random.choice(["agree", "differ", "neutral"], rows, p=[0.3, 0.3, 0.4]),
        }
    )


def csv(frame, encoding="utf-8", **more):
    return frame.to_csv(index=False, **more).encode(encoding)


def workbook(**sheets):
    saved = io.BytesIO()
    with pd.ExcelWriter(saved) as book:
        for name, frame in sheets.items():
            frame.to_excel(book, sheet_name=name, index=False)
    return saved.getvalue()


@pytest.fixture(params=[False, True], ids=["warm", "restarted"])
def tab(request):
    return Tab(forgetful=request.param)


def test_a_missing_mark_moves_neither_the_target_nor_the_ticks(tab):
    """Afterwards “answer” is the last column with two classes, and too empty to be suggested."""
    before = tab.upload(csv(patients())).do(Tick("dose", False)).settings
    assert (before.target, before.features) == ("healed", ("age", "ward", "stage", "answer"))
    assert (tab.do(MarkMissing("answer", "neutral")).settings, tab.notes) == (before, "")
    assert tab.me.table["answer"].labels.names == ("agree", "differ")


def test_a_mark_that_leaves_one_class_is_refused_and_then_nothing_was_changed(tab):
    before = tab.upload(csv(patients())).me.work
    assert "Nothing was changed" in tab.do(MarkMissing("healed", "yes")).notes
    assert (tab.me.work.upload.source, tab.settings) == (before.upload.source, before.study.settings)


def test_choices_follow_their_columns_and_labels_through_another_encoding(tab):
    frame = patients().replace({"east": "восток", "north": "север", "west": "запад", "yes": "был", "no": "избежал"})
    frame.columns = ["возраст", "доза", "палата", "стадия", "исход", "ответ"]

    def garbled(text):
        return text.encode("cp1251").decode("cp1252")

    tab.upload(csv(frame, "cp1251")).do(Correct("upload", "encoding", "cp1252"))
    tab.do(Tick(garbled("доза"), False), Set("positive", garbled("был")), Pin())
    tab.do(ChooseReference(garbled("палата"), garbled("север")), Retype(garbled("ответ"), "text"))
    found = tab.do(Correct("upload", "encoding", "cp1251")).settings
    assert (found.target, found.positive, found.references) == ("исход", ("был",), (("палата", "север"),))
    assert (found.features, tab.me.table["ответ"].kind, tab.notes) == (("возраст", "палата", "стадия"), "text", "")
    assert tab.me.study.pins[0].target == "исход"


def test_one_stale_choice_is_set_aside_alone_and_comes_back(tab):
    tab.upload(csv(patients())).do(ChooseReference("ward", "west"), Tick("age", False), Set("degree", 2))
    before = tab.settings
    assert tab.do(MarkMissing("ward", "west")).settings == before.but(references=())
    assert "no level “west”" in tab.notes
    assert tab.do(MarkMissing("ward", "west", False)).settings == before


def test_another_target_leaves_what_was_unticked(tab):
    tab.upload(csv(patients())).do(Tick("dose", False), Set("epochs", 77), ChooseTarget("answer"))
    assert (tab.settings.features, tab.settings.epochs) == (("age", "ward", "stage", "healed"), 77)
    assert tab.do(ChooseTarget("healed")).settings.features == ("age", "ward", "stage", "answer")


def test_another_target_leaves_a_built_in_datasets_features(tab):
    before = tab.do(OpenDataset("sea_lions")).settings
    assert tab.do(ChooseTarget("body_length_cm")).settings.features == ("skull_length_mm",)
    assert tab.do(ChooseTarget("sex")).settings == before


def test_a_new_version_keeps_types_marks_and_choices(tab):
    tab.upload(csv(patients())).do(ChooseTarget("ward"), Set("positive", "west"), Tick("age", False))
    tab.do(Retype("stage", "category"), MarkMissing("answer", "neutral"))
    newer = patients(2, 120).drop(columns="healed").rename(columns={"stage": "Stage"}).assign(weight=range(40, 160))
    found = tab.upload(csv(newer, sep=";"), "march.csv").settings
    assert (found.target, found.positive, found.categorical) == ("ward", ("west",), ("Stage",))
    assert (found.features, len(tab.me.table)) == (("dose", "Stage", "answer", "weight"), 120)
    assert tab.me.table["answer"].labels.names == ("agree", "differ")


def test_another_table_starts_afresh(tab):
    tab.upload(csv(patients())).do(Tick("age", False), Set("degree", 3), Correct("upload", "decimal", ","))
    found = tab.upload(CASES / "clean.csv").settings
    assert (found.target, found.features, found.degree) == ("cured", ("dose", "age"), 1)


def test_a_new_version_is_not_forced_into_the_old_encoding(tab):
    frame = patients().replace({"east": "восток"})
    tab.upload(csv(frame, "cp1251")).do(Correct("upload", "encoding", "cp1251"))
    for encoding in ("cp1251", "utf-8"):
        assert "восток" in tab.upload(csv(frame, encoding)).me.table["ward"].labels.names


def test_each_sheet_has_its_own_ticks_and_header_row(tab):
    tab.upload(workbook(First=patients(1), Second=patients(2)), "book.xlsx").do(Tick("age", False))
    tab.do(Correct("upload", "sheet", "Second"))
    assert "age" in tab.settings.features
    assert len(tab.do(Correct("upload", "header_row", "0")).me.table) == 81
    tab.do(Correct("upload", "sheet", "First"))
    assert (len(tab.me.table), "age" in tab.settings.features) == (80, False)
    tab.do(Correct("upload", "sheet", "Second"), Correct("upload", "header_row", ""))
    assert (len(tab.me.table), tab.settings.target) == (80, "healed")
    assert tab.settings.features == ("age", "dose", "ward", "stage", "answer")


@pytest.mark.parametrize("ticked", [False, True])
@pytest.mark.parametrize(
    ("column", "there", "back"),
    [("ward", "number", "category"), ("dose", "text", "number"), ("stage", "date", "number")],
)
def test_another_type_and_back_changes_nothing(tab, column, there, back, ticked):
    tab.upload(csv(patients())).do(*[Tick(column)] * ticked)
    before, frame = tab.settings, tab.me.table.frame
    assert tab.do(Retype(column, there)).me.table[column].kind == there
    assert tab.do(Retype(column, back)).settings == before
    pd.testing.assert_frame_equal(tab.me.table.frame, frame)


def test_a_refused_file_replaces_nothing_until_it_is_corrected(tab):
    tab.upload(CASES / "clean.csv").upload(csv(patients().assign(outcome="fine")))
    assert (tab.me.dataset.title, "only one class" in tab.me.work.refused.reason) == ("clean.csv", True)
    tab.do(AdoptWithTarget("healed"))
    assert (tab.me.dataset.title, tab.settings.target, tab.me.work.refused) == ("mine.csv", "healed", None)


def test_a_pin_that_no_longer_fits_hides_neither_the_run_nor_the_other_pins(tab):
    tab.upload(csv(patients())).do(Pin(), StartAt((1, 1)), Pin(), MarkMissing("ward", "west"))
    stage = stage_of(tab.me, my_run(tab.me))
    assert [name[:5] for _, name in stage.key] == ["Pin 1"]
    assert "Pin 2 is not shown" in stage.footer[-1]


def test_sheets_keep_their_work_by_name_when_a_new_version_has_another_first(tab):
    sheets = {"Jan": patients(1, 50), "Feb": patients(2, 60)}
    tab.upload(workbook(**sheets), "book.xlsx").do(Tick("age", False), Correct("upload", "sheet", "Feb"))
    tab.do(Tick("dose", False)).upload(workbook(Mar=patients(3, 70), **sheets), "book.xlsx")
    seen = [(len(tab.me.table), tab.settings.features[:2])]
    for sheet in ("Jan", "Mar", "Feb"):
        seen.append((len(tab.do(Correct("upload", "sheet", sheet)).me.table), tab.settings.features[:2]))
    assert seen == [(60, ("age", "ward")), (50, ("dose", "ward")), (70, ("age", "dose")), (60, ("age", "ward"))]


def test_a_missing_mark_on_a_chosen_class_never_turns_the_model_round(tab):
    frame = patients().assign(grade=list("abcd") * 20)
    tab.upload(csv(frame)).do(ChooseTarget("grade"), Set("positive", ["b", "c"]), Pin(), MarkMissing("grade", "c"))
    assert (tab.settings.positive, len(tab.me.study.pins)) == (("b",), 1)
    assert "Nothing was changed" in tab.do(MarkMissing("grade", "b")).notes
    assert tab.do(MarkMissing("grade", "c", False)).settings.positive == ("b", "c")


def test_a_correction_that_moves_the_suggested_class_can_be_undone(tab):
    tab.upload(csv(patients().assign(grade=list("aabc") * 20))).do(ChooseTarget("grade"), Pin())
    assert "The positive class is now" in tab.do(MarkMissing("grade", "a")).notes
    assert (tab.do(Undo()).settings.positive, len(tab.me.study.pins)) == (("a",), 1)


def test_undo_follows_columns_that_a_correction_renamed(tab):
    frame = patients().rename(columns={"age": "возраст"})
    tab.upload(csv(frame, "cp1251")).do(Correct("upload", "encoding", "cp1252"))
    tab.do(ChooseTarget("ward"), Correct("upload", "encoding", "cp1251"), Undo())
    assert (tab.settings.target, tab.settings.features[0]) == ("healed", "возраст")


def test_a_columns_marks_wait_through_a_version_without_it(tab):
    tab.upload(csv(patients())).do(MarkMissing("stage", "3")).upload(csv(patients(2).drop(columns="stage")))
    assert tab.upload(csv(patients(3))).me.table["stage"].labels.names == ("1", "2")


def test_reset_returns_an_upload_to_its_first_target(tab):
    first = tab.upload(csv(patients())).settings
    assert tab.do(ChooseTarget("ward"), ChooseTarget("age"), Reset()).settings == first


@pytest.mark.parametrize("later", [("stage", Set("positive", "no")), ("age", Set("cut", "50"))])
def test_undo_of_a_target_leaves_its_classes_with_it(tab, later):
    first = tab.upload(csv(patients().assign(stage=["yes", "no"] * 40))).settings
    chosen = tab.do(ChooseTarget(later[0]), later[1]).settings
    assert tab.do(Undo()).settings == first
    assert tab.do(ChooseTarget(later[0])).settings == chosen


def test_a_mark_is_added_to_those_that_the_reader_finds(tab):
    newer = patients(2).assign(dose=lambda f: [-999] * 5 + [0] * 3 + f.dose[8:].tolist())
    tab.upload(csv(patients())).do(MarkMissing("dose", "0")).upload(csv(newer))
    assert tab.me.table["dose"].missing_count == 8


def test_another_sheet_of_a_new_version_is_matched_by_name(tab):
    tab.upload(workbook(A=patients(1), B=patients(2)), "book.xlsx").do(Correct("upload", "sheet", "B"))
    before = tab.do(Tick("age", False)).settings
    swapped = patients(2)[["dose", "age", "ward", "healed", "stage", "answer"]]
    tab.do(Correct("upload", "sheet", "A")).upload(workbook(A=patients(1), B=swapped), "book.xlsx")
    assert tab.do(Correct("upload", "sheet", "B")).settings == before


@pytest.mark.parametrize(
    ("newer", "name"), [(patients().rename(columns={"stage": "step"}), "step"), (patients().assign(step=1.5), "stage")]
)
def test_a_new_version_may_use_the_name_that_the_user_gave(tab, newer, name):
    tab.upload(csv(patients())).do(Rename("stage", "step"), MarkMissing("step", "3"), Retype("step", "category"))
    assert (tab.upload(csv(newer)).me.table[name].labels.names, tab.settings.categorical) == (("1", "2"), (name,))


def test_a_refused_new_version_keeps_the_other_choices_when_it_is_used_after_all(tab):
    tab.upload(csv(patients().replace({"yes": "A", "no": "B"}))).do(Set("positive", "A"), Tick("age", False))
    tab.do(Set("threshold", "0.2")).upload(csv(patients(2))).do(AdoptWithTarget("healed"))
    assert (tab.settings.positive, tab.settings.threshold, "age" in tab.settings.features) == (("yes",), 0.2, False)


def test_undo_goes_to_the_sheet_that_its_step_was_made_on(tab):
    tab.upload(workbook(A=patients(1, 50), B=patients(2)), "book.xlsx").do(Pin(), ClearPins())
    tab.do(Correct("upload", "sheet", "B"), Undo())
    assert (len(tab.me.table), len(tab.me.study.pins)) == (50, 1)


def test_an_edit_is_for_the_column_that_is_open_in_its_turn(tab):
    tab.upload(csv(patients())).upload(csv(patients(2)), box="second").do(Turn("", "column second", "dose"))
    table = tab.do(Rename(value="mg", slot="second"), Retype(value="text", slot="second")).me.read(tab.me.work.second)
    assert (table.names[:2], table["mg"].kind) == (["age", "mg"], "text")


def test_a_second_files_corrections_follow_its_header_and_outlast_an_undo_elsewhere(tab):
    tab.upload(csv(patients())).upload(csv(patients(2)), box="second").do(OpenDataset("iris"))
    tab.upload(csv(patients(3)), box="second").do(OpenDataset("upload"), MarkMissing("stage", "3", slot="second"))
    tab.do(Undo(), OpenDataset("upload"), Correct("second", "header_row", "0"))
    assert (list(tab.me.work.seconds), tab.me.read(tab.me.work.second)["Column 4"].marks_found) == (["upload"], ("3",))
