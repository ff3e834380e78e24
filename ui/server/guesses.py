"""Slowing those who guess the class code."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

PAUSE_SECONDS = 0.5
PATIENCE_SECONDS = 20


@dataclass(eq=False)
class Guess:
    client: str
    is_right: bool
    judged: asyncio.Event = field(default_factory=asyncio.Event)


class Guesses:
    """Guesses are judged one at a time, and a wrong one takes a while.

    A right one waits its turn too, or a guesser could try many at once and take silence for no. There is one queue,
    because a client's address can be shared or forged. The address sets only the order: the newest guess of whoever
    has fewest waiting goes next, so that a student passes a guesser's backlog even from the same address.
    """

    def __init__(self) -> None:
        self.waiting: list[Guess] = []
        self.judging: asyncio.Task[None] | None = None

    async def take_turn(self, client: str, is_right: bool) -> bool:
        """Whether it was judged before patience ran out."""
        self.waiting.append(guess := Guess(client, is_right))
        if not self.judging or self.judging.done():
            self.judging = asyncio.create_task(self._judge())
        with suppress(TimeoutError):
            await asyncio.wait_for(guess.judged.wait(), PATIENCE_SECONDS)
        if guess in self.waiting:
            self.waiting.remove(guess)
        return guess.judged.is_set()

    async def _judge(self) -> None:
        while self.waiting:
            counts = Counter(guess.client for guess in self.waiting)
            guess = min(reversed(self.waiting), key=lambda guess: counts[guess.client])
            self.waiting.remove(guess)
            if not guess.is_right:
                await asyncio.sleep(PAUSE_SECONDS)
            guess.judged.set()
