"""The files of a built site: their addresses, and what their names alone tell against them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from sitemill.model.notes import Notes
from sitemill.model.reason import Reason

INDEX_FILES = (
    "index.html",
    "index.htm",
    "index.xhtml",
    "index.shtml",
    "default.html",
    "default.htm",
)

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".pdf")
_NEVER_ENTERED = frozenset({".git", ".hg", ".svn"})
_THIRD_PARTY = frozenset(
    """node_modules bower_components jspm_packages site-packages __macosx
    _static _templates _includes _layouts""".split()
)
_ERROR_PAGE = re.compile(r"(?:40[0134]|410|429|50[0234x])(?:\.\w+)?")
_NAMED_ERROR_PAGE = re.compile(r"(?:_?not[-_]?found|error[-_]?[45]\d\d)(?:\.\w+)?")
_NUMBERED = re.compile(r"(?![45]\d\d\b)(\d+)(?:\.\w*html?)?")
_OWNERSHIP = re.compile(r"(?:google[0-9a-f]{16}|yandex_[0-9a-f]+|baidu_verify_[\w-]+)\.html")

Verdict = tuple[Reason | None, str]
_NONE: Verdict = None, ""


class File(NamedTuple):
    path: str  # below the folder, with forward slashes
    address: str  # below the base URL
    place: str  # on disk
    reason: Reason | None
    detail: str


class Walk:
    """Every HTML and PDF file of a folder, in a fixed order."""

    def __init__(self, folder: Path, index_files: Sequence[str], notes: Notes) -> None:
        self._root, self._notes = os.path.realpath(folder), notes
        self._index_files = (*index_files, *INDEX_FILES)
        self.complete = True

    def __iter__(self) -> Iterator[File]:
        waiting = [(self._root, "", _NONE, False)]
        while waiting:
            place, prefix, inherited, is_linked = waiting.pop()
            entries = self._entries(place)
            index = next((name for name in self._index_files if name in entries), None)
            below = []
            for name, entry in entries.items():
                path = prefix + name.replace("\\", "/")  # as archives made on Windows have them
                is_link = entry.is_symlink()
                is_folder = os.path.isdir(entry) if is_link else entry.is_dir()
                if not (is_folder or name == index or name.lower().endswith(_PAGE_SUFFIXES)):
                    continue
                verdict = inherited if inherited[0] else self._judge(entry, path, entries)
                if is_link and (objection := self._objection(entry, is_linked and is_folder))[0]:
                    if is_folder:
                        continue
                    verdict = objection
                if not is_folder:
                    is_index = name == index or name.endswith("\\index.html")
                    yield File(path, address_of(path, is_index=is_index), entry.path, *verdict)
                elif name not in _NEVER_ENTERED:
                    below.append((entry.path, f"{path}/", verdict, is_linked or is_link))
            waiting += reversed(below)

    def _entries(self, place: str) -> dict[str, os.DirEntry[str]]:
        try:
            with os.scandir(place) as found:
                return dict(sorted((entry.name, entry) for entry in found))
        except OSError as error:
            self.complete = False
            self._notes.fail(
                f"Cannot read the folder {place}: {error.strerror}.{self._notes.entries_stay} "
                "Make it readable and run again."
            )
            return {}

    def _judge(self, entry: os.DirEntry[str], path: str, siblings: Iterable[str]) -> Verdict:
        name, at_top = entry.name.lower(), "/" not in path
        if (verdict := _private(name))[0]:
            return verdict
        if name == "vendor" and not os.path.exists(os.path.join(entry, "index.html")):
            return Reason.HIDDEN, name
        if _ERROR_PAGE.fullmatch(name) and not _are_numbered(siblings, at_top=at_top):
            return Reason.ERROR_PAGE, ""
        if at_top and _NAMED_ERROR_PAGE.fullmatch(name):
            return Reason.ERROR_PAGE, ""
        if path == "200.html" and not _are_numbered(siblings, at_top=True):
            return Reason.UTILITY, "what a single-page app shows at any address"
        if at_top and _OWNERSHIP.fullmatch(name):
            return Reason.UTILITY, "proves to a search engine who owns the site"
        return _NONE

    def _objection(self, link: os.DirEntry[str], is_nested: bool) -> Verdict:
        """A symbolic link is followed only to a public place in the folder, and never in a ring."""
        target = Path(os.path.realpath(link))
        if not target.is_relative_to(self._root):
            self._notes.warn(
                f"{link.path} is a link to a place outside the folder, and is left out. "
                "If that place is public, copy it into the folder.",
                "links that lead out of the folder",
            )
            return Reason.HIDDEN, "a link to a place outside the folder"
        if is_nested or not os.path.exists(target) or Path(link).is_relative_to(target):
            return Reason.HIDDEN, "a link that leads nowhere"
        parts = target.relative_to(self._root).parts
        return next((found for part in parts if (found := _private(part.lower()))[0]), _NONE)


def address_of(path: str, *, is_index: bool = False) -> str:
    served = path[: path.rfind("/") + 1] if is_index else path
    return quote(os.fsencode(served), safe="/!$&'()*+,;=:@")


def _private(name: str) -> Verdict:
    for part in name.split("\\"):
        if part.startswith(".") or part in _THIRD_PARTY:
            return Reason.HIDDEN, part
        if part in ("drafts", "_drafts"):
            return Reason.DRAFT, f"in {part}/"
    return _NONE


def _are_numbered(names: Iterable[str], *, at_top: bool) -> bool:
    """Whether 404.html is just one of many numbered pages. Years and 200.html do not count."""
    numbers = (found[1] for found in map(_NUMBERED.fullmatch, names) if found)
    return any(not at_top or (len(number) < 4 and number != "200") for number in numbers)
