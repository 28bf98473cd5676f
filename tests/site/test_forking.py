"""Kernels that are forks of one process behave as new ones do."""

import os
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from metrics_lesson.site.execution import Program, execute
from metrics_lesson.site.forking import ForkServer
from metrics_lesson.site.kernels import Kernel

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its kernels")

WARM_UP = "import wave"
SAY_IF_FORKED = "import sys; print('wave' in sys.modules)"


@pytest.fixture(autouse=True)
def _one_core(monkeypatch):
    """So that two pages are enough to queue, on any machine."""
    monkeypatch.setattr(os, "cpu_count", lambda: 1)


def told(*pages, warm_up=WARM_UP, timeout=60):
    """What each page of one cell printed, or its error."""
    runs = execute([Program([code]) for code in pages], timeout, warm_up=warm_up)
    return ["".join(each.get("text", each.get("evalue")) for each in cell) for [cell] in runs]


def ends(pid):
    for _ in range(600):
        if not Path(f"/proc/{pid}/exe").exists():
            return True
        time.sleep(0.05)
    return False


def test_a_fork_has_the_warm_ups_imports_and_nothing_of_another_page():
    page = """
import math, os, sys
print("wave" in sys.modules, "wave" in globals(), hasattr(math, "mark"), os.path.exists("mark"))
math.mark = open("mark", "w").close()
"""
    assert told(page, page) == ["True False False False\n"] * 2


def test_a_fork_has_the_surroundings_of_a_new_kernel(tmp_path, monkeypatch):
    (tmp_path / "matplotlibrc").write_text("lines.linewidth: 9")
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    page = """
import os, subprocess, sys, matplotlib
print(hash("a"), sys.path, sorted(os.environ), dict(matplotlib.rcParams))
print(subprocess.run("exit 3", shell=True).returncode)
"""
    [new] = told(page)
    assert new.endswith("\n3\n")
    assert told(page, SAY_IF_FORKED) == [new, "True\n"]


def test_forks_draw_random_numbers_of_their_own():
    page = "import numpy, random; print(numpy.random.rand(), random.random())"
    *draws, forked = told(page, page, SAY_IF_FORKED, warm_up=f"{WARM_UP}, numpy.random")
    assert forked == "True\n"
    assert len(set("".join(draws).split())) == 4


def test_a_fork_that_dies_or_hangs_is_reported_and_stopped_with_what_it_started(tmp_path):
    hangs = f"""
import pathlib, subprocess
child = subprocess.Popen(["sleep", "120"])
pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(child.pid))
child.wait()
"""
    reports = told("import os; os._exit(1)", hangs, SAY_IF_FORKED, timeout=5)
    assert reports == ["the kernel died", "still running after 5 s", "True\n"]
    assert ends((tmp_path / "pid").read_text())


@pytest.mark.parametrize(
    "warm_up",
    [
        "1 / 0",
        "import threading, time; threading.Thread(target=time.sleep, args=[120]).start()",
        "import os, sys; os.open(sys.executable, os.O_RDONLY)",
    ],
    ids=["fails", "leaves a thread", "leaves a file open"],
)
def test_pages_get_new_kernels_after_a_warm_up_that(warm_up):
    assert told(SAY_IF_FORKED, "print(2)", warm_up=f"{WARM_UP}\n{warm_up}") == ["False\n", "2\n"]


def test_a_server_that_hangs_is_given_up():
    with closing(ForkServer("import time; time.sleep(120)", timeout=0.1)) as server:
        assert server.fork([], ".", {}) is None


def test_a_fork_does_not_outlive_its_server():
    with closing(ForkServer(WARM_UP)) as server, closing(Kernel(server=server)) as fork:
        pid = fork.provisioner.pid
        server.close()
        assert ends(pid)
