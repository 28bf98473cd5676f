"""The part of `forking` that runs inside the process that is forked."""

import gc
import os
import signal
import sys
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path


def serve(descriptor: int, warm_up: str) -> None:
    """Fork for each request. It returns only in a fork, which is then ready to be a kernel."""
    os.environ["JPY_PARENT_PID"] = str(os.getpid())  # A kernel stops when this process has gone.
    import_module("ipykernel.kernelapp")
    import_module("matplotlib.pyplot")
    open_files = _count("fd")
    exec(warm_up, {})
    # Forks would share one place in an open file, and might wait for ever on a thread they lack.
    if _count("fd") > open_files or _count("task") > 1:
        os._exit(0)
    gc.freeze()  # Spares each fork searching the libraries for garbage.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The system then clears up after each fork.
    with Connection(descriptor) as requests:
        while True:
            arguments, folder, environment = requests.recv()
            pid = os.fork()
            if pid == 0:
                break
            requests.send(pid)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()  # So that stopping a kernel also stops what its page has started.
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()  # Python reseeds its own generator in a fork, but NumPy does not.
    os.chdir(folder)
    os.environ.update(environment)
    sys.argv[1:] = arguments


def _count(kind: str) -> int:
    """How many open files ("fd") or threads ("task") this process has."""
    return len(list(Path("/proc/self", kind).iterdir()))
