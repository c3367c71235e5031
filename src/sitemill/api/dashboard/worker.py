"""A job's process. It reads one order, reports line by line, and stops when its input ends."""

import os
import sys
import threading
import time

import msgspec

from sitemill.api.dashboard.tasks import TASKS
from sitemill.model.errors import SitemillError

REPORT_EVERY = 0.1  # seconds
GRACE = 2.0  # seconds for a cancelled task to reach its next report


def work() -> None:
    sink, sys.stdout = sys.stdout.buffer, sys.stderr
    task, arguments = msgspec.json.decode(sys.stdin.buffer.readline())
    cancelled, reported = threading.Event(), ("", 0.0)

    def send(**news: object) -> None:
        sink.write(msgspec.json.encode(news) + b"\n")
        sink.flush()

    def progress(stage: str, done: int, total: int | None) -> None:
        nonlocal reported
        if cancelled.is_set():
            raise KeyboardInterrupt
        if stage != reported[0] or time.monotonic() - reported[1] > REPORT_EVERY:
            reported = stage, time.monotonic()
            send(stage=stage, done=done, total=total)

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        cancelled.set()
        time.sleep(GRACE)
        os._exit(1)  # every task is safe to kill

    threading.Thread(target=watch, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)  # pages come first
    try:
        send(result=TASKS[task](progress, **arguments))
    except SitemillError as error:
        send(error=str(error))
    except KeyboardInterrupt:
        pass
