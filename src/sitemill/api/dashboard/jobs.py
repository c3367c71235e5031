"""Runs tasks in child processes, so that they never compete with pages for the interpreter."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec

from sitemill.api.states import state_folder

_CHILD = (
    "import sys; sys.path[:] = sys.argv[1:]; from sitemill.api.dashboard.worker import work; work()"
)
_CRASH = "The job ended unexpectedly. The terminal that runs `sitemill serve` may say why."


class Job:
    """One task under way or ended. Its `result` is the task's, as plain dicts and lists."""

    def __init__(
        self,
        task: str,
        arguments: dict[str, Any],
        *,
        folder: str | None = None,
        with_auth: bool = False,
        afterwards: Callable[[], object] = lambda: None,
    ) -> None:
        self.task, self.arguments = task, arguments
        self.stage, self.done = "starting", 0
        self.total: int | None = None
        self.result: Any = None
        self.error: str | None = None
        self.cancelled, self.running = False, True
        self._began = time.monotonic()
        # The password is for the one site that was built with it, not for any pasted address.
        environment = {k: v for k, v in os.environ.items() if with_auth or k != "SITEMILL_AUTH"}
        if environment.get("SITEMILL_STATE_DIR"):
            environment["SITEMILL_STATE_DIR"] = str(state_folder().absolute())
        self._process = subprocess.Popen(
            [sys.executable, "-c", _CHILD, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder if folder and os.path.isdir(folder) else None,
            env=environment,
            start_new_session=True,  # Ctrl-C reaches it through `cancel`
        )
        assert self._process.stdin
        self._input = self._process.stdin
        with suppress(OSError):
            self._input.write(msgspec.json.encode([task, arguments]) + b"\n")
            self._input.flush()
        self._listener = threading.Thread(target=self._listen, args=(afterwards,), daemon=True)
        self._listener.start()

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self._began)

    def cancel(self) -> None:
        self.cancelled = self.running
        with suppress(OSError):
            self._input.close()

    def wait(self, seconds: float | None = None) -> None:
        self._listener.join(seconds)

    def _listen(self, afterwards: Callable[[], object]) -> None:
        try:
            with self._process as process:
                for line in process.stdout or ():
                    with suppress(msgspec.DecodeError):  # cut off by the process's end
                        vars(self).update(msgspec.json.decode(line))
            if self.result is not None:
                self.cancelled = False  # it came too late
            elif not (self.error or self.cancelled):
                self.error = _CRASH
            afterwards()
        finally:
            self.running = False
