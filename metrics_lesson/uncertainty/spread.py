"""How much a value would vary from sample to sample: the two estimators, and what they share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics_lesson.arrays import Array, Booleans, Floats, dot
from metrics_lesson.metrics.sample import Sample
from metrics_lesson.metrics.ties import is_tied
from metrics_lesson.uncertainty.statistic import Statistic
from metrics_lesson.uncertainty.units import Units

_MOST_TO_LEAVE_OUT = 60  # With more units of the rarest class, its share hardly matters.


@dataclass(frozen=True)
class Spread:
    """What an estimator finds, before it becomes an interval.

    Attributes:
        variance: The square of the standard error.
        freedom: The degrees of freedom of that variance, for Student's t.
        bias: By how much the value is likely to lie too high.
        lean: How much the variance would grow for each unit that the true value lies higher.
        rare_share: The share of the variance that comes from the rarest class.
        design_effect: How many times the variance of independent rows the clusters give.
    """

    method: str
    variance: float
    freedom: float
    bias: float
    lean: float
    rare_share: float
    design_effect: float
    resamples: int = 0
    undefined: int = 0


def by_delta_method(influence: Floats, units: Units) -> Spread:
    """From each row's influence, summed within each unit."""
    totals = units.totals(influence)
    excess = units.sum(totals)  # 0, unless the metric is biased.
    if units.sample.has_fixed_prevalence:
        influence = _centred_in_classes(influence, units.sample)
        totals = units.totals(influence)
    rare_share, design_effect = _shares(influence, totals, units)
    if not units.sample.has_fixed_prevalence and not is_tied(excess, 0):
        totals = totals - excess / units.count
    counted = totals if units.copies is None else totals * units.copies
    variance = dot(counted, totals)
    inflation, freedom = _small_sample(rare_share, units)
    if is_tied(math.sqrt(variance), 0):
        return Spread("delta method", 0, freedom, 0, 0, rare_share, design_effect)
    lean = float(np.einsum("i,i,i", counted, totals, totals)) / variance
    return Spread(
        "delta method", variance * inflation, freedom, -excess, lean, rare_share, design_effect
    )


def by_bootstrap(value: float, draws: Floats, influence: Floats | None, units: Units) -> Spread:
    """From the value in each resample. The influences, even rough ones, say which class varies."""
    found = draws[np.isfinite(draws)]
    counts = {"resamples": len(draws), "undefined": len(draws) - len(found)}
    if len(found) < 2:
        return Spread("bootstrap", math.nan, 1, 0, 0, 1, 1, **counts)
    error = 0.0 if is_tied(found.min(), found.max()) else float(found.std(ddof=1))
    bias = _beyond_noise(found.mean() - value, error / math.sqrt(len(found)))
    rare_share, design_effect = 1.0, 1.0
    if influence is not None and influence[~units.sample.is_rare].any():  # From a formula.
        known = by_delta_method(influence, units)
        bias, rare_share, design_effect = known.bias, known.rare_share, known.design_effect
    elif influence is not None and error:
        rare_share = min(1, units.sum_of_squares(units.totals(influence)) / error**2)
    inflation, freedom = _small_sample(rare_share, units)
    freedom = 1 / (1 / freedom + 1 / (len(found) - 1))
    skew = float(np.mean(((found - found.mean()) / error) ** 3)) if error else 0
    lean = _beyond_noise(skew, math.sqrt(6 / len(found))) * error
    variance = error**2 * inflation
    return Spread("bootstrap", variance, freedom, bias, lean, rare_share, design_effect, **counts)


def bootstrap(statistics: Sequence[Statistic], resamples: int, seed: int) -> list[Floats]:
    """Each statistic's value in each resample. All see the same draws, so gaps are paired."""
    units = statistics[0].units
    batches = []
    for times in units.draws(resamples, np.random.default_rng(seed)):
        if units.sample.has_fixed_prevalence:
            times = times_at_fixed_prevalence(times, units.sample)
        batches.append([each.resampled(times) for each in statistics])
    return [np.concatenate(values) for values in zip(*batches, strict=True)]


def rough_influence(statistic: Statistic) -> Floats | None:
    """The formula's influences or, if there are few of the rarest class, those of its units."""
    if (known := statistic.influence) is not None:
        return known
    units, is_rare = statistic.units, statistic.units.sample.is_rare
    if units.holding_rare > _MOST_TO_LEAVE_OUT or is_rare.all():
        return None
    return jackknife(statistic, is_rare)


def jackknife(statistic: Statistic, among: Booleans) -> Floats:
    """The influence of some rows, from leaving out those of each unit in turn."""
    units, influence = statistic.units, np.zeros(len(among))
    holds_any = units.totals(among) > 0
    for unit in np.flatnonzero(holds_any):
        rows = among & units.to_rows(np.arange(len(holds_any)) == unit)
        (without,) = statistic.resampled((~rows).astype(np.intp)[None])
        if np.isfinite(without):
            influence[rows] = (statistic.value - without) / rows.sum()
    return influence


def times_at_fixed_prevalence(times: Array, sample: Sample[Any]) -> Floats:
    """Resamples that are reweighted, so that each class weighs what it does in the sample."""
    weight = np.ones(len(sample)) if sample.weight is None else sample.weight
    in_class = np.eye(int(sample.truth.max()) + 1)[sample.truth.astype(np.intp)] * weight[:, None]
    drawn = times @ in_class
    scale = np.divide(in_class.sum(axis=0), drawn, out=np.zeros(drawn.shape), where=drawn > 0)
    return np.asarray(times * scale[:, sample.truth.astype(np.intp)])


def _centred_in_classes(influence: Floats, sample: Sample[Any]) -> Floats:
    counted = influence if sample.copies is None else influence * sample.copies
    sums, sizes = (np.bincount(sample.truth, each) for each in (counted, sample.mass))
    by_row = (sums / np.where(sizes > 0, sizes, 1)).take(sample.truth)
    return np.asarray(influence - (by_row if sample.weight is None else by_row * sample.weight))


def _shares(influence: Floats, totals: Floats, units: Units) -> tuple[float, float]:
    """The rarest class's share of the variance, and the design effect."""
    of_rare = units.totals(influence * units.sample.is_rare)
    rare, whole = units.sum_of_squares(of_rare), units.sum_of_squares(totals)
    if not units.are_clusters:
        return min(rare / whole, 1) if whole else 1, 1
    both, copies = rare + units.sum_of_squares(totals - of_rare), units.sample.copies
    by_row = dot(influence, influence if copies is None else influence * copies)
    return (rare / both, whole / by_row) if both else (1, 1)


def _small_sample(rare_share: float, units: Units) -> tuple[float, float]:
    """By what factor a variance from so few units falls short, and its degrees of freedom.

    Each class brings its effective units less one, and Welch's formula combines the two.
    """
    shares = np.array([rare_share, 1 - rare_share])
    freedoms = np.maximum(np.array(units.effective_by_class) - 1, 1)
    inflation, freedom = 1 + (shares / freedoms).sum(), 1 / (shares**2 / freedoms).sum()
    if units.are_clusters:
        # Clusters are few and uneven. Twice the correction is what leaving each out would give.
        return float(inflation**2), float(min(freedom, max(units.effective_in_all - 1, 1)))
    return float(inflation), float(freedom)


def _beyond_noise(estimate: float, noise: float) -> float:
    """The part of an estimate that the luck of the draws would not explain."""
    return math.copysign(max(abs(estimate) - 2 * noise, 0), estimate)
