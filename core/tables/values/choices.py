"""Telling lists of ticked answers, such as 1,2, from numbers with a decimal comma."""

import re
from dataclasses import dataclass

CHOICES = re.compile(r"[1-9][0-9]?(?:[,;|] ?[1-9][0-9]?)*")
MOST_CHOICES = 20
FEWEST_RISING = 4  # different cells such as 1,2; fewer are decimals that rise by chance


@dataclass(frozen=True)
class Choices:
    """Whether some cells are lists."""

    are_possible: bool = False
    are_answers: bool = False  # what follows a comma is an answer in its own right
    are_likely: bool = False


def choices_in(texts: list[str]) -> Choices:
    """Decimals show themselves: by a 0, by 2,2, by halves alone, or by digits after the comma that are no answers."""
    if not all(CHOICES.fullmatch(text.strip()) for text in texts):
        return Choices()
    cells = [list(map(int, re.findall("[0-9]+", text))) for text in set(texts)]
    if any(len(cell) > 2 for cell in cells) or any(re.search(r"[;|]|, ", text) for text in texts):
        return Choices(True, True, True)
    pairs = [cell for cell in cells if len(cell) == 2]
    firsts, seconds = {cell[0] for cell in cells}, {second for _, second in pairs}
    are_halves = seconds == {5} and (len(pairs) > 1 or 5 not in firsts)
    if not pairs or are_halves or len(firsts) > MOST_CHOICES or any(first == second for first, second in pairs):
        return Choices()
    rise = all(first < second <= MOST_CHOICES for first, second in pairs)
    are_known = seconds <= firsts | {max(firsts) + 1}  # the last answer may never come first
    are_answers = are_known and seconds != {5}  # a lone 1,5 is more often one and a half
    are_many = len(texts) >= 2 * len(cells) or (rise and len(pairs) >= FEWEST_RISING)
    return Choices(rise or are_known, are_answers, are_answers and are_many)
