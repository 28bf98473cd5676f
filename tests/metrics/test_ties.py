import math

import numpy as np

from metrics_lesson.metrics.ties import beats, is_tied, reaches

INF = math.inf
VALUES = np.array([-INF, -1e300, -1, -1e-17, 0, 1e-13, 0.3, 0.1 + 0.2, 0.3 + 1e-11, INF, math.nan])


def test_of_two_numbers_one_beats_the_other_or_they_tie():
    one, other = VALUES[:, None], VALUES
    tied = is_tied(one, other)
    assert np.array_equal(beats(one, other), (one > other) & ~tied)
    assert np.array_equal(reaches(one, other), (one > other) | tied)
