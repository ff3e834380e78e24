"""How to descend, apart from where to start and how fast."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    epochs: int
    optimiser: str = "plain"
    momentum: float = 0.0
    batch_size: int = 0  # 0: all rows
    summed: bool = False
    l1: float = 0.0
    l2: float = 0.0
    seed: int = 1

    def splits(self, rows: int) -> bool:
        """Whether this many rows make more than one batch."""
        return 0 < self.batch_size < rows
