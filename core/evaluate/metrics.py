"""How good some probabilities are. y holds 0 and 1, and z the log-odds. A figure that has no meaning is NaN."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..fitting.objective import cross_entropy, logit, sigmoid
from ..models.fitted import Z_95, null_deviance
from ..streams import Stream
from ..types import Floats, Ints, Mask


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float = np.nan
    high: float = np.nan


def ratio(top: np.ndarray, bottom: np.ndarray) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom != 0))


def wilson(successes: np.ndarray, trials: np.ndarray | int) -> tuple[Floats, Floats]:
    """The 95% interval of a share. Unlike share ± 1.96 errors, it stays honest near 0 and 1."""
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    half = Z_95 * np.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4) / (trials + Z_95**2)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)


def cost_threshold(false_positive: float, false_negative: float) -> float:
    """Where saying positive and saying negative have the same expected cost."""
    return float(np.clip(false_positive / (false_positive + false_negative), 1e-300, np.nextafter(1, 0)))


@dataclass(frozen=True, eq=False)
class Judged:
    y: Floats
    z: Floats
    drawn_right: Mask | None = None  # a run's own draw on these rows, which `draws` then starts with

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def p(self) -> Floats:
        return sigmoid(self.z)

    @cached_property
    def q(self) -> Floats:
        """The probability given to each row's true class."""
        return sigmoid(self.z * (2 * self.y - 1))

    @cached_property
    def by_class(self) -> tuple[Floats, Floats]:
        return np.sort(self.z[self.y == 0]), np.sort(self.z[self.y == 1])

    @property
    def share(self) -> float:
        return float(self.y.mean())

    @property
    def has_both(self) -> bool:
        return 0 < self.share < 1

    def at(self, thresholds: Floats | list[float]) -> dict[str, Floats]:
        """The confusion matrix and the figures made from it, for each threshold."""
        return self._at_cuts(np.array([logit(threshold) for threshold in thresholds]))

    def _at_cuts(self, cuts: Floats) -> dict[str, Floats]:
        negatives, positives = self.by_class
        tn, fn = np.searchsorted(negatives, cuts), np.searchsorted(positives, cuts)
        fp, tp = len(negatives) - tn, len(positives) - fn
        low, high = wilson(tp + tn, len(self))
        return {
            **{name: rows.astype(float) for name, rows in (("tp", tp), ("fp", fp), ("tn", tn), ("fn", fn))},
            "accuracy": (tp + tn) / len(self),
            "accuracy_low": low,
            "accuracy_high": high,
            "precision": ratio(tp, tp + fp),
            "recall": ratio(tp, tp + fn),
            "specificity": ratio(tn, tn + fp),
            "false_positive_rate": ratio(fp, tn + fp),
            "f1": ratio(2 * tp, 2 * tp + fp + fn),
        }

    def curve(self, most: int = 600) -> dict[str, Floats]:
        """Points of the ROC and precision-recall curves, from the strictest threshold down."""
        cuts = np.unique(self.z)
        if len(cuts) > most:  # spaced within each class, so that a rare one keeps its detail
            cuts = np.unique(np.concatenate([[cuts[0]], *(z[:: len(z) // (most // 2) + 1] for z in self.by_class)]))
        return self._at_cuts(np.append(cuts, np.inf)[::-1])

    @cached_property
    def auc(self) -> Estimate:
        """The chance that a positive row outranks a negative one, with DeLong's interval."""
        if not self.has_both:
            return Estimate(np.nan)
        beats, beaten = self._sorted_placements()
        if min(len(beats), len(beaten)) < 2 or beats.mean() in (0, 1):
            return Estimate(float(beats.mean()))
        error = (beats.var(ddof=1) / len(beats) + beaten.var(ddof=1) / len(beaten)) ** 0.5
        return _around(float(beats.mean()), error, 1)

    def _sorted_placements(self) -> tuple[Floats, Floats]:
        negatives, positives = self.by_class
        return _placement(positives, negatives), 1 - _placement(negatives, positives)

    @cached_property
    def placements(self) -> tuple[Floats, Floats]:
        """In the rows' order: the share of negatives that each positive outranks, and the reverse for each negative."""
        beats, beaten = self._sorted_placements()
        for label, shares in ((1, beats), (0, beaten)):
            shares[np.argsort(self.z[self.y == label])] = shares.copy()
        return beats, beaten

    @cached_property
    def log_loss(self) -> Estimate:
        return _mean(cross_entropy(self.z, self.y), np.inf)

    @cached_property
    def brier(self) -> Estimate:
        return _mean((self.p - self.y) ** 2, 1)

    @property
    def baseline(self) -> dict[str, float]:
        """The figures of a model with no features: the commoner class, with the class share as p."""
        loss = null_deviance(self.y) / 2 / len(self) if self.has_both else 0.0
        return {
            "accuracy": max(self.share, 1 - self.share),
            "auc": 0.5,
            "log_loss": loss,
            "brier": self.share * (1 - self.share),
        }

    def calibration(self) -> dict[str, Floats]:
        """Rows in groups of about equal size by p: the mean p, and the share really positive."""
        groups = int(np.clip(len(self) // 15, 2, 10))
        group = np.searchsorted(np.quantile(self.p, np.linspace(0, 1, groups + 1))[1:-1], self.p)
        rows, said, seen = (np.bincount(group, weights) for weights in (None, self.p, self.y))
        rows, said, seen = rows[rows > 0], said[rows > 0], seen[rows > 0]
        low, high = wilson(seen, rows)
        return {
            "said": said / rows,
            "seen": seen / rows,
            "low": low,
            "high": high,
            "rows": rows.astype(float),
        }

    def histogram(self, label: int, bins: int) -> Ints:
        """How many rows of this class have their p in each equal part of 0 to 1."""
        return np.histogram(self.p[self.y == label], bins, (0, 1))[0]

    def accuracy(self, threshold: float) -> Estimate:
        at = self.at([threshold])
        return Estimate(*(float(at[name][0]) for name in ("accuracy", "accuracy_low", "accuracy_high")))

    def most_wrong(self, threshold: float, how_many: int = 10, rows: Ints | None = None) -> Ints:
        """With each case's row, a row that holds many cases is listed once."""
        wrong = np.flatnonzero((self.z >= logit(threshold)) != (self.y == 1))
        if rows is not None:
            wrong = wrong[np.diff(rows[wrong], prepend=-1) != 0]
        return wrong[np.argsort(self.q[wrong], kind="stable")[:how_many]]

    @property
    def sampled(self) -> Estimate:
        """The sampled accuracy's exact expectation, and the band that holds 95% of draws."""
        return _around(float(self.q.mean()), float((self.q * (1 - self.q)).sum()) ** 0.5 / len(self), 1)

    def draws(self, how_many: int, seed: int) -> dict[str, Floats]:
        """The confusion matrix and accuracy of repeated sampled predictions.

        A row is right when u < q. That has the chances of “positive when u < p”, whichever class is called positive.
        """
        random, positive = Stream.REPEATED_DRAWS.of(seed), self.y == 1
        depth, tp, tn = max(100_000 // len(self), 1), np.empty(how_many), np.empty(how_many)
        for at in range(0, how_many, depth):
            right = random.random((min(depth, how_many - at), len(self))) < self.q
            if at == 0 and self.drawn_right is not None:
                right[0] = self.drawn_right
            tp[at : at + depth], tn[at : at + depth] = (right & positive).sum(axis=1), (right & ~positive).sum(axis=1)
        fn, fp = positive.sum() - tp, (~positive).sum() - tn
        return {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "accuracy": (tp + tn) / len(self)}


def _placement(values: Floats, among: Floats) -> Floats:
    """The share of `among` below each value, with ties counting half."""
    return (np.searchsorted(among, values, "left") + np.searchsorted(among, values, "right")) / (2 * len(among))


def _mean(values: Floats, most: float) -> Estimate:
    error = values.std(ddof=1) / len(values) ** 0.5 if len(values) > 1 else np.nan
    return _around(float(values.mean()), float(error), most)


def _around(value: float, error: float, most: float) -> Estimate:
    return Estimate(value, float(np.maximum(value - Z_95 * error, 0)), float(np.minimum(value + Z_95 * error, most)))
