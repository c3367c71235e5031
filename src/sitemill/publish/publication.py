"""Replaces the published set of files, so that every mix of old and new is valid."""

import re
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, suppress
from itertools import chain, islice

from zlib_ng import zlib_ng

from sitemill.formats.sitemap import writer as sitemap_writer
from sitemill.formats.sitemap.writer import Lines
from sitemill.model.entry import Batch
from sitemill.model.errors import SitemillError
from sitemill.model.settings import MAX_URLS, Settings
from sitemill.publish.target import Target, open_target

ENTRY = "sitemap.xml"
_SITEMAP_NAME = re.compile(
    r"sitemap(?:-(?:(?P<section>.+)-)?(?P<number>\d+)|-recent)?\.xml(?:\.gz)?"
)
_THREADS = 2
_GZIP = 31  # zlib's code for a gzip wrapper, which it writes with no time in it


class Publication:
    """Stages every file first. `finish` then installs them, the entry point last."""

    def __init__(self, target: Target, settings: Settings, dry_run: bool) -> None:
        self.target, self.settings, self.dry_run = target, settings, dry_run
        self.stamps = target.stamps()
        self.before_replacing: Callable[[str, bytes], None] = lambda name, old: None
        self.names: set[str] = set()  # the whole new set
        self.written: list[str] = []
        self.deleted: list[str] = []
        self._threads = ThreadPoolExecutor(_THREADS)
        self._staging: deque[Future[str | None]] = deque()

    def add(self, name: str, data: bytes) -> None:
        """Makes a file part of the set. It is packed and staged while the next is being made."""
        self.names.add(name)
        self._staging.append(self._threads.submit(self._stage, name, data))
        self._wait(leaving=_THREADS)

    def _stage(self, name: str, data: bytes) -> str | None:
        """Returns the name, unless the published file is the same and so is left untouched."""
        data = zlib_ng.compress(data, 2, _GZIP) if name.endswith(".gz") else data
        if (old := self.target.read(name)) == data:
            return None
        if not self.dry_run:
            if old is not None:
                self.before_replacing(name, old)
            self.target.stage(name, data)
        return name

    def _wait(self, leaving: int = 0) -> None:
        while len(self._staging) > leaving:
            if name := self._staging.popleft().result():
                self.written.append(name)

    def add_urlset(self, name: str, body: bytes) -> None:
        self._add_sitemap(name, sitemap_writer.urlset(name, body))

    def add_index(self, children: list[tuple[str, str | None]]) -> None:
        if len(children) > MAX_URLS:
            raise SitemillError(f"An index holds {MAX_URLS:,} files at most. Raise max_urls.")
        self._add_sitemap(ENTRY, sitemap_writer.index(ENTRY, children))

    def _add_sitemap(self, name: str, xml: bytes) -> None:
        self.add(name, xml)
        if name == ENTRY and (alias := self.settings.also_as) not in (None, ENTRY):
            mark = sitemap_writer.mark
            self._add_sitemap(str(alias), xml.replace(mark(ENTRY), mark(str(alias)), 1))

    def split(self, batches: Iterable[Batch], *, alone: bool) -> tuple[Iterator[Lines], bool]:
        """The lines of each file, and whether the only file can be the entry point itself."""
        blocks = map(sitemap_writer.url_lines, batches)
        files = sitemap_writer.split(blocks, self.settings.max_urls, self.settings.max_bytes)
        if not alone or self.settings.gzip or self.settings.extra_sitemaps:
            return files, False
        first = list(islice(files, 2))
        return chain(first, files), len(first) == 1

    def child_name(self, section: str, number: int) -> str:
        return f"sitemap-{section and f'{section}-'}{number}.xml{'.gz' * self.settings.gzip}"

    def finish(self, outdated: Iterable[str] = ()) -> None:
        """Also removes the sitemaps of ours that are no longer in the set, and `outdated`."""
        self._wait()
        unused = self.stamps.keys() - self.names
        ours = {n for n in unused if _SITEMAP_NAME.fullmatch(n) and is_ours(n, self.target.read(n))}
        self.deleted = sorted(ours | unused.intersection(outdated))
        self.written.sort(key=ENTRY.__eq__)
        if self.dry_run:
            return
        for name in self.written:
            self.target.install(name)
        for name in self.deleted:
            self.target.remove(name)
        self.stamps = self.target.stamps()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        if not self.dry_run:
            with suppress(SitemillError):
                self.target.discard()


def publishing(
    output: str, settings: Settings, *, dry_run: bool = False
) -> AbstractContextManager[Publication]:
    return closing(Publication(open_target(output), settings, dry_run))


def is_ours(name: str, data: bytes | None) -> bool:
    mark = sitemap_writer.mark(name)
    if data and name.endswith(".gz"):
        with suppress(zlib.error):
            data = zlib.decompressobj(_GZIP).decompress(data, len(mark))
    return data is not None and data.replace(b"\r\n", b"\n", 2).startswith(mark)


def place_of(name: str) -> tuple[str, int]:
    """The section and the number in the name of one of our files."""
    match = _SITEMAP_NAME.fullmatch(name)
    return (match["section"] or "", int(match["number"] or 1)) if match else ("", 0)
