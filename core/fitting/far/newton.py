"""Newton's method where some rows are far from the others.

A far row on its own side ends up certain, and adds nothing. One on the wrong side holds the weights back: it ends with
log-odds near ln(its size), where its tiny error times its huge value balances all the other rows. The loss is flat to
rounding long before either is reached, so progress is judged by each row's log-odds instead.
"""

from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...types import Floats, Progress, part, silent
from ..bar import Bar
from ..escape import escape_by_linear_program
from ..matrices import gram, lower_inverse, root_of
from ..newton import Solution, solve
from ..objective import Objective, Rows, root_variance, sigmoid
from ..redundancy import unseen_directions
from .anchors import PANEL, Anchors, anchor
from .rows import FarRows, rounding_in
from .walls import bent

SETTLED = 1e-6  # the largest change in log-odds of the last step
STILL_SERVE = 1e-5  # the Hessian's smallest pivot at which the last step's anchors are kept
LONGEST_FALL = 3  # in a far row's log-odds in one step, once they are small enough to count


def solve_far(rows: FarRows, l2: float = 0.0, progress: Progress = silent) -> Solution:
    start, progress = np.zeros(rows.X.shape[1]), Bar(progress)
    rows.measured(progress)
    unseen: list[int] = []
    if not l2:
        unseen, directions, seen = unseen_directions(rows, progress)
        escape = escape_by_linear_program(Rows(seen, rows.far.y), rows.complaint, progress) if unseen else None
        if escape is not None:  # far rows gain, and no other row notices
            return Solution(start, directions @ escape)
    ordinary = Objective(rows.ordinary, l2 * len(rows) / len(rows.ordinary))
    may_escape = not l2
    if not unseen and 0 < ordinary.rows.y.mean() < 1:
        alone = solve(ordinary, part(progress, 0, 0.2))
        if alone.escape is None:
            may_escape = False  # more rows cannot undo an overlap
            if rows.is_certain(alone.weights)[rows.is_far].all():
                start = alone.weights
    solution = _newton(rows, ordinary, start, may_escape, part(progress, 0.2, 1))
    if solution is not None:
        return solution
    escape = _escape_of_all(rows, progress) if may_escape else None
    if escape is None:
        raise InputError(rows.complaint)
    return Solution(start, escape)


def _escape_of_all(rows: FarRows, progress: Progress) -> Floats | None:
    escape = escape_by_linear_program(rows, rows.complaint, progress, rows.medians)
    if escape is not None:
        escape[0] -= rows.medians @ escape
    return escape


@dataclass(frozen=True, eq=False)
class _Point:
    """The far rows' margins are kept beside the weights, which cannot give them where huge terms cancel."""

    w: Floats
    margins: Floats  # each far row's log-odds for its true class
    loss: float  # summed over all rows
    gradient: Floats  # of the ordinary rows' summed loss


def _point(ordinary: Objective, w: Floats, margins: Floats) -> _Point:
    value, gradient = ordinary.at(w)
    count = len(ordinary.rows)
    return _Point(w, margins, count * value + float(np.logaddexp(0, -margins).sum()), count * gradient)


def _newton(rows: FarRows, ordinary: Objective, w: Floats, may_escape: bool, progress: Progress) -> Solution | None:
    """None if it does not settle."""
    far_X = rows.far.X * (2 * rows.far.y - 1)[:, None]  # so that far_X w gives margins
    balance = np.log(rows.sizes[rows.is_far])  # about the margin of a row that holds the weights back
    at, kept, is_tail = _point(ordinary, w, far_X @ w), None, len(far_X) > PANEL
    # A step adds about 1 to a far row's margin, and each far row may cut a step short.
    for count in range(150 + 4 * int(balance.max(initial=0)) + min(len(far_X), 600)):
        progress(1 - 0.95**count)
        if may_escape and at.loss < 0.69:  # under ln 2 in all, so no row is on the wrong side
            return Solution(at.w, escape=at.w)
        curvature = ordinary.hessian(at.w, progress) * len(ordinary.rows)
        root = _inverse_root(_hessian(curvature, at, kept, progress), STILL_SERVE) if kept else None
        if kept and root is not None:
            anchors = kept
        else:
            anchors = anchor(far_X, root_variance(at.margins.clip(0)), rows.typical, progress=progress)
            v = anchors.coordinates(at.w, at.margins)
            at = _point(ordinary, anchors.basis @ v, _within_rounding(at.margins, anchors, v))
            root = _inverse_root(_hessian(curvature, at, anchors, progress), 1e-7)
        if root is None:
            return None
        step = -root @ ((at.gradient @ anchors.basis - sigmoid(-at.margins) @ anchors.far_X) @ root)
        gain, far_gain = ordinary.rows.X @ (anchors.basis @ step) * (2 * ordinary.rows.y - 1), anchors.far_X @ step

        if anchors is not kept and _is_settled(gain, far_gain, at.margins, balance):
            spread = anchors.basis @ root
            return Solution(_clear_of_rounding(anchors, v + step, far_X), None, spread @ spread.T, at.loss / len(rows))
        if may_escape and _escapes(gain, far_gain, at.margins - balance):
            return Solution(at.w, escape=anchors.basis @ step)
        lowest = _lowest(at.margins, balance)
        if is_tail:
            walls, room = anchors.far_X, at.margins - lowest
            if may_escape:
                more_walls, more_room = _ordinary_walls(ordinary.rows, at.w, gain, anchors.basis)
                walls, room = np.vstack([walls, more_walls]), np.append(room, more_room)
            step, far_gain = bent(step, root, walls, room, progress)
        moved = _line_search(ordinary, at, anchors.basis @ step, far_gain[: len(far_X)], lowest, progress)
        if moved is None and anchors is not kept:
            return None
        # The last steps get anchors of their own, for the sake of the last digits.
        at, kept = moved or at, anchors if is_tail and moved and np.abs(gain).max() > 0.01 else None
    return None


