"""Packing a stage for the browser: a JSON header, then its arrays as raw bytes, all deflated."""

import json
import struct
import zlib
from typing import Any

import numpy as np


def pack(spec: dict[str, Any]) -> bytes:
    """An array that the spec holds in several places is sent once."""
    blobs: list[bytes] = []
    placed: dict[int, dict[str, Any]] = {}
    offset = 0

    def reference(array: Any) -> Any:
        nonlocal offset
        if isinstance(array, np.generic):
            return array.item()
        if id(array) not in placed:
            kind = _smallest_type(array)
            placed[id(array)] = {"$array": [kind, offset, *array.shape]}
            blobs.append(_aligned(array.astype(f"<{kind}").tobytes(), b"\0"))
            offset += len(blobs[-1])
        return placed[id(array)]

    header = _aligned(json.dumps(spec, default=reference, separators=(",", ":"), allow_nan=False).encode(), b" ")
    return zlib.compress(b"".join([struct.pack("<II", len(header), 0), header, *blobs]), 1)


def _smallest_type(array: np.ndarray) -> str:
    if array.dtype == np.uint8 or not array.size:
        return "u1"
    low, high = np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)
    if array.dtype.kind in "iu" and low >= 0 and high < 2**32:
        return "u2" if high < 2**16 else "u4"
    size = max(abs(low), abs(high))
    # Single precision would blur values that are huge, tiny, or close together and far from zero.
    return "f8" if size > 1e15 or 0 < size < 1e-15 or 0 < high - low < 1e-3 * size else "f4"


def _aligned(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 8)
