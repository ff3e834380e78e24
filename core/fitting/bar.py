"""Progress for a solver, whose inner work cannot tell how far the whole has come."""

from dataclasses import dataclass

from ..types import Progress


@dataclass
class Bar:
    """A Progress that never goes back. So inner work says `progress(0)`, which only offers a chance to abandon it."""

    progress: Progress
    share: float = 0.0

    def __call__(self, share: float) -> None:
        self.share = max(self.share, share)
        self.progress(self.share)
