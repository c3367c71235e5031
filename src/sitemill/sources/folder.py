"""Looks at the pages of a built site on disk, as a crawl would once it is served."""

import os
import re
import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec.structs import replace
from xxhash import xxh3_64, xxh3_64_hexdigest

from sitemill.formats.robots.matcher import Robots
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.link_keys import pack_links
from sitemill.model.observation import Facts, Memory, Observation
from sitemill.model.patterns import exclusion
from sitemill.model.reason import Reason
from sitemill.model.workers import Workers
from sitemill.page.analysis import Analyzer
from sitemill.page.links import MAX_LINKS
from sitemill.sources.folder_files import File, Walk, address_of
from sitemill.sources.git import History

MAX_PAGE_BYTES = 15 << 20  # Googlebot reads no further

_BATCH = 100
_CUT_SHORT = f"has over {MAX_LINKS:,} links. Only that many were read"
_SITE_INDEX = re.compile(r"sitemap(?:-\d+)?\.html")

Look = tuple[File, Observation, bool]  # the last says whether the page is new to us


def read_file(place: str | Path, size: int | None = None) -> bytes:
    with open(place, "rb", buffering=0) as file:
        return file.read(min(size or os.fstat(file.fileno()).st_size, MAX_PAGE_BYTES))


def spellings(file: File) -> list[str]:
    """The addresses under which hosts serve one file, the usual one first."""
    if not file.address or file.address.endswith("/"):
        return [file.address, address_of(file.path), file.address.rstrip("/")]
    bare = file.address.rpartition(".")[0]
    return [file.address, bare, f"{bare}/"]


class Scan:
    """One pass over a folder. Files whose bytes are as they were in the last are not parsed."""

    def __init__(
        self, folder: Path, base: str, robots: Robots, context: Context, *, detail: bool
    ) -> None:
        self._folder, self._base, self._robots, self._notes = folder, base, robots, context.notes
        self._analyzer = Analyzer(
            context.settings, detail=detail, links=context.settings.auto_priority
        )
        self._writes_site_index = context.settings.html
        self._excluded_by = exclusion(context.settings)
        self._restricted = robots.restricts()
        self.walk = Walk(folder, context.settings.index_files, context.notes)

    def observations(self, memory: Memory) -> Iterator[Observation]:
        done = 0
        read = partial(_read_all, self._analyzer)
        with Workers(read) as workers, History(self._folder, self._notes) as history:
            for looks in workers.map(self._batches(memory)):
                for file, seen, is_new in looks:
                    if seen.reason is Reason.UNKNOWN:
                        self._notes.fail(
                            f"Some files cannot be read.{self._notes.entries_stay} "
                            "Make them readable and run again."
                        )
                        self._notes.warn(f"{file.place}: {seen.detail}.", "unreadable files")
                    elif is_new and seen.facts:
                        self._ask_git(history, file, seen)
                    if seen.detail == _CUT_SHORT:
                        self._notes.warn(f"{file.place} {_CUT_SHORT}.", "pages that were cut short")
                    yield seen
                    if alias := self._alias(file, seen):
                        yield alias
                done += len(looks)
                self._notes.progress("scanning", done, None)

    def _batches(self, memory: Memory) -> Iterator[list[Look]]:
        files = iter(self.walk)
        while batch := list(islice(files, _BATCH)):
            known = memory.recall(self._base + file.address for file in batch)
            yield [self._glance(file, known.get(self._base + file.address)) for file in batch]

    def _glance(self, file: File, last: Observation | None) -> Look:
        """All that can be told without opening the file."""
        loc = self._base + file.address
        depth = file.address.rstrip("/").count("/") + bool(file.address)
        seen = Observation(loc, file.reason, file.detail, depth=depth)
        seen.found_on = file.path.encode(errors="replace").decode()
        if self._writes_site_index and _SITE_INDEX.fullmatch(file.path):
            seen.reason, seen.detail = Reason.UTILITY, "written by sitemill"
        elif not seen.reason:
            seen.reason, seen.detail = self._barred(loc)
        facts = last and last.facts
        if last and facts and not seen.reason and facts.extractor == self._analyzer.extractor:
            seen.etag, seen.facts = last.etag, facts
        return file, seen, facts is None

    def _barred(self, loc: str) -> tuple[Reason | None, str]:
        if len(loc) > urls.MAX_LENGTH:
            return Reason.TOO_LONG, ""
        if self._excluded_by and (setting := self._excluded_by(loc)):
            return Reason.EXCLUDED, setting
        if self._restricted and not (verdict := self._robots.verdict(loc)).allowed:
            return Reason.ROBOTS, f"line {verdict.line}: {verdict.rule}"
        return None, ""

    def _ask_git(self, history: History, file: File, seen: Observation) -> None:
        def is_unchanged_since(older: bytes) -> bool:
            facts = self._analyzer.analyze(older, seen.loc)[0]
            return seen.facts is not None and facts.fingerprint == seen.facts.fingerprint

        if history.holds(file.path):
            seen.stamped = None  # that is the time of the checkout
            seen.committed = history.date(file.path, is_unchanged_since)

    def _alias(self, file: File, seen: Observation) -> Observation | None:
        """The same file under the address that its canonical prefers, as /about for about.html."""
        canonical = seen.facts and seen.facts.canonical
        if not canonical or canonical == seen.loc or not canonical.startswith(self._base):
            return None
        if canonical[len(self._base) :] not in spellings(file):
            return None
        if canonical.endswith("/") and os.path.exists(
            f"{file.place.rpartition('.')[0]}/index.html"
        ):
            return None  # another file has that address
        reason, detail = self._barred(canonical)
        return replace(seen, loc=canonical, reason=reason, detail=detail)


