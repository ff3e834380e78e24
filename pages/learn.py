"""Short lessons. Each is a module in ui/lessons."""

from dataclasses import replace

import streamlit as st

from core import InputError
from core.rules import Rule
from core.words import quoted
from ui.lessons import Question, lessons, remembered
from ui.session.address import address_of, study_of
from ui.session.answers import ANSWER, Answered, own_answers
from ui.session.catalogue import catalogue
from ui.session.choices import opened
from ui.session.edit import Edit
from ui.session.looking import Knob, Turn
from ui.session.undo import restudying
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.stage import component as stage
from ui.widgets.controls import button, link, row_of
from ui.widgets.navigation import container_for
from ui.widgets.text import say


def _number(me: Visitor) -> int:
    return max(min(me.view.lesson, len(lessons())), 1)


class OpenLesson(Edit, frozen=True):
    value: int = 1

    def apply(self, me: Visitor) -> Work:
        return me.work.showing(page="learn", lesson=self.value)


class NextLesson(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        return me.work.showing(lesson=min(_number(me) + 1, len(lessons())))


class OpenInPlayground(Edit, frozen=True):
    def apply(self, me: Visitor) -> Work:
        settings = lessons()[_number(me) - 1].experiment(me.at(me.work.showing(page="learn")))
        study = study_of(settings, catalogue()[settings.dataset].settings)
        work = opened(me.work, settings.dataset).showing(page="playground")
        return restudying(work.study, work.with_study(study), "what the lesson replaced")


class AnswerQuestion(Edit, frozen=True):
    lesson: int
    question: str  # as it stood on screen
    value: str = ""  # an option's number

    def apply(self, me: Visitor) -> Work:
        there = me.at(me.work.showing(page="learn", lesson=self.lesson))
        lesson = lessons()[_number(there) - 1]
        question = lesson.content(there).question
        answer = _choices(question).get(self.value)
        if answer is None or (self.lesson, self.question) != (_number(there), question.text):
            raise InputError("That question has changed. Answer it again.")
        earlier = me.work.answers.get(self.lesson, Answered(was_shown=_on_screen(question).of(there) is not None))
        now = earlier.choosing(lesson.title, question.text, answer, question.right)
        work = Turn(there.view.place, ANSWER, self.value).apply(me)
        return replace(work, answers=work.answers | {self.lesson: now})


def contents(me: Visitor) -> None:
    done = own_answers(me.work.answers)
    titles = {n: f"{n} · {lesson.title}{' (answered)' * (n in done)}" for n, lesson in enumerate(lessons(), start=1)}
    row_of("Lessons", OpenLesson(), titles, _number(me), "radio")


def show(me: Visitor) -> None:
    number = _number(me)
    lesson = lessons()[number - 1]
    content = lesson.content(me)
    with container_for("lesson", number), st.container(key="lesson"):
        st.subheader(f"{number}. {lesson.title}", anchor=False)
        if content.intro:
            with st.container(key="lesson-intro", horizontal=True, vertical_alignment="center"):
                st.markdown(content.intro, width="stretch")
                if content.formula:
                    st.latex(content.formula, width="content")
        if lesson.controls:
            with st.container(key="lesson-controls", horizontal=True, vertical_alignment="center"):
                lesson.controls(me)
        with st.container(key="lesson-stages", horizontal=True):
            for shown in content.stages:
                stage.show(me, shown)
        _ask(me, number, content.question)
        with st.container(key="lesson-links", horizontal=True, vertical_alignment="center"):
            link("Open this in the Playground →", OpenInPlayground(), address_of(OpenInPlayground().apply(me)))
            if number < len(lessons()):
                button("Next lesson", NextLesson())


def _choices(question: Question) -> dict[str, str]:
    return {str(number): option for number, option in enumerate(question.options, start=1)}


def _on_screen(question: Question) -> Knob:
    return Knob(ANSWER, Rule("view", "The answer", "text", choices=_choices(question)), None)


def _ask(me: Visitor, number: int, question: Question) -> None:
    choices, (shown, problem) = _choices(question), _on_screen(question).read(me.view)
    if shown is None and (earlier := remembered(me)) and earlier.question == question.text:
        shown = next((key for key, option in choices.items() if option == earlier.last), None)
    with st.container(key="lesson-question", border=True):
        row_of(question.text, AnswerQuestion(number, question.text), choices, shown, "radio")
        if problem:
            say(f"The link's {ANSWER} was ignored. {problem}", "warning")
        if shown is not None:
            st.markdown(f"**{'Right.' if choices[shown] == question.right else 'Not quite.'}** {question.reveal}")
            if not me.view.present:
                _whose(me, number, question, shown)


def _whose(me: Visitor, number: int, question: Question, shown: str) -> None:
    """What the report would say, where that is not what the screen shows."""
    own = own_answers(me.work.answers).get(number)
    if own and (own.question, own.last) == (question.text, _choices(question)[shown]):
        if own.change:
            say(f"Your first answer was {quoted(own.first)}. The report gives both.", "small")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        yours = f"Yours is {quoted(own.last)}." if own else "It does not count as yours."
        say(f"This answer came with the link. {yours}", "small")
        button("Make it my answer", AnswerQuestion(number, question.text, shown))
