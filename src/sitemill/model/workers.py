"""Runs batches of CPU work: in this process at first, on every core once the job proves large.

The workers are plain child interpreters. Unlike those of multiprocessing they never import the
user's main module, so a script needs no `__main__` guard and a notebook works as it is.
"""

import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import IO, Any, Generic, Self, TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

LARGE = 0.03  # seconds of work after which other processes pay off
MAX_WORKERS = 4  # one coordinator cannot feed more
BACKLOG = 3  # batches handed to one worker at a time

_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Workers(Generic[Batch, Result]):
    """Applies `function` to batches. It, the batches and the results must be picklable.

    Each worker has a copy of `function`, and each copy gets its batches in their order.
    """

    def __init__(self, function: Callable[[Batch], Result]) -> None:
        _keep_freed_memory()
        self._function = function
        self._spent = 0.0
        self._children: list[_Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for child in self._children:
            child.stop()

    def submit(self, batch: Batch) -> Future[Result]:
        """Hands the batch to a worker that has room, or else does it here and now."""
        ready = [child for child in self._children if child.load < BACKLOG]
        if ready:
            return min(ready, key=lambda child: child.load).submit(batch)
        began, future = time.thread_time(), Future[Result]()
        future.set_result(self._function(batch))
        before, self._spent = self._spent, self._spent + time.thread_time() - began
        if before <= LARGE < self._spent and sys.executable and not hasattr(sys, "frozen"):
            with suppress(OSError):
                for _ in range(min(_cores() - 1, MAX_WORKERS)):
                    self._children.append(_Child(self._function))
        return future

    def map(self, batches: Iterable[Batch]) -> Iterator[Result]:
        """The results in order. Batches are drawn only a little ahead."""
        futures: deque[Future[Result]] = deque()
        for batch in batches:
            futures.append(self.submit(batch))
            ahead = 2 * BACKLOG * (len(self._children) + 1)
            while futures and (futures[0].done() or len(futures) > ahead):
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()


class _Child:
    """One worker. If it fails, its batches are done here, where errors show as usual."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        import subprocess
        from concurrent.futures import ThreadPoolExecutor

        self._pickled = pickle.dumps(function)
        self._process = subprocess.Popen(
            [sys.executable, "-c", _CHILD, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=1 << 20,
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._sent = self._received = 0
        self._alive = False
        self._sender.submit(_send, self._input, self._pickled)
        self._receiver.submit(self._greet)

    @property
    def load(self) -> int:
        return self._sent - self._received if self._alive else BACKLOG

    def submit(self, batch: Any) -> Future[Any]:
        self._sent += 1
        self._sender.submit(_send, self._input, pickle.dumps(batch))
        return self._receiver.submit(self._result, batch)

    def _greet(self) -> None:
        self._alive = _receive(self._output)

    def _result(self, batch: Any) -> Any:
        try:
            return _receive(self._output)
        except (EOFError, pickle.UnpicklingError):
            self._alive = False
            return pickle.loads(self._pickled)(batch)
        finally:
            self._received += 1

    def stop(self) -> None:
        self._receiver.shutdown(wait=False, cancel_futures=True)
        self._process.kill()
        self._sender.shutdown(cancel_futures=True)
        self._receiver.shutdown()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass


def serve() -> None:
    """A worker's life. It ends with its input, so it never outlives its parent."""
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    _keep_freed_memory()
    function = _receive(source)
    _send(sink, pickle.dumps(True))
    while True:
        _send(sink, pickle.dumps(function(_receive(source))))


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.writelines([len(message).to_bytes(8), message])
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    """In one read: each further one would wake the sender, or wait for the GIL."""
    return pickle.loads(pipe.read(int.from_bytes(pipe.read(8))))


def _keep_freed_memory() -> None:
    """Once it has freed so large a block, glibc stops returning each batch's memory."""
    bytes(16 << 20)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
