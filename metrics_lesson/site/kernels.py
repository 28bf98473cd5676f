"""Kernels that owe nothing to the author's settings. Each runs one page and is then thrown away."""

import os
import sys
import tempfile
from pathlib import Path
from queue import Empty
from typing import Any, ClassVar

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_async, run_sync

from metrics_lesson.site.forking import ForkProvisioner, ForkServer
from metrics_lesson.site.launching import LAUNCH, PRELUDE, environment_in

_LONGEST_SOCKET_PATH = 100  # Bytes. macOS allows 103, and Jupyter adds two.


def connection_in(folder: Path) -> dict[str, str]:
    """Return a kernel's transport: socket files in the folder, where the system allows them.

    Jupyter picks ports a second before the kernel binds them, and now and then one is taken.
    """
    stem = folder / "socket"
    fits = os.name == "posix" and len(os.fsencode(stem)) <= _LONGEST_SOCKET_PATH
    return {"transport": "ipc", "ip": str(stem)} if fits else {"transport": "tcp"}


class _Client(AsyncKernelClient):
    """Starts on the page once the kernel is heard. Jupyter's own then waits 0.2 s for silence."""

    async def wait_for_ready(self, timeout: float | None = None) -> None:
        # If another program has the kernel's port, sending would wait for ever.
        self.shell_channel.socket.sndtimeo = 10_000
        self.kernel_info()
        try:
            for channel in (self.shell_channel, self.iopub_channel):
                await ensure_async(channel.get_msg(timeout=0.2))
        except Empty:  # It is still starting.
            await super().wait_for_ready(timeout)


class Kernel(AsyncKernelManager):
    """A kernel that starts at once and does its imports, without being waited for.

    Given a `server`, it is a fork of that process.

    Attributes:
        folder: Its working folder, which starts empty.
        warm_up: Code that it runs while it waits for a page, in a namespace of its own.
    """

    def __init__(self, warm_up: str = "", server: ForkServer | None = None) -> None:
        self._home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        super().__init__(client_factory=_Client, **connection_in(Path(self._home.name)))
        self.warm_up = warm_up
        self._first_lines = f"import {__package__}.kernel\n{warm_up}"
        self.folder = Path(self._home.name, "page")
        self.folder.mkdir()
        if server:
            self.provisioner = ForkProvisioner(parent=self, kernel_spec=self.kernel_spec)
            self.provisioner.server = server
        run_sync(self.start_kernel)(cwd=str(self.folder))

    @property
    def kernel_spec(self) -> KernelSpec:
        """How the kernel is started, in place of an installed specification."""
        command = [
            *(sys.executable, "-c", PRELUDE + LAUNCH, "-f", "{connection_file}"),
            "--HistoryManager.enabled=False",
            # Hides a warning about a connection by port, which every such kernel would print.
            "--IPKernelApp.log_level=ERROR",
            f"--IPKernelApp.exec_lines=exec({self._first_lines!r}, {{}});",
        ]
        environment = environment_in(Path(self._home.name))
        return KernelSpec(argv=command, language="python", env=environment)

    async def _async_wait(self, pollinterval: float = 0.005) -> None:
        await super()._async_wait(pollinterval)  # By default it looks only every 0.1 s.

    def is_running(self) -> bool:
        """Whether its process is still there."""
        return bool(run_sync(self.is_alive)())

    def close(self) -> None:
        """Stop the kernel, if it still runs, and remove its folder."""
        if self.has_kernel:
            run_sync(self.shutdown_kernel)(now=True)
        self._home.cleanup()


class Handover(AsyncKernelManager):
    """Stands where Jupyter would make a kernel manager, and gives it one that has started."""

    waiting: ClassVar[dict[str, Kernel]] = {}

    def __new__(cls, kernel_name: str, **_: Any) -> Any:
        return cls.waiting.pop(kernel_name)
