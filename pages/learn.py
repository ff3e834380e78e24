"""Short lessons. Each is a module in ui/lessons."""

import streamlit as st

from ui.lessons import lessons
from ui.session.visitor import Visitor
from ui.widgets.controls import bind
from ui.widgets.routes import link_to_playground


def _number(me: Visitor) -> int:
    return min(me.settings.lesson, len(lessons()))


def contents(me: Visitor) -> None:
    titles = {number: f"{number} · {lesson.title}" for number, lesson in enumerate(lessons(), start=1)}
    bound = bind("lesson", _number(me), lambda number: me.change(lesson=number))
    st.radio("Lessons", list(titles), bound.origin - 1, titles.__getitem__, **bound.arguments)


def show(me: Visitor) -> None:
    number = _number(me)
    lesson = lessons()[number - 1]
    with st.container(key="lesson"):
        st.subheader(f"{number}. {lesson.title}", anchor=False)
        settings = lesson.show()
        with st.container(horizontal=True, vertical_alignment="center"):
            link_to_playground(me, "Open this in the Playground", settings)
            if number < len(lessons()):
                st.button("Next lesson", on_click=lambda: me.change(lesson=number + 1))
