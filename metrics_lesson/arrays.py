"""Names for the array types that the package passes around."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Booleans = NDArray[np.bool_]

Column = ArrayLike
"""A list, a NumPy array, or a pandas or Polars column."""

Columns = Mapping[Any, Column] | Any
"""Named columns: a dict, or a pandas or Polars data frame."""


def as_builtin(value: Any) -> Any:
    """A NumPy scalar as Python's own kind of value, and anything else as it is."""
    return value.item() if isinstance(value, np.generic) else value


def dot(first: Array, second: Array) -> float:
    """The sum of two columns' products. `@` would wake threads that then keep a core busy."""
    return float(np.einsum("i,i", first, second))
