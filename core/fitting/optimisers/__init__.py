"""Ways to turn a gradient into a step. A new one is a class in this folder and a line in OPTIMISERS.

`w` is one run's weights, or a matrix with a row for each run. The gradient includes an L2 penalty. An L1 penalty has
no slope at zero, so each optimiser applies it in its own way.
"""

from .by_curvature import Newton
from .by_slope import Adam, Momentum, Plain

OPTIMISERS: dict[str, type[Plain]] = {"plain": Plain, "momentum": Momentum, "adam": Adam, "newton": Newton}
