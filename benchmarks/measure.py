"""Runs two commands in turn, and compares their best times."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

MB = 1_000_000


class BenchmarkError(Exception):
    """A program is missing, or failed, or gave a wrong result."""


@dataclass
class Command:
    """Each run starts in an empty folder, where its output is kept as the file `stdout`."""

    name: str
    arguments: Sequence[object]
    verify: Callable[[Path], None]  # given that folder, after the first run
    prepare: Sequence[object] = ()  # a command to run before, untimed
    quiet: Sequence[str] = ()  # added after the first run, when no output is needed
    exit_codes: Sequence[int] = (0,)


@dataclass
class Figures:
    name: str
    times: list[float] = field(default_factory=list)
    memory: int = 0
    state: int = 0

    @property
    def seconds(self) -> float:
        return min(self.times)


@dataclass
class Row:
    """`ratio` is the most that our time may be, in times the other's; `megabytes` likewise."""

    title: str
    ours: Command | Figures
    other: Command | Figures
    ratio: float | None = None
    megabytes: int | None = None


def measure(row: Row, runs: int) -> list[Figures]:
    sides = row.ours, row.other
    figures = [side if isinstance(side, Figures) else Figures(side.name) for side in sides]
    for _ in range(runs):
        for side, result in zip(sides, figures, strict=True):
            if isinstance(side, Command):
                _run_once(side, result)
    return figures


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="sitemill-benchmark-") as folder:
        yield Path(folder)


def start(arguments: Sequence[object], folder: Path) -> subprocess.Popen:
    """Starts a program in `folder`, away from the user's settings, states and proxies."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SITEMILL_") and not name.lower().endswith("_proxy")
    }
    own = {"HOME": str(folder), "SITEMILL_STATE_DIR": str(folder / "state")}
    with (folder / "stdout").open("wb") as out, (folder / "stderr").open("wb") as err:
        return subprocess.Popen(
            list(map(str, arguments)), cwd=folder, env=inherited | own, stdout=out, stderr=err
        )


def finish(process: subprocess.Popen, folder: Path, exit_codes: Sequence[int] = (0,)) -> None:
    if process.wait() not in exit_codes:
        said = (folder / "stderr").read_text(errors="replace")[-1_000:]
        raise BenchmarkError(f"{' '.join(process.args)} exited with {process.returncode}\n{said}")


def _run_once(command: Command, figures: Figures) -> None:
    """Only the first run is watched and verified, so that watching does not slow the others."""
    first = not figures.times
    with scratch() as folder:
        if command.prepare:
            finish(start(command.prepare, folder), folder)
        began = time.perf_counter()
        process = start([*command.arguments, *(() if first else command.quiet)], folder)
        while first and process.poll() is None:
            figures.memory = max(figures.memory, _resident(process.pid))
            time.sleep(min(0.02, (time.perf_counter() - began) / 50))
        finish(process, folder, command.exit_codes)
        figures.times.append(time.perf_counter() - began)
        if first:
            figures.state = sum(file.stat().st_size for file in folder.glob("state/*"))
            command.verify(folder)


def _resident(pid: int) -> int:
    """The memory of a process and its descendants. Pages that they share count for each."""
    total, root = 0, psutil.Process(pid)
    for process in root, *root.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total
