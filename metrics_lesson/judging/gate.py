"""May a challenger replace the champion?"""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from metrics_lesson.arrays import Array, Booleans
from metrics_lesson.decisions.planning import RowsNeeded
from metrics_lesson.errors import InputError
from metrics_lesson.judging.contest import SIGNIFICANCE, Contest, Tested
from metrics_lesson.judging.verdict import places_on
from metrics_lesson.uncertainty.results import Difference

Result = Literal["better", "no_worse", "inconclusive", "worse"]

_BEST_FIRST = ["better", "no_worse", "inconclusive", "worse"]


@dataclass(frozen=True, eq=False)
class Challenge:
    """One model against the champion.

    Attributes:
        gap: Its value minus the champion's. The interval is widened for the number of challengers.
        is_near_line: Whether the gap moves with the seed, and is near a line on either side.
        fixed: The rows that it gets right and the champion wrong. None if either has no threshold.
        broken: Those that it gets wrong and the champion right.
        rows_needed: If it is inconclusive and the gap would do, the rows that would show it.
    """

    result: Result
    gap: Difference
    p_holm: float
    is_near_line: bool
    passes_floors: bool
    fixed: Array | None
    broken: Array | None
    rows_needed: RowsNeeded | None

    @property
    def is_on_edge(self) -> bool:
        """Whether it is inconclusive, and very nearly not."""
        return self.is_near_line and self.result == "inconclusive"

    @property
    def wins(self) -> bool:
        """Whether it may replace the champion."""
        return self.passes_floors and self.result in ("better", "no_worse")


@dataclass(frozen=True, eq=False)
class Gate:
    """Each challenger's result. Any that win come first, and then the best."""

    champion: str
    challenges: dict[str, Challenge]

    @property
    def winner(self) -> str | None:
        """The best challenger that may replace the champion, if there is one."""
        return next((name for name, each in self.challenges.items() if each.wins), None)

    def withheld(self) -> Self:
        """This gate with its figures, and shut."""
        challenges = {
            name: replace(each, result="inconclusive", is_near_line=False, rows_needed=None)
            for name, each in self.challenges.items()
        }
        return replace(self, challenges=challenges)


def run_gate(contest: Contest, champion: str) -> Gate:
    """Test every other model against the champion."""
    plan, models = contest.plan, contest.models
    values = {name: model.fair_values.get(plan.by) for name, model in models.items()}
    ranked = places_on(plan.decider, values)
    challengers = [name for name in ranked if name != champion]
    if champion not in ranked or not challengers:
        whose = "No challenger has a" if champion in ranked else f"The champion, {champion}, has no"
        raise InputError(f"{whose} value for {plan.decider.title}. Give --by a metric that suits.")
    level = 1 - SIGNIFICANCE / len(challengers)
    gaps = {name: contest.gap(name, champion, level) for name in challengers}
    found = {
        name: _challenge(contest, name, champion, gaps[name], tested, len(challengers))
        for name, tested in contest.test(champion, gaps).items()
    }
    order = sorted(found, key=lambda n: (not found[n].wins, _BEST_FIRST.index(found[n].result)))
    return Gate(champion, {name: found[name] for name in order})


def _challenge(
    contest: Contest, name: str, champion: str, gap: Difference, tested: Tested, tests: int
) -> Challenge:
    lead, margin = contest.lead(gap.value), contest.plan.margin
    result: Result = "inconclusive"
    if tested.is_clear:
        result = "better" if lead > 0 else "worse"
    is_near_line = tested.is_near_line
    if margin is not None and result != "better" and contest.can_decide:
        reach = lead - min(contest.lead(gap.low), contest.lead(gap.high))
        # A challenger that truly lost the margin would differ on more rows than these few show.
        reach = math.hypot(reach, contest.unseen_loss(name, champion))
        to_spare = lead + margin - reach
        is_near_margin = abs(to_spare) < reach * contest.nearness(gap)
        if to_spare > (reach * contest.luck(name, champion, gap) if is_near_margin else 0):
            result = "no_worse"
        is_near_line = is_near_line or is_near_margin
    rows_needed = None
    if result == "inconclusive" and (room := lead + (margin or 0)) > 0:
        rows_needed = contest.rows_to_show(gap, room, tests)
        if not len(contest.sample) < rows_needed.rows < math.inf:
            rows_needed = None
    mine, theirs = _is_right(contest, name), _is_right(contest, champion)
    fixed = broken = None
    if mine is not None and theirs is not None:
        fixed, broken = np.flatnonzero(mine & ~theirs), np.flatnonzero(theirs & ~mine)
    return Challenge(
        result=result,
        gap=gap,
        p_holm=tested.p_holm,
        is_near_line=is_near_line,
        passes_floors=contest.models[name].passes,
        fixed=fixed,
        broken=broken,
        rows_needed=rows_needed,
    )


def _is_right(contest: Contest, model: str) -> Booleans | None:
    rows, cut = contest.sample.models[model], contest.models[model].cut
    if contest.plan.classes:
        return np.asarray(rows.predicted == rows.truth)
    return None if cut is None else np.asarray(rows.flagged(cut) == rows.truth)
