"""Set-up that the tests and the docstring examples share."""

import gc

import matplotlib
import pytest

import metrics_lesson

matplotlib.use("agg")
# With so many libraries loaded, each search for garbage is slow.
gc.set_threshold(100_000)


@pytest.fixture(autouse=True)
def _examples_know_ml(doctest_namespace):
    doctest_namespace["ml"] = metrics_lesson