def _read_all(analyzer: Analyzer, looks: list[Look]) -> list[Look]:
    """Completes a batch's observations. It runs in a worker where the folder is large."""
    for file, seen, _ in looks:
        try:
            if not seen.reason:
                _read(analyzer, file, seen)
        except OSError as error:
            seen.reason, seen.detail, seen.facts = Reason.UNKNOWN, str(error.strerror), None
    return looks


def _read(analyzer: Analyzer, file: File, seen: Observation) -> None:
    status = os.stat(file.place)
    # The change time tells of an edit even where a tool has set the modification time back.
    stamp = f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"
    last_stamp, _, last_hash = seen.etag.partition(" ")
    if stamp == last_stamp:
        seen.unchanged = True
        return
    if 0 < status.st_mtime < 2**33:
        seen.stamped = datetime.fromtimestamp(int(status.st_mtime), UTC).isoformat()
    if not status.st_size or not stat.S_ISREG(status.st_mode):
        seen.reason, seen.detail, seen.facts = Reason.NOT_A_PAGE, "an empty file", None
        return
    if file.path.lower().endswith(".pdf"):
        seen.etag = stamp
        seen.facts = Facts(fingerprint=_hash_file(file.place), extractor=analyzer.extractor)
        return
    body = read_file(file.place, status.st_size)
    seen.etag = f"{stamp} {xxh3_64_hexdigest(body)}"
    if last_hash and seen.etag.endswith(last_hash):  # a generator writes every file anew
        seen.unchanged = True
        return
    seen.facts, links, _ = analyzer.analyze(body, seen.loc)
    if analyzer.finds_links:
        site = urls.origin(seen.loc) + "/"
        own = [link for link in links[:MAX_LINKS] if link.startswith(site)]
        seen.detail = _CUT_SHORT if len(links) > MAX_LINKS else ""
        seen.links = pack_links(own)
        if analyzer.detail:  # only the audit asks where a link to no file leads
            seen.spelled = own


def _hash_file(place: str) -> int:
    digest = xxh3_64()
    with open(place, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.intdigest() >> 1
