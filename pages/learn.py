"""Short lessons. Each is a module in ui/lessons."""

import streamlit as st

from core.rules import Rule
from ui.lessons import ANSWER, Question, lessons
from ui.session.address import address_of, study_of
from ui.session.catalogue import catalogue
from ui.session.choices import opened
from ui.session.edit import Edit
from ui.session.looking import Knob
from ui.session.undo import restudying
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.stage import component as stage
from ui.widgets.bound import knob
from ui.widgets.controls import button, link, row_of
from ui.widgets.navigation import container_for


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


def contents(me: Visitor) -> None:
    titles = {number: f"{number} · {lesson.title}" for number, lesson in enumerate(lessons(), start=1)}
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
        _ask(me, content.question)
        with st.container(key="lesson-links", horizontal=True, vertical_alignment="center"):
            link("Open this in the Playground →", OpenInPlayground(), address_of(OpenInPlayground().apply(me)))
            if number < len(lessons()):
                button("Next lesson", NextLesson())


def _ask(me: Visitor, question: Question) -> None:
    choices = {str(number): option for number, option in enumerate(question.options, start=1)}
    rule = Rule("view", "The answer", "text", choices=choices)
    with st.container(key="lesson-question", border=True):
        answer = knob(me, Knob(ANSWER, rule, None), "radio", label=question.text)
        if answer is not None:
            st.markdown(f"**{'Right.' if choices[answer] == question.right else 'Not quite.'}** {question.reveal}")
