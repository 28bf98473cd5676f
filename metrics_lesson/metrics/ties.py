"""Comparisons that take no notice of rounding. NaN ties with, beats and reaches nothing."""

from typing import Any

import numpy as np

from metrics_lesson.arrays import Booleans

_RELATIVE, _ABSOLUTE = 1e-12, 1e-14  # Near 0, rounding is not relative to a value's size.


def is_tied(first: Any, second: Any) -> Booleans:
    """Where two values differ by rounding alone."""
    return np.asarray(np.isclose(first, second, rtol=_RELATIVE, atol=_ABSOLUTE))


def beats(merit: Any, mark: Any) -> Booleans:
    """Where a merit is above a mark by more than rounding."""
    return np.asarray(merit > mark + _rounding(mark))


def reaches(merit: Any, mark: Any) -> Booleans:
    """Where a merit is above a mark, or tied with it."""
    return np.asarray(merit >= mark - _rounding(mark))


def _rounding(mark: Any) -> Any:
    return np.where(np.isinf(mark), 0, _ABSOLUTE + _RELATIVE * np.abs(mark))
