"""The one way to an interval or a paired difference: choose an estimator, and apply the guards."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics_lesson.arrays import Floats
from metrics_lesson.errors import Undefined
from metrics_lesson.metrics.columns import SHARE, WHOLE, Allowed
from metrics_lesson.metrics.ties import is_tied
from metrics_lesson.uncertainty import guards
from metrics_lesson.uncertainty.distributions import normal_quantile, t_quantile, t_tails
from metrics_lesson.uncertainty.ends import ends_within, gap_ends, wilson_ends
from metrics_lesson.uncertainty.results import Difference, Interval
from metrics_lesson.uncertainty.spread import (
    Spread,
    bootstrap,
    by_bootstrap,
    by_delta_method,
    rough_influence,
)
from metrics_lesson.uncertainty.statistic import Statistic


class IfNeeded(int):
    """A number of resamples that the caller did not ask for."""


IF_NEEDED = IfNeeded(2000)
"""The default for `resamples`: up to 2,000, and none where a formula gives the standard error."""

RESAMPLES = Allowed(
    "a whole number from 2 to 10,000,000, such as 2000", lambda n: WHOLE.test(n) and 2 <= n <= 1e7
)
# One row given no chance proves that the loss is infinite, though some resamples omit that row.
_CERTAIN = "exact, as the value is infinite"
_BIAS_ALLOWED = 2  # Times its estimate, which falls short where the bias is large.


@dataclass(frozen=True)
class Settings:
    """What the caller asked of an interval."""

    level: float = 0.95
    resamples: int = IF_NEEDED
    seed: int = 0

    def __post_init__(self) -> None:
        SHARE.check("level", self.level)
        RESAMPLES.check("resamples", self.resamples)
        WHOLE.check("seed", self.seed)


def interval_of(statistic: Statistic, settings: Settings, draws: Floats | None = None) -> Interval:
    """One statistic's interval. `draws` are its values in resamples that were already drawn."""
    value, level = statistic.value, settings.level
    if (end := _settled(value, statistic)) is not None:
        return _without_spread(statistic.title, value, end, level, statistic)
    if statistic.is_proportion:
        return _wilson(statistic, level)

    if draws is None:
        (draws,) = _draws_if_needed([statistic], settings)
    spread = _spread(value, [statistic], draws)
    if math.isnan(spread.variance):
        return _without_spread(statistic.title, value, _NO_DRAWS, level, statistic)
    bounds = statistic.bounds(np.array([]) if draws is None else draws)
    reach = t_quantile(level, spread.freedom) * math.sqrt(spread.variance)
    low, high = ends_within(bounds, value, reach)
    shift = _BIAS_ALLOWED * spread.bias
    ends = min(low, low - shift), max(high, high - shift)
    low, high = guards.unseen_reach(statistic, spread, ends, level)
    return _result(statistic, spread, max(low, bounds[0]), min(high, bounds[1]), level)


def difference_of(
    first: Statistic,
    second: Statistic,
    title: str,
    settings: Settings,
    draws: tuple[Floats, Floats] | None = None,
    retuned: Floats | None = None,
    spread: Spread | None = None,
) -> Difference:
    """The first value minus the second, on the same units.

    If thresholds were tuned, `retuned` has two lines: the gap in each resample with them tuned
    again, and with them kept. A classic test brings its own `spread`.
    """
    level, gap = settings.level, float(subtract(first.value, second.value))
    if math.isnan(gap):
        values = first.value, second.value
        gap = next(filter(math.isnan, values), Undefined("both values are infinite"))
    if (end := _settled(gap, first, second)) is not None:
        found = _without_spread(title, gap, end, level, first)
        return Difference(**vars(found), p_value=0.0 if math.isinf(end) else end)

    is_classic = spread is not None
    if spread is None:
        both = _draws_if_needed([first, second], settings) if draws is None else draws
        spread = _spread(gap, [first, second], None if both[0] is None else subtract(*both))
    if math.isnan(spread.variance):
        found = _without_spread(title, gap, _NO_DRAWS, level, first)
        return Difference(**vars(found), p_value=_NO_DRAWS)
    disagreements = first.units.holding(first.differs_from(second))
    if disagreements and not is_classic:
        unseen = guards.unseen_variance(first, second, spread)
        spread = replace(spread, variance=spread.variance + unseen)
    if retuned is not None:
        spread = _allowing_for_tuning(spread, retuned)

    low, high = gap_ends(gap, spread.variance, spread.lean, t_quantile(level, spread.freedom))
    # The variance that the gap would have if it were truly 0, where that is the larger.
    error = math.sqrt(max(spread.variance, spread.variance - gap * spread.lean))
    p_value = t_tails(gap / error, spread.freedom) if error else float(gap == 0)
    low, high = max(low, -first.widest_gap), min(high, first.widest_gap)
    found = replace(_result(first, spread, low, high, level), title=title, value=gap)
    return guards.no_surer_than_coins(Difference(**vars(found), p_value=p_value), disagreements)


