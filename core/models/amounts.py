"""A feature's values as text, with their unit."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..prepare.features import YES_NO, Quantity
from ..tables.values.cells import Cells
from ..types import Floats
from ..words import figure

CURRENCY_SIGNS = tuple("$€£¥₹₩₽")


def amount(feature: Quantity, value: float, digits: int = 6) -> str:
    """With its unit, and with more digits where the feature's range is narrow beside its size."""
    if feature.is_date or feature.is_yes_no:
        return feature.text(value)
    digits += int(np.log10(max(abs(value) / (feature.high - feature.low or 1), 1)))
    before, after = _around(feature.unit)
    return f"{before}{figure(value, min(max(digits, len(f'{abs(value):.0f}')), 12))}{after}"


def amounts(feature: Quantity, values: Floats) -> Cells:
    """To six significant digits or two decimals, whichever is more."""
    if feature.is_date:
        return pa.array(np.floor(values).clip(-719162, 2932896).astype(np.int32)).cast(pa.date32()).cast(pa.string())
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.maximum(5 - np.floor(np.log10(np.abs(values))), 2)
        rounded = np.where((scale < 1e22) & (np.abs(values) < 1e13), np.round(values * scale) / scale, values)
    before, after = _around(feature.unit)
    texts = pc.binary_join_element_wise(before, pa.array(rounded + 0.0).cast(pa.string()), after, "")
    if feature.is_yes_no:
        return pc.if_else(np.isin(values, (0, 1)), pa.array(YES_NO).take((values == 1).astype(np.int8)), texts)
    return texts


def _around(unit: str) -> tuple[str, str]:
    """What goes before a number, and after it."""
    unit = unit.strip()
    if unit.endswith(CURRENCY_SIGNS):
        return unit, ""
    return "", unit if unit in ("", "%") else f" {unit}"
