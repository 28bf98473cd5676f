"""Runs pages through mkdocs-jupyter, several at once, each in a new kernel and a new folder."""

import asyncio
import json
import logging
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest import mock

import nbformat

if TYPE_CHECKING:
    from metrics_lesson.site.forking import ForkServer
    from metrics_lesson.site.kernels import Kernel

CellOutputs = list[dict[str, Any]]

# What a cell that ran well gets when a later one takes the kernel down.
LOST: CellOutputs = [{"output_type": "lost"}]

_TEMPLATE = Path(__file__).with_name("outputs.json.j2")


@dataclass(frozen=True)
class Program:
    """The cells to run.

    Attributes:
        files: What to put in their working folder.
        cache_folder: A folder that outlasts it.
    """

    cells: Sequence[str]
    files: Mapping[str, bytes] = field(default_factory=dict)
    cache_folder: Path | None = None


class Spare:
    """One unused kernel, started ahead so that the author's next edit need not wait for it."""

    def __init__(self) -> None:
        self._kernel: Kernel | None = None
        self._ready_for = ("", "")

    def start(self, environment: str, warm_up: str = "") -> None:
        """Have a kernel ready that has imported the fingerprinted packages and run `warm_up`."""
        from metrics_lesson.site.kernels import Kernel

        self._kernel = self.take(environment, warm_up) or Kernel(warm_up)
        self._ready_for = environment, warm_up

    def take(self, environment: str, warm_up: str = "") -> "Kernel | None":
        """Give up the kernel, unless it has died or what it imported has changed."""
        is_stale = self._ready_for != (environment, warm_up)
        if self._kernel and (is_stale or not self._kernel.is_running()):
            self.close()
        kernel, self._kernel = self._kernel, None
        return kernel

    def close(self) -> None:
        """Stop the kernel, if there is one."""
        if self._kernel:
            self._kernel.close()
        self._kernel = None


def call_in_kernel(call: str) -> str:
    """Return a cell that calls a function of `kernel` and adds no name to the page."""
    return f"__import__('importlib').import_module('{__package__}.kernel').{call}"


def execute(
    programs: Sequence[Program], timeout: int, started: "Kernel | None" = None, warm_up: str = ""
) -> list[list[CellOutputs]]:
    """Run each program's cells and return their Jupyter outputs, cell by cell.

    A cell that takes over `timeout` seconds, or kills its kernel, gets an error output.
    The first program runs in the `started` kernel, if one is given.
    Where the kernels are forks, the process that they come from runs `warm_up` first.
    """
    # It would announce each page by the name of a temporary file.
    logging.getLogger("mkdocs.mkdocs-jupyter").setLevel(logging.WARNING)
    with (
        _private_jupyter(timeout),
        _fork_server(len(programs), warm_up) as server,
        ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        runs = [
            pool.submit(_execute, program, timeout, None if index else started, server)
            for index, program in enumerate(programs)
        ]
        try:
            return [run.result() for run in runs]
        finally:
            pool.shutdown(cancel_futures=True)  # Ctrl-C need not wait for every page.


@contextmanager
def _fork_server(kernels: int, warm_up: str) -> Iterator["ForkServer | None"]:
    """A server to fork from, if kernels would queue for a core. Fewer start as soon without one."""
    # Windows cannot fork, and on macOS the system's libraries may crash in a fork.
    if sys.platform == "linux" and kernels > (os.cpu_count() or 1):
        from metrics_lesson.site.forking import ForkServer

        with closing(ForkServer(warm_up)) as server:
            yield server
    else:
        yield None


def _execute(
    program: Program, timeout: int, started: "Kernel | None", server: "ForkServer | None"
) -> list[CellOutputs]:
    # These take a second to import, which a build from the cache is spared.
    from jupyter_core.utils import ensure_event_loop
    from mkdocs_jupyter.convert import nb2html
    from nbclient.exceptions import CellTimeoutError, DeadKernelError

    from metrics_lesson.site.kernels import Handover, Kernel

    with (
        # Jupyter would neither close its loop nor cancel what a timeout leaves in it.
        # On Windows it would make one that ZeroMQ warns of.
        asyncio.Runner(loop_factory=lambda: ensure_event_loop(prefer_selector_loop=True)),
        closing(started or Kernel(server=server)) as kernel,
    ):
        for name, content in program.files.items():
            (kernel.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (kernel.folder / name).write_bytes(content)
        staged, progress = kernel.folder / ".page.ipynb", kernel.folder / ".progress"
        progress.write_text("0")
        lasting = (program.cache_folder or kernel.folder).resolve()
        settings = str(progress), str(lasting), kernel.warm_up
        sources = [call_in_kernel(f"prepare{settings!r}"), *program.cells]
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
        nbformat.write(notebook, staged)
        Handover.waiting[str(kernel.folder)] = kernel
        try:
            # Errors are allowed here so that they come back in place, to be given a line.
            exported = nb2html(
                str(staged),
                execute=True,
                kernel_name=str(kernel.folder),
                allow_errors=True,
                custom_template=str(_TEMPLATE),
            )
        except CellTimeoutError:
            return _stopped(progress, "Timeout", f"still running after {timeout} s")
        except DeadKernelError:
            return _stopped(progress, "Crash", "the kernel died")
    (preparation, *outputs), _ = json.JSONDecoder().raw_decode(exported.lstrip())
    # If the package cannot be imported, the first cell is the place to say so.
    outputs[0][:0] = [output for output in preparation if output["output_type"] == "error"]
    return list(outputs)


def _stopped(progress: Path, name: str, reason: str) -> list[CellOutputs]:
    error = {"output_type": "error", "ename": name, "evalue": reason, "traceback": []}
    return [*[LOST] * int(progress.read_text()), [error]]


@contextmanager
def _private_jupyter(timeout: int) -> Iterator[None]:
    """Point Jupyter at settings of our own, in place of whatever the user has."""
    client = {
        "timeout": timeout,
        "shutdown_kernel": "immediate",
        "kernel_manager_class": f"{__package__}.kernels.Handover",
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # mkdocs-jupyter overwrites the section ExecutePreprocessor, so these go to its base class.
        settings = json.dumps({"NotebookClient": client})
        Path(folder, "jupyter_nbconvert_config.json").write_text(settings)
        variables = {
            "JUPYTER_CONFIG_DIR": folder,
            "JUPYTER_PATH": folder,
            # Otherwise nbconvert takes half a second to load every exporter, for its help text.
            "NBCONVERT_DISABLE_CONFIG_EXPORTERS": "1",
        }
        with mock.patch.dict(os.environ, variables):
            yield
