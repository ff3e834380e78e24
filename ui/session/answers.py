"""A student's own answers to the lessons' questions.

Choosing an option reveals the right one, so only a first answer says what the student knew.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.words import count

ANSWER = "answer"  # the knob that holds the option on screen, which may have come in anyone's link
ANSWER_HEADER = ["Lesson", "Question", "First answer", "Result", "Changed to"]


@dataclass(frozen=True)
class Answered:
    """It holds the words that were on screen, since a question may follow a lesson's controls or be reworded."""

    title: str = ""
    question: str = ""
    first: str = ""  # "" until the student chooses
    last: str = ""
    right: str = ""
    was_shown: bool = False  # a link had revealed the right answer before the first choice

    def choosing(self, title: str, question: str, answer: str, right: str) -> Answered:
        if question == self.question:
            return replace(self, last=answer)
        return Answered(title, question, answer, answer, right, self.was_shown)

    @property
    def result(self) -> str:
        verdict = "Right" if self.first == self.right else "Wrong"
        return f"{verdict}, after a link had shown the answer" if self.was_shown else verdict

    @property
    def change(self) -> str:
        return "" if self.last == self.first else f"{self.last} ({'right' if self.last == self.right else 'wrong'})"


Answers = Mapping[int, Answered]  # by lesson


def shown_by_a_link(answers: Answers, lesson: int) -> dict[int, Answered]:
    return {lesson: Answered(was_shown=True)} | dict(answers)


def own_answers(answers: Answers) -> dict[int, Answered]:
    """In the lessons' order, without those that were only shown."""
    return {lesson: answers[lesson] for lesson in sorted(answers) if answers[lesson].first}


def answer_rows(answers: Answers) -> list[list[str]]:
    """Under ANSWER_HEADER."""
    return [[f"{n}. {a.title}", a.question, a.first, a.result, a.change] for n, a in own_answers(answers).items()]


def answers_note(answers: Answers) -> str:
    own = own_answers(answers).values()
    unaided = sum(answer.first == answer.right and not answer.was_shown for answer in own)
    return (
        f"Of {count(len(own), 'question')} answered, {unaided} {'was' if unaided == 1 else 'were'} right before the "
        "answer was shown. A lesson shows it as soon as an option is chosen, so any change came after seeing it."
    )


def with_project_answers(answers: Answers, stored: Answers) -> dict[int, Answered]:
    """A project's answers take their lessons' places. The other lessons keep theirs."""
    return {**stored, **answers, **own_answers(stored)}


def lost_answers(before: Answers, after: Answers) -> bool:
    return any(after.get(lesson) != answer for lesson, answer in own_answers(before).items())
