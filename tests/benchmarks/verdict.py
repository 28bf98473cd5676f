"""How often two models are told apart: `python -m tests.benchmarks.verdict [--help]`.

Between equal models every finding is false, and about 5% are allowed. Two is the hardest case:
with more, the leader must beat them all by luck. Between unequal ones, the share is the power.

To be affordable the report skips what the verdict does not read, and a sample in which a quick look
finds the lead far from decisive is counted so at once.
"""

from dataclasses import replace

import metrics_lesson as ml
from tests.benchmarks.simulation import METRICS, SETTINGS, exit_if_any, options, run, samples
from tests.report.contests import is_decisive, sample_of

COSTS = {"cost_fp": 1, "cost_fn": 4}
GOALS = {
    "cost": COSTS,
    "F1": {"by": "f1"},
    "recall, precision ≥ 0.6": {"by": "recall", "require": "precision>=0.6"},
    "ROC AUC": {},
    "Brier": {"by": "brier"},
}
SPLIT = "252 rows, and 252 to choose on"
# With under 20 of a class the report decides nothing.
REPORTED = ["252 rows", "252 rows, AUC 0.98", "2,000 rows", SPLIT, "uneven weights"]
REPORTED += ["20 clusters of 40", "20 uneven clusters"]
UNEQUAL = {
    "252 rows, AUC 0.8 and 0.72": replace(SETTINGS["252 rows"], rival_auc=0.72),
    "2,000 rows, AUC 0.8 and 0.77": replace(SETTINGS["2,000 rows"], rival_auc=0.77),
}


def by_the_package(setting, metric, count):
    found = 0
    for truth, a, b, design in samples((SETTINGS | UNEQUAL)[setting], count, setting, metric):
        if metric != "delong":
            found += ml.difference(metric, truth, a, b, **design, **METRICS[metric]).p_value <= 0.05
        elif "sample_weight" not in design:
            found += ml.delong(truth, a, b, **design).p_value <= 0.05
        else:
            return None
    return found / count


def by_the_report(setting, goal, count):
    population = (SETTINGS | UNEQUAL).get(setting, SETTINGS["252 rows"])
    drawn = (
        sample_of(*rows, **design)
        for *rows, design in samples(population, 2 * count, setting, goal)
    )
    verdicts = (
        is_decisive(next(drawn), GOALS[goal], next(drawn) if setting == SPLIT else None)
        for _ in range(count)
    )
    return sum(verdicts) / count


if __name__ == "__main__":
    chosen, tests = options(__doc__), [*METRICS, "delong"]
    missed = run("Equal models, package", by_the_package, SETTINGS, tests, chosen, (0, 0.065))
    run("Power, package", by_the_package, UNEQUAL, tests, chosen)
    missed += run("Equal models, report", by_the_report, REPORTED, GOALS, chosen, (0, 0.065))
    run("Power, report", by_the_report, UNEQUAL, GOALS, chosen)
    exit_if_any(missed)
