"""The last word on separation: a linear program that looks for a direction that helps some rows and harms none.

Few rows decide it. So the program starts with a sample of them, and takes in those that its answer harms.
"""

from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..streams import scattered
from ..types import Floats, Progress, silent
from .objective import Rows

if TYPE_CHECKING:
    from highspy import Highs

HARMLESS, HELPFUL = 1e-7, 1e-6  # a row's loss and gain, where no value and no weight exceeds 1
UNDECIDED = (
    "The check for whether the classes are separable failed on these terms. Use fewer features or a lower degree, "
    "and look for extreme values."
)


def escape_by_linear_program(
    rows: Rows, complaint: str = UNDECIDED, progress: Progress = silent, centres: Floats | None = None
) -> Floats | None:
    """None means that there is no such direction. A program that fails proves nothing, so it raises.

    With `centres`, the direction is for the columns less those.
    """
    signed, scale = _signed(rows, np.zeros(rows.X.shape[1]) if centres is None else centres, progress)
    program, size = _program(signed.sum(axis=0)), 200 + signed.shape[1]
    is_in, new = np.zeros(len(signed), bool), scattered(len(signed), size)
    while True:
        progress(0)
        is_in[new] = True
        _constrain(program, signed[new])
        direction = _answer(program, progress)
        if direction is None:
            raise InputError(complaint)
        gains = signed @ direction
        harmed = np.flatnonzero((gains < -HARMLESS) & ~is_in)
        if not harmed.size:
            return direction / scale if gains.max() > HELPFUL else None
        worst = harmed[np.argsort(gains[harmed])]
        # The very worst may be copies of one row, so some of the rest come too.
        new = np.union1d(worst[: size // 2], worst[scattered(len(worst), size // 2)])


def _signed(rows: Rows, centres: Floats, progress: Progress) -> tuple[Floats, Floats]:
    """The rows, turned so that a gain is positive; and what each column was divided by.

    Stretching a row or a column changes no sign, and stops one large value from hiding the rest in the tolerance.
    """
    signed, scale = np.empty(rows.X.shape, order="F"), np.ones(len(centres))
    sizes = np.full(len(rows), 1e-300)
    for place, column in enumerate(signed.T):
        np.subtract(rows.X[:, place], centres[place], out=column)
        scale[place] = np.median(np.abs(column[column != 0])) if column.any() else 1
        column /= scale[place]
        np.maximum(sizes, np.abs(column), out=sizes)
        progress(0)
    sizes *= 2 * rows.y - 1
    for place, column in enumerate(signed.T):
        column /= sizes
        largest = np.abs(column).max() or 1
        column /= largest
        scale[place] *= largest
        progress(0)
    return signed, scale


def _program(total_gain: Floats) -> Highs:
    """HiGHS's own interface can add rows to a solved program and be interrupted. SciPy's copy can do neither."""
    from highspy import Highs  # few fits come this far, so the others need not load it

    program, size = Highs(), len(total_gain)
    program.silent()
    program.HandleUserInterrupt = True
    program.setOptionValue("presolve", "off")  # it finds nothing in dense rows, and cannot be interrupted
    program.addVars(size, -np.ones(size), np.ones(size))
    program.changeColsCost(size, np.arange(size), -total_gain)
    return program


def _constrain(program: Highs, signed: Floats) -> None:
    count, width = signed.shape
    starts, columns = np.arange(count) * width, np.tile(np.arange(width), count)
    program.addRows(count, np.zeros(count), np.full(count, np.inf), signed.size, starts, columns, signed.ravel())


def _answer(program: Highs, progress: Progress) -> Floats | None:
    """None if neither method reaches the optimum."""
    for method in ("simplex", "ipm"):
        program.setOptionValue("solver", method)
        if _solved(program, progress):
            return np.array(program.getSolution().col_value)
    return None


def _solved(program: Highs, progress: Progress) -> bool:
    """The solver has a thread of its own, because an exception that passes through it crashes the process."""
    from highspy import HighsModelStatus

    with ThreadPoolExecutor(1, "linear program") as pool:
        try:
            solving = pool.submit(program.run)
            while wait([solving], timeout=0.05).not_done:
                progress(0)
        except BaseException:
            program.cancelSolve()
            raise
    solving.result()
    return bool(program.getModelStatus() == HighsModelStatus.kOptimal)
