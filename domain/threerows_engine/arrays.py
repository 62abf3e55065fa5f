"""Names for the NumPy arrays that the engine passes around."""

from typing import Any

from numpy.typing import NDArray

Ints = NDArray[Any]
"""Whole numbers, as narrow as they can be for speed."""

Floats = NDArray[Any]
Flags = NDArray[Any]