def subtract(first: Any, second: Any) -> Floats:
    """The difference, and exactly 0 where it is only rounding."""
    with np.errstate(invalid="ignore"):
        is_level = is_tied(first, second) & np.isfinite(first)
        return np.where(is_level, 0.0, np.subtract(first, second))


_NO_DRAWS = Undefined("too few resamples have a value")


def _settled(value: float, *statistics: Statistic) -> float | None:
    """Both ends at once, if the value is not finite or the sample cannot show its spread."""
    if not math.isfinite(value):
        return value
    reasons = (guards.lacks_evidence(each) for each in statistics)
    return next((reason for reason in reasons if reason is not None), None)


def _draws_if_needed(statistics: list[Statistic], settings: Settings) -> list[Any]:
    """The choice of estimator: the delta method, unless it is not wanted or not to be had."""
    resamples = settings.resamples
    if isinstance(resamples, IfNeeded):
        if all(each.influence is not None for each in statistics):
            return [None for _ in statistics]
        resamples = statistics[0].affordable(int(resamples))
    return bootstrap(statistics, resamples, settings.seed)


def _spread(value: float, statistics: list[Statistic], draws: Floats | None) -> Spread:
    """Of one statistic, or of the first minus the second."""
    influence, *others = map(rough_influence, statistics)
    for other in others:
        influence = None if influence is None or other is None else influence - other
    units = statistics[0].units
    if draws is not None:
        return by_bootstrap(value, draws, influence, units)
    assert influence is not None
    return by_delta_method(influence, units)


def _wilson(statistic: Statistic, level: float) -> Interval:
    """With weights or clusters, it takes the number of plain rows that would be as precise."""
    share, units = statistic.value, statistic.units
    spread = _spread(share, [statistic], None)
    size, quantile = units.effective(statistic.denominator), normal_quantile(level)
    if not units.are_clusters and math.isclose(size, units.holding(statistic.denominator)):
        spread = replace(spread, method="Wilson", variance=share * (1 - share) / size)
        return replace(
            _result(statistic, spread, *wilson_ends(share, size, quantile), level), caveat=""
        )
    spread = replace(spread, method="Wilson, effective rows")
    ends = wilson_ends(share, size, quantile)
    if spread.variance and 0 < share < 1:
        size = share * (1 - share) / spread.variance
        ends = wilson_ends(share, size, t_quantile(level, spread.freedom))
        ends = guards.unseen_reach(statistic, spread, ends, level)
    return _result(statistic, spread, *ends, level)


def _allowing_for_tuning(spread: Spread, retuned: Floats) -> Spread:
    """The spread of a gap between fixed flags, given that other rows would move the thresholds.

    Where a floor holds a threshold back, the retuned gap's own spread is the best guide. Elsewhere
    retuning fits each resample's noise and hides some of it, so what it changes is added instead.
    """
    moved, kept = retuned[:, np.isfinite(retuned).all(axis=0)]
    if len(moved) < 2:
        return spread
    variance = max(moved.var(ddof=1), spread.variance + (moved - kept).var(ddof=1))
    return replace(spread, variance=float(variance), method=f"{spread.method}, widened by retuning")


def _result(
    statistic: Statistic, spread: Spread, low: float, high: float, level: float
) -> Interval:
    return Interval(
        title=statistic.title,
        value=statistic.value,
        low=float(low),
        high=float(high),
        level=level,
        method=spread.method,
        standard_error=math.sqrt(spread.variance),
        resamples=spread.resamples,
        undefined=spread.undefined,
        clusters=statistic.units.count if statistic.units.are_clusters else 0,
        caveat=guards.caveat(statistic, spread),
    )


def _without_spread(
    title: str, value: float, end: float, level: float, statistic: Statistic
) -> Interval:
    method = _CERTAIN if math.isinf(end) else "none"
    clusters = statistic.units.count if statistic.units.are_clusters else 0
    return Interval(
        title=title, value=value, low=end, high=end, level=level, method=method, clusters=clusters
    )
