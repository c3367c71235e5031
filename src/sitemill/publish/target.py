"""The place where files are published, and its usual kind: a local folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from sitemill.model.errors import SettingsError, SitemillError

_STAGED = ".sitemill-tmp"


class Target(Protocol):
    """A flat set of named files. Every method may raise SitemillError."""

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
    """Stages each file beside its final place, so that a rename installs it.

    A symbolic link is written through only to a file of the same name. Any other is replaced.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._suffix = f".{os.urandom(4).hex()}{_STAGED}"
        self._folders = {path}  # in which files were staged
        if path.is_file():
            raise SettingsError(f"The output {path} is a file. Name the folder for sitemap.xml.")

    def stamps(self) -> dict[str, str]:
        with self._errors():
            stats = {f.name: f.stat() for f in self.path.glob("sitemap*") if f.is_file()}
        return {name: f"{stat.st_size}:{stat.st_mtime_ns}" for name, stat in stats.items()}

    def read(self, name: str) -> bytes | None:
        with self._errors(), suppress(FileNotFoundError):
            return (self.path / name).read_bytes()
        return None

    def stage(self, name: str, data: bytes) -> None:
        staged = self._staged(self._place(name))
        with self._errors(staged.parent):
            self.path.mkdir(parents=True, exist_ok=True)
            self._folders.add(staged.parent)
            with staged.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            staged.chmod(0o644)  # the web server reads it, whatever cron's umask

    def install(self, name: str) -> None:
        place = self._place(name)
        with self._errors(place.parent):
            self._staged(place).replace(place)

    def remove(self, name: str) -> None:
        with self._errors():
            (self.path / name).unlink(missing_ok=True)

    def discard(self) -> None:
        with self._errors():
            for folder in self._folders:
                for leftover in folder.glob(f".*{_STAGED}"):  # also those of a killed run
                    leftover.unlink(missing_ok=True)

    def _place(self, name: str) -> Path:
        path = self.path / name
        real = Path(os.path.realpath(path))
        return real if os.path.islink(path) and real.name == name else path

    def _staged(self, place: Path) -> Path:
        return place.with_name(f".{place.name}{self._suffix}")

    @contextmanager
    def _errors(self, folder: Path | None = None) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SitemillError(
                f"Cannot write to {folder or self.path}: {error.strerror}. "
                "Check that it is a writable folder with space left, or choose another with -o."
            ) from error


def open_target(output: str) -> Target:
    if "://" not in output:
        return Folder(Path(output))
    from sitemill.publish.remote import Remote

    return Remote(output)
