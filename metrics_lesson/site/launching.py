"""What every kernel starts with, whether it is a new process or a fork."""

import os
import sys
from pathlib import Path

# A kernel spends a quarter of its start on looking for garbage and on importing a debugger.
PRELUDE = """
import gc, sys
sys.path[:] = filter(None, sys.path)  # IPython adds the page's folder, after the standard library.
gc.set_threshold(100_000)
sys.modules["debugpy"] = None
"""
LAUNCH = """
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
"""


def environment_in(home: Path) -> dict[str, str]:
    """Put blank settings in an empty folder, and return the variables that make a kernel use it."""
    (home / "matplotlibrc").touch()
    return {
        # The kernel must import the same packages that the cache has fingerprinted.
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
        # Tells an object that its HTML can load the site's scripts.
        "METRICS_LESSON_SITE": "1",
        "PYTHONHASHSEED": "0",
        "PYTHONWARNINGS": "",
        "PYTHONSTARTUP": "",
        "IPYTHONDIR": str(home),
        "MATPLOTLIBRC": str(home),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # Each core already has a page to run.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
