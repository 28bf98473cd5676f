"""Simulated contests between two models, judged by the report's own code but more cheaply."""

from unittest.mock import patch

import numpy as np

from metrics_lesson.judging import judgement
from metrics_lesson.judging.contest import Contest
from metrics_lesson.judging.plan import make_plan
from metrics_lesson.metrics.predictions import check_models
from metrics_lesson.metrics.sample import Sample


def contest(rows, seed, skills=(1.2, 1.2)):
    """Two calibrated models that share half their noise. A skill of 1.2 is an AUC of 0.8."""
    random = np.random.default_rng(seed)
    truth = random.random(rows) < 0.24
    noise = (random.normal(size=rows) + random.normal(size=(2, rows))) / np.sqrt(2)
    skill = np.array(skills)[:, None]
    a, b = 1 / (1 + np.exp(1.15 + skill**2 / 2 - skill * (skill * truth + noise)))
    return {"truth": truth, "a": a, "b": b}


def sample_of(truth, a, b, sample_weight=None, clusters=None):
    return Sample.of(check_models(truth, {"a": a, "b": b}, None, sample_weight), clusters)


def is_decisive(sample, goal, validation=None):
    """The report's verdict, unless a quick look shows that it is far from decisive."""
    plan = make_plan(**goal).for_the_verdict_alone()
    # Retuning only raises a p-value, and few repeats move a gap by a tenth of its standard error.
    with (
        patch.object(judgement, "MOST_REPEATS", 10),
        patch.object(judgement.Judgement, "near_line", set()),
        patch.object(Contest, "_retuned_gaps", return_value=np.empty((2, 0))),
    ):
        quick = judgement.judge_sample(sample, validation, plan).verdict
    if not any(rival.p_holm < 0.12 for rival in quick.rivals.values()):
        return False
    return judgement.judge_sample(sample, validation, plan).verdict.outcome == "decisive"
