"""Short lessons. Each is a module in ui/lessons."""

import streamlit as st

from ui.lessons import lessons
from ui.session.address import address_of, study_of
from ui.session.catalogue import catalogue
from ui.session.choices import opened
from ui.session.edit import Edit
from ui.session.undo import restudying
from ui.session.visitor import Visitor
from ui.session.work import Work
from ui.widgets.controls import button, link, row_of
from ui.widgets.navigation import container_for


def _number(me: Visitor) -> int:
    return max(min(me.view.lesson, len(lessons())), 1)


class OpenLesson(Edit, frozen=True):
    value: int = 1

    def apply(self, me: Visitor) -> Work:
        return me.work.showing(lesson=self.value)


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
    with container_for("lesson", number), st.container(key="lesson"):
        st.subheader(f"{number}. {lesson.title}", anchor=False)
        lesson.show(me)
        with st.container(horizontal=True, vertical_alignment="center"):
            link("Open this in the Playground →", OpenInPlayground(), address_of(OpenInPlayground().apply(me)))
            if number < len(lessons()):
                button("Next lesson", NextLesson())
