"""When the files of a folder were last changed, according to git."""

import os
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from sitemill.model.dates import w3c
from sitemill.model.notes import Notes

_MOST_SWEEPS = 5  # commits to several pages at once that are looked through, for each page
_AN_IMPORT = 20  # pages; a small site may well be written and committed at one go
_PAGES = [f":(icase)*.{suffix}" for suffix in ("*htm", "*html", "pdf")]
# Reading history needs no hook and no network, whatever the repository's own settings say.
_GIT = ("git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "--no-optional-locks")
_LOG = "log -z --raw --root --no-abbrev --no-renames --no-show-signature --no-color --relative"


class _Change(NamedTuple):
    date: str | None  # None at the boundary of a shallow clone, where every file looks new
    before: bytes | None  # the former content's id, if the commit may be a mere change of template


class History:
    """One pass over the log, made when first needed. Outside a repository it holds nothing."""

    def __init__(self, folder: Path, notes: Notes) -> None:
        self._folder, self._notes = folder, notes
        self._running = ExitStack()
        self._given: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._running.close()
        for date, pages in self._given.most_common(1):
            if pages >= _AN_IMPORT and pages >= 0.9 * self._given.total():
                self._notes.warn(
                    f"{pages:,} pages have one and the same date in git, {date[:10]}, as after an "
                    "import. From now on each date moves only when its page's content changes."
                )

    def holds(self, path: str) -> bool:
        """Whether the file is tracked, and is as it was committed."""
        return path in self._changes

    def date(self, path: str, is_unchanged_since: Callable[[bytes], bool]) -> str | None:
        """The date of the last commit that changed the page's content, if it can be told."""
        for date, before in self._changes[path]:
            if date is None:
                self._notes.warn(
                    "This is a shallow clone, so git cannot date the pages last changed before its "
                    "history begins. Fetch it all (git fetch --unshallow, or fetch-depth: 0) "
                    "before the first build."
                )
                break
            if before is None or not is_unchanged_since(self._content(before)):
                self._given[date] += 1
                return date
        return None

    @cached_property
    def _changes(self) -> dict[str, list[_Change]]:
        """Each file's commits from the newest back to the first that surely was an edit."""
        clean = set(self._ask("ls-files", "-z", "--", *_PAGES).split("\0")) - {""}
        if clean:
            clean -= set(self._ask("diff", "-z", "--name-only", "--relative", "HEAD").split("\0"))
        changes: dict[str, list[_Change]] = {path: [] for path in clean}
        for date, files in self._commits() if clean else ():
            for path, before in files:
                if path in clean:
                    in_sweep = len(files) > 1 and before.strip(b"0") and path[-4:].lower() != ".pdf"
                    changes[path].append(_Change(date, before if in_sweep else None))
                    if not in_sweep or len(changes[path]) > _MOST_SWEEPS:
                        clean.remove(path)
            if not clean:
                break
        return changes

    def _commits(self) -> Iterator[tuple[str | None, list[tuple[str, bytes]]]]:
        shallow = self._ask("rev-parse", "--is-shallow-repository").startswith("true")
        date: str | None = None
        files: list[tuple[str, bytes]] = []
        fields = _fields(self._start(*_LOG.split(), "--format=%at %P", "--", *_PAGES))
        for field in fields:
            if field.lstrip().startswith(b":"):  # modes, the ids before and after; then the path
                files.append((os.fsdecode(next(fields, b"")), field.split()[2]))
            elif header := field.split():
                yield date, files
                date, files = None if shallow and len(header) == 1 else w3c(int(header[0])), []
        yield date, files

    def _content(self, blob: bytes) -> bytes:
        """Empty where a partial clone lacks it."""
        requests, answers = self._objects.stdin, self._objects.stdout
        assert requests and answers
        try:
            os.write(requests.fileno(), blob + b"\n")
        except OSError:
            return b""
        header = answers.readline().split()
        return answers.read(int(header[2]) + 1)[:-1] if len(header) == 3 else b""

    @cached_property
    def _objects(self) -> subprocess.Popen[bytes]:
        return self._start("cat-file", "--batch")

    def _ask(self, *command: str) -> str:
        try:
            answer, complaint = self._start(*command, stderr=subprocess.PIPE).communicate()
        except OSError:  # git is not installed
            return ""
        if b"safe.directory" in complaint:  # the same word in every language
            self._notes.warn(
                "Git gives no dates, since the repository belongs to another user, as often in a "
                "CI container. If you trust it, add it to git's safe.directory."
            )
        return os.fsdecode(answer)

    def _start(self, *command: str, stderr: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            [*_GIT, "-C", os.fspath(self._folder), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )
        self._running.enter_context(process)
        self._running.callback(process.kill)
        return process


def _fields(process: subprocess.Popen[bytes]) -> Iterator[bytes]:
    assert process.stdout
    rest = b""
    while block := process.stdout.read(1 << 16):
        *whole, rest = (rest + block).split(b"\0")
        yield from whole
