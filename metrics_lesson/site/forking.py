"""Starts kernels as forks of one process, so that their slow imports are done once.

A fork is a process of its own: nothing that one page does can reach another.
"""

import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from metrics_lesson.site.launching import LAUNCH, PRELUDE, environment_in


class ForkServer:
    """The process that is forked. It runs `warm_up` first, and has `timeout` seconds for that."""

    def __init__(self, warm_up: str, timeout: float = 60) -> None:
        self._home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._timeout = timeout
        self._turn = threading.Lock()
        self._requests, far_end = Pipe()
        code = f"{PRELUDE}\nfrom {__package__}.fork_server import serve\n"
        code += f"serve({far_end.fileno()}, {warm_up!r})\n{LAUNCH}"
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-c", code],
                cwd=self._home.name,
                env=os.environ | environment_in(Path(self._home.name)),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,
            )

    def fork(self, arguments: list[str], folder: str, environment: dict[str, str]) -> int | None:
        """Return a new kernel's process id, or None if the server has stopped or hangs."""
        with self._turn:
            with suppress(EOFError, OSError):
                self._requests.send((arguments, folder, environment))
                if self._requests.poll(self._timeout):
                    return int(self._requests.recv())
            self._requests.close()
            return None

    def close(self) -> None:
        """Stop the server. Any kernel that still runs then stops itself."""
        self._requests.close()
        self._process.kill()
        self._process.wait()
        self._home.cleanup()


class ForkProvisioner(LocalProvisioner):
    """Jupyter's hook for starting a kernel. If the server gives no fork, it starts a new one."""

    server: ForkServer

    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        arguments = cmd[cmd.index("-c") + 2 :]
        pid = self.server.fork(arguments, options["cwd"], options["env"])
        if pid is None:
            return await super().launch_kernel(cmd, **options)
        self.process, self.pid, self.pgid = _Fork(pid), pid, pid  # type: ignore[assignment]
        return self.connection_info


class _Fork:
    """As much of a `Popen` as Jupyter uses, for a process that is the server's child, not ours."""

    stdin = stdout = stderr = None

    def __init__(self, pid: int) -> None:
        self.pid = pid

    def poll(self) -> int | None:
        return None if Path(f"/proc/{self.pid}/exe").exists() else 0

    def wait(self) -> int | None:
        return self.poll()  # Jupyter asks only once the process has ended.

    def send_signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, number)
