"""The place where files are published, and its usual kind: a local folder."""

import os
from pathlib import Path
from typing import Protocol

_STAGED = ".sitemill-tmp"


class Target(Protocol):
    """A flat set of named files. Every method may raise OSError."""

    def stamps(self) -> dict[str, str]:
        """Each file whose name starts with "sitemap", and a value that changes when it does."""

    def read(self, name: str) -> bytes | None:
        """The file's content, or None if there is no such file."""

    def stage(self, name: str, data: bytes) -> None:
        """Keeps new content ready, where no visitor sees it."""

    def install(self, name: str) -> None:
        """Puts the staged content in place, in one step."""

    def remove(self, name: str) -> None: ...

    def discard(self) -> None:
        """Drops whatever is still staged."""


class Folder:
    """Stages each file beside its final place, so that a rename installs it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._suffix = f".{os.urandom(4).hex()}{_STAGED}"

    def stamps(self) -> dict[str, str]:
        stats = {file.name: file.stat() for file in self.path.glob("sitemap*") if file.is_file()}
        return {name: f"{stat.st_size}:{stat.st_mtime_ns}" for name, stat in stats.items()}

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes()
        except FileNotFoundError:
            return None

    def stage(self, name: str, data: bytes) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        with self._staged(name).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._staged(name).chmod(0o644)  # the web server reads it, whatever cron's umask

    def install(self, name: str) -> None:
        self._staged(name).replace(self.path / name)

    def remove(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)

    def discard(self) -> None:
        for leftover in self.path.glob(f".*{_STAGED}"):  # also those of a killed run
            leftover.unlink(missing_ok=True)

    def _staged(self, name: str) -> Path:
        return self.path / f".{name}{self._suffix}"


def open_target(output: str) -> Target:
    if "://" not in output:
        return Folder(Path(output))
    from sitemill.publish.remote import Remote

    return Remote(output)