def _lowest(margins: Floats, balance: Floats | float) -> Floats:
    """The margins to which one step may bring these."""
    return np.minimum(balance, margins - np.maximum(LONGEST_FALL, -margins))


def _ordinary_walls(rows: Rows, w: Floats, gain: Floats, basis: Floats) -> tuple[Floats, Floats]:
    """Near separation, ordinary rows are certain enough to be in the way too. Those most so, and their room."""
    signs = 2 * rows.y - 1
    margins = (rows.X @ w) * signs
    room = margins - _lowest(margins, 0.0)
    nearest = np.argsort(gain / room)[: 2 * len(w)]
    return (rows.X[nearest] * signs[nearest, None]) @ basis, room[nearest]


def _within_rounding(margins: Floats, anchors: Anchors, v: Floats) -> Floats:
    """The margins that were carried along are trusted only as far as rounding leaves room for them."""
    fresh, rounding = anchors.far_X @ v, rounding_in(anchors.far_X, v)
    return margins.clip(fresh - rounding, fresh + rounding)


def _hessian(of_ordinary: Floats, at: _Point, anchors: Anchors, progress: Progress) -> Floats:
    """Of the summed loss, in the anchors' coordinates."""
    of_far = gram(anchors.far_X, root_variance(at.margins), progress)
    return np.asarray(anchors.basis.T @ of_ordinary @ anchors.basis + of_far)


def _is_settled(gain: Floats, far_gain: Floats, margins: Floats, balance: Floats) -> bool:
    """No row's log-odds still move, but for far rows that are certain before the step and after it."""
    matters = np.minimum(margins, margins + far_gain) < 2 * balance + 20
    return bool(max(np.abs(gain).max(), np.abs(far_gain[matters]).max(initial=0)) < SETTLED)


def _line_search(
    ordinary: Objective, at: _Point, step: Floats, far_gain: Floats, lowest: Floats, progress: Progress
) -> _Point | None:
    """A certain row adds no curvature, so a whole step could throw it far onto the wrong side. Stop it in time."""
    blocked = at.margins + far_gain < lowest
    length = float(((lowest - at.margins)[blocked] / far_gain[blocked]).min(initial=1))
    for _ in range(40):
        progress(0)
        margins = at.margins + length * far_gain
        landed = margins < lowest + 1e-14 * np.abs(at.margins)
        trial = _point(ordinary, at.w + length * step, np.where(landed, lowest, margins))
        if trial.loss <= at.loss * (1 + 1e-13):  # allowing for rounding
            return trial
        length /= 2
    return None


def _inverse_root(hessian: Floats, smallest_pivot: float) -> Floats | None:
    """R, with R Rᵀ its inverse. Its diagonal spans many powers of ten, so that is divided out first."""
    scale = np.sqrt(hessian.diagonal().clip(1e-300))
    factor = root_of(hessian / scale / scale[:, None], smallest_pivot)
    return None if factor is None else lower_inverse(factor).T / scale[:, None]


def _escapes(gain: Floats, far_gain: Floats, spare: Floats) -> bool:
    """Some ordinary rows gain and none loses. A far row may, if it stays certain until theirs round to 1 as well."""
    nothing = 1e-9 * gain.max()
    far_rows_allow = (far_gain > -nothing) | (spare + 40 * far_gain > 0)
    return bool(gain.max() > 0.1 and gain.min() > -nothing and far_rows_allow.all())


def _clear_of_rounding(anchors: Anchors, v: Floats, far_X: Floats) -> Floats:
    """The weights, changed in their last digits so that rounding cannot put a nearly certain row on the wrong side."""
    rounding = rounding_in(far_X[anchors.rows], anchors.basis @ v)
    v = v.copy()
    v[anchors.columns] += np.where(v[anchors.columns] > 12, rounding, 0)
    return np.asarray(anchors.basis @ v)
