"""Round numbers, for rates, steps and ticks."""

import math


def round_down(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10(max(value, 1e-12)) + 1e-9)
    return float(f"{max(digit for digit in (1, 2, 5) if digit == 1 or digit * 10.0**power <= value)}e{power}")
