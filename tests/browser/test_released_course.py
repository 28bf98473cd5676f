"""A teacher's copy of the first release, with its own pages and scripts, and today's package."""

import io
import os
import re
import subprocess
import zipfile

import pytest

from tests.browser.conftest import QuickHandler, serving
from tests.browser.explorers import find
from tests.site.fixtures import ROOT, run_python

RELEASE = "8f55d9b"
# Where that release had each explorer.
EXPLORERS = {
    "classification-metrics": ["f1", "ranks"],
    "beyond-the-four": ["beta"],
    "threshold": ["threshold"],
    "roc-and-pr-curves": ["prevalence"],
    "probabilities": ["calibration"],
    "three-families": ["metric-choice"],
}
DRAWN = """(root) => [...root.querySelectorAll(":scope > :not(script, [role=status])")]
    .map((part) => part.outerHTML).join("")"""


@pytest.fixture(scope="module")
def released_site(tmp_path_factory):
    """What `metrics-lesson course` wrote then, built now."""
    command = ["git", "archive", "--format=zip", RELEASE, "docs", "mkdocs.yml", "LICENSE"]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        give_up = pytest.fail if "GITHUB_ACTIONS" in os.environ else pytest.skip
        give_up(f"this needs the history back to {RELEASE}: git fetch --unshallow")
    folder = tmp_path_factory.mktemp("released")
    with zipfile.ZipFile(io.BytesIO(archive.stdout)) as files:
        files.extractall(folder)
    done = run_python("mkdocs", "build", "--strict", folder=folder)
    if done.returncode:
        pytest.fail(f"The released course no longer builds:\n{done.stderr}", pytrace=False)
    return folder / "site"


def states_of(explorer):
    """What is drawn at first, after each choice, and with each slider at either end."""
    yield explorer.evaluate(DRAWN)
    for slider in explorer.get_by_role("slider").all():
        for key in ("Home", "End"):
            slider.press(key)
            yield explorer.evaluate(DRAWN)
    for choice in explorer.locator("input[type=radio], button").all():
        choice.dispatch_event("click")
        yield explorer.evaluate(DRAWN)


# One test, so that parallel workers do not each build the site.
def test_it_builds_unchanged_and_its_scripts_can_read_todays_data(released_site, request):
    assert len(list(released_site.glob("lessons/*.ipynb"))) == 11
    visit = request.getfixturevalue("visit")  # Only now, since the build needs no browser.
    with serving(released_site, QuickHandler) as url:
        for lesson, kinds in EXPLORERS.items():
            page = visit(f"{url}lessons/{lesson}/", reduced_motion="reduce")
            for kind in kinds:
                states = set(states_of(find(page, kind)))
                assert len(states) > 2, kind
                # What JavaScript makes of data that are missing or of another shape.
                assert not re.findall(r'NaN|\[object |="undefined"', "".join(states)), kind
