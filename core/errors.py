"""The errors that bad input raises."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Answer:
    """A button on the page, and in Python a keyword of `read_table`, or of `fit` and `train`."""

    label: str
    option: str
    value: Any
    column: str = ""  # for an option that is given column by column

    @property
    def keyword(self) -> str:
        return f"{self.option}={ ({self.column: self.value} if self.column else self.value)!r}"


class Interruption(Exception):
    """A caller's callback has ended the work, through no fault of the input."""


class InputError(ValueError):
    """Something is wrong with a file or a setting. The message says what, where, and what to do."""

    answers: tuple[Answer, ...] = ()

    @property
    def for_the_page(self) -> str:
        return str(self)


class Unsettled(InputError):
    """The rows cannot pin these terms down, and a penalty would. The page offers one with a button."""

    def __init__(self, reason: str, penalised: bool = False) -> None:
        super().__init__(reason, penalised)
        self.reason, self.penalised = reason, penalised

    def __str__(self) -> str:
        keywords = 'standardise=True, strength="auto"' if self.penalised else 'penalty="l2", strength="auto"'
        return f"{self.reason} Or pass {keywords}."

    @property
    def for_the_page(self) -> str:
        return self.reason


class Question(InputError):
    """A file can mean two things, and nothing in it says which."""

    def __init__(self, question: str, *answers: Answer) -> None:
        super().__init__(question, *answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        return f"{self.question} Pass {', or '.join(f'{answer.keyword} ({answer.label})' for answer in self.answers)}."

    @property
    def for_the_page(self) -> str:
        return self.question

    def again(self) -> Question:
        """A copy to raise, so that the one that is kept holds no traceback."""
        return Question(self.question, *self.answers)
