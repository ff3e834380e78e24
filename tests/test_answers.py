"""Learn remembers a student's own answers, and says truly which came first."""

import pytest
from tab import Tab

from core.exports.report.parts import PARTS
from pages.learn import AnswerQuestion, NextLesson, OpenInPlayground, OpenLesson
from pages.report.edits import TickPart, WriteReport
from ui.lessons import answered
from ui.session.address import Navigate
from ui.session.answers import ANSWER_HEADER, answer_rows, answers_note
from ui.session.choices import Reset
from ui.session.looking import Go, Present, Reloaded
from ui.session.project import SaveProject

FAULTS = "Which of these faults can the training rows never reveal?"
ODDS = "Add 1 to the flavour. What happens, wherever you start?"
SAME_ODDS = "The odds are multiplied by the same number"


def answering(*options, link="learn?lesson=1"):
    return Tab(forgetful=True).do(Navigate(link), *(AnswerQuestion(1, ODDS, option) for option in options))


def rows(tab):
    return [dict(zip(ANSWER_HEADER, row, strict=True)) for row in answer_rows(tab.me.work.answers)]


def test_the_report_has_the_first_answer_and_the_change():
    tab = answering("1", "2").do(Go("report"), *(TickPart(key, key == "answers") for key in PARTS))
    html = tab.download(WriteReport("html")).decode()
    for said in (ODDS, "The probability rises by the same amount", "Wrong", f"{SAME_ODDS} (right)", "0 were right"):
        assert said in html


def test_a_changed_answer_does_not_hide_the_first():
    tab = answering("1", "2")
    [row] = rows(tab)
    assert (row["Question"], row["First answer"]) == (ODDS, "The probability rises by the same amount")
    assert (row["Result"], row["Changed to"]) == ("Wrong", f"{SAME_ODDS} (right)")
    assert "Of 1 question answered, 0 were right" in answers_note(tab.me.work.answers)
    assert "view.answer=2" in tab.address


@pytest.mark.parametrize(
    "edits",
    [
        [NextLesson(), OpenLesson(1)],
        [OpenInPlayground(), Reset(), Go("data")],
        [Navigate("?dataset=penguins")],
        [Reloaded()],
        [Navigate("learn?v=4&lesson=1", by_history=True)],
        [Navigate("learn?lesson=1&view.answer=1&present=1")],
    ],
    ids=["lessons", "Reset", "dataset", "reload", "Back", "lecturer's link"],
)
def test_an_answer_outlasts(edits):
    [row] = rows(answering("2").do(*edits))
    assert (row["First answer"], row["Result"], row["Changed to"]) == (SAME_ODDS, "Right", "")


def test_answers_go_into_a_project_in_the_lessons_order():
    tab = Tab().do(AnswerQuestion(6, FAULTS, "3"), AnswerQuestion(1, ODDS, "1"))
    later = Tab().upload(tab.download(SaveProject()), "homework.logitlab")
    assert [(row["Lesson"][0], row["Result"]) for row in rows(later)] == [("1", "Wrong"), ("6", "Right")]


def test_an_answer_in_a_link_is_shown_but_is_not_the_students():
    tab = answering(link="learn?lesson=1&view.answer=2")
    assert answered(tab.me)
    assert rows(tab) == []
    tab.do(Navigate("learn?lesson=1"))
    assert not answered(tab.me)
    [row] = rows(tab.do(AnswerQuestion(1, ODDS, "2")))
    assert row["Result"] == "Right, after a link had shown the answer"
    assert "0 were right" in answers_note(tab.me.work.answers)


def test_a_presentation_asks_afresh():
    tab = answering("2").do(Navigate("learn?lesson=1"))
    assert answered(tab.me)
    assert not answered(tab.do(Present()).me)


def test_a_late_click_belongs_to_the_lesson_that_asked():
    tab = answering().do(NextLesson(), AnswerQuestion(1, ODDS, "2"))
    assert [row["Question"] for row in rows(tab)] == [ODDS]
    assert "answer" not in tab.address


@pytest.mark.parametrize("edit", [(1, "An older question?", "1"), (1, ODDS, "7"), (0, ODDS, "1")])
def test_an_answer_to_what_was_not_asked_is_refused(edit):
    tab = answering().do(AnswerQuestion(*edit))
    assert "Answer it again" in tab.notes
    assert rows(tab) == []
