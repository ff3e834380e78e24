"""A student's answer to a lesson's question."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answered:
    question: str
    answer: str
    is_right: bool
