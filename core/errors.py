"""The errors that bad input raises."""

from dataclasses import dataclass
from typing import Any


class InputError(ValueError):
    """Something is wrong with a file or a setting. The message says what, where, and what to do."""


@dataclass(frozen=True)
class Answer:
    """A button on the page, and a keyword of `read_table` in Python."""

    label: str
    option: str
    value: Any
    column: str = ""  # for an option that is given column by column

    @property
    def keyword(self) -> str:
        return f"{self.option}={ ({self.column: self.value} if self.column else self.value)!r}"


class Question(InputError):
    """A file can mean two things, and nothing in it says which."""

    def __init__(self, question: str, *answers: Answer) -> None:
        ways = ", or ".join(f"{answer.keyword} ({answer.label})" for answer in answers)
        super().__init__(f"{question} Read the file with {ways}.")
        self.question, self.answers = question, answers
