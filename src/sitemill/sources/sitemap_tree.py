"""Follows targets to every sitemap that they lead to, each once and in order."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from sitemill.formats.sitemap.faults import KEPT_OF_A_RULE, Faults
from sitemill.formats.sitemap.packing import MAX_UNPACKED
from sitemill.formats.sitemap.reader import Document, feed_links, parse
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.settings import MAX_BYTES
from sitemill.net.messages import Request, Response
from sitemill.sources.sitemap_places import USUAL_NAMES, beside, in_folder, locate

if TYPE_CHECKING:
    from sitemill.net.client import Client

MAX_FILES = 100_000
MAX_DEPTH = 10  # indexes within indexes
MAX_DOWNLOAD = 2 * MAX_BYTES
_HELD = 48 * 2**20  # bytes of children fetched ahead, judged by the largest so far
_HELD_AT_MOST = 4 * MAX_BYTES  # and if they turn out larger
_ROOT_TAGS = b"<urlset", b"<sitemapindex"


class Visit(Struct):
    """One file. What goes wrong with its children comes after them, as a visit of no kind."""

    document: Document
    address: str | None = None  # where it is published, if that is known
    path: Path | None = None
    parent: "Visit | None" = None
    asked: str | None = None  # the address before any redirect
    discovered: bool = False  # a robots.txt that was asked where a site's sitemaps are

    def lineage(self) -> Iterator["Visit"]:
        yield self
        if self.parent:
            yield from self.parent.lineage()


class Tree(ExitStack):
    """A local file leads only to local files, and an address only to addresses."""

    def __init__(
        self, context: Context, client: "Client | None" = None, kept: int | None = KEPT_OF_A_RULE
    ) -> None:
        super().__init__()
        self._context, self._given, self._kept = context, client, kept
        self._clients: dict[str | None, Client] = {}
        self._home: str | None = None
        self._seen: set[Path | str] = set()
        self.unanswered: dict[str, str] = {}  # addresses that may do better later, with the cause

    @property
    def client(self) -> "Client":
        """The client of the target that is being followed."""
        if self._given is None and self._home not in self._clients:
            from sitemill.net.client import Client

            client = Client(self._context.settings, home=self._home)
            self._clients[self._home] = self.enter_context(client)
        return self._given or self._clients[self._home]

    def visits(self, targets: Iterable[str]) -> Iterator[Visit]:
        """Take each document's entries before asking for the next visit."""
        for place in [locate(target) for target in targets]:
            if isinstance(place, str):
                self._home = place
                yield from self._address(place)
                continue
            self._home = self._context.settings.base_url
            try:
                paths = in_folder(place) if place.is_dir() else [place]
            except OSError:
                paths = [place]  # reading it gives the reason
            if not paths:
                yield _failed(str(place), "The folder holds no sitemap.")
            for path in paths:
                if path.resolve() not in self._seen:
                    yield from self._descend(self._opened(path))

    def _address(self, target: str) -> Iterator[Visit]:
        url = urls.normalize(target) or target
        if url in self._seen:
            return
        if url == f"{urls.origin(url)}/":
            yield from self._discover(url)
            return
        response = self._fetch(target)
        name = url.rpartition("/")[2].lower()
        may_be_site = "." not in name and "sitemap" not in name
        if not (response.ok or response.partial):
            yield _failed(url, f"It cannot be fetched: {_problem(response)}.")
        elif response.url not in self._seen:
            visit = self._fetched(response)
            if visit.document.kind == "html" and may_be_site:
                yield from self._discover(url.partition("?")[0].rstrip("/") + "/", visit)
            elif visit.document.kind == "html" and response.url != url:
                message = f"It redirects to {response.url}, which is a web page, not a sitemap."
                yield _failed(url, urls.redact(message), "not-a-sitemap")
            else:
                yield from self._descend(visit)

    def _discover(self, base: str, home: Visit | None = None) -> Iterator[Visit]:
        """Asks robots.txt, then tries the usual names, then the home page's links."""
        response = self._fetch(f"{urls.origin(base)}/robots.txt")
        if response.status == 0:
            yield _failed(base, f"It cannot be reached: {response.problem}.")
            return
        if response.ok and (robots := self._fetched(response)).document.kind == "robots":
            robots.discovered = True
            yield from self._descend(robots)
            if robots.document.named:
                return
        elif response.status >= 500 or response.status == 429:
            yield _failed(response.url, f"It cannot be fetched: {response.problem}.")

        def candidates() -> Iterator[str]:
            for folder in dict.fromkeys([base, f"{urls.origin(base)}/"]):
                yield from (folder + name for name in USUAL_NAMES)
            page = home or self._fetched(self._fetch(base))
            yield from feed_links(page.document)[:5]

        earlier, refused = self._seen - {home.address if home else base}, None
        for url in candidates():
            response = self._fetch(url)
            problem = f"It cannot be fetched: {_problem(response)}."
            if response.partial:
                yield from self._descend(self._fetched(response))
                return
            if response.status in (0, 429) or response.status >= 500 or _has_sitemap(response):
                yield _failed(url, problem)
                return
            if response.status in (401, 403):
                refused = refused or _failed(url, problem)
            if response.url in earlier:
                return
            visit = self._fetched(response) if response.ok else None
            if visit and visit.document.kind not in ("html", "empty", "unknown"):
                yield from self._descend(visit)
                return
            self._seen.discard(response.url)
        yield refused or _failed(
            base,
            "No sitemap was found in robots.txt, under the usual names or among the home page's "
            "links. Name its address, or make one with `sitemill build`.",
        )

    def _descend(self, visit: Visit) -> Iterator[Visit]:
        yield visit
        if not visit.document.named:
            return
        faults = Faults(self._kept)
        if len(list(visit.lineage())) > MAX_DEPTH:
            message = f"Indexes are nested over {MAX_DEPTH} deep. This one was not followed."
            faults.add("child-failed", message, lost=True)
        else:
            for child in (self._local if visit.path else self._remote)(visit, faults):
                yield from self._descend(child)
        yield Visit(Document(visit.document.origin, faults))

    def _local(self, parent: Visit, faults: Faults) -> Iterator[Visit]:
        assert parent.path
        files = beside(parent.path, parent.document.children)
        for loc, line in parent.document.named:
            if path := files.get(loc):
                if self._is_new(path.resolve(), loc, line, parent, faults):
                    yield self._opened(path, urls.normalize(loc), parent)
            else:
                faults.add(
                    "child-failed" if loc in files else "child-not-checked",
                    f"{urls.redact(loc)} is not in this file's folder. To fetch what it names, "
                    "give its web address instead.",
                    line,
                    lost=True,
                )

    def _remote(self, parent: Visit, faults: Faults) -> Iterator[Visit]:
        named, at, size, largest = parent.document.named, 0, 4, 1
        while at < len(named):
            group: dict[str, int] = {}
            for loc, line in named[at : at + size]:
                if (url := urls.resolve(parent.address or "", loc)) is None:
                    message = f"{urls.redact(loc)!r} is not a web address."
                    faults.add("child-failed", message, line, lost=True)
                elif self._is_new(url, url, line, parent, faults):
                    self._seen.add(url)
                    group[url] = line
            at += size
            ahead = self._fetch_ahead(list(group))
            for url, line in group.items():
                response = ahead.pop(url, None) or self._fetch(url)
                largest = max(largest, len(response.body))
                if not (response.ok or response.partial):
                    message = f"{urls.redact(url)} cannot be fetched: {_problem(response)}."
                    faults.add("child-failed", message, line, lost=True)
                elif response.url == url or self._is_new(response.url, url, line, parent, faults):
                    yield self._fetched(response, parent)
            size = max(2, min(64, _HELD // largest))

    def _is_new(self, key: Path | str, loc: str, line: int, parent: Visit, faults: Faults) -> bool:
        if any(key == (v.path.resolve() if v.path else v.address) for v in parent.lineage()):
            message = f"{urls.redact(loc)} leads back to this file or one above it: a loop."
            faults.add("index-loop", message, line)
        elif len(self._seen) >= MAX_FILES:
            message = f"{urls.redact(loc)} was not read: the limit is {MAX_FILES:,} files."
            faults.add("child-failed", message, line, lost=True)
        else:
            return key not in self._seen
        return False

    def _fetch(self, address: str) -> Response:
        return self._noted(self.client.fetch(Request(address, max_bytes=MAX_DOWNLOAD)))

    def _noted(self, response: Response) -> Response:
        if response.status in (0, 429) or response.status >= 500:
            self.unanswered[response.url] = response.problem
        return response

    def _fetch_ahead(self, addresses: list[str]) -> dict[str, Response]:
        """Leaves out the files that are larger than their share of memory."""
        share = min(MAX_DOWNLOAD, _HELD_AT_MOST // max(len(addresses), 1))
        responses = self.client.fetch_all(Request(url, max_bytes=share) for url in addresses)
        fitting = (r for r in responses if not r.truncated or share == MAX_DOWNLOAD)
        return {response.request.url: self._noted(response) for response in fitting}

    def _fetched(self, response: Response, parent: Visit | None = None) -> Visit:
        self._seen.add(response.url)
        faults = Faults(self._kept)
        if response.truncated:
            faults.give_up(f"over {MAX_DOWNLOAD >> 20} MB to download")
        elif response.partial:
            faults.break_off(response.problem)
        document = parse(response.body or response.partial, urls.redact(response.url), faults)
        if response.partial and document.kind in ("robots", "html", "empty", "unknown"):
            return _failed(response.url, f"It cannot be fetched: {response.problem}.")
        return Visit(
            document, response.url, parent=parent, asked=urls.normalize(response.request.url)
        )

    def _opened(self, path: Path, address: str | None = None, parent: Visit | None = None) -> Visit:
        self._seen.add(path.resolve())
        try:
            with ExitStack() as stack:
                piped = str(path) == "-" and parent is None
                file = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
                raw = file.read(MAX_UNPACKED + 1)
        except OSError as error:
            return _failed(str(path), f"It cannot be read: {error.strerror}.")
        return Visit(parse(raw, str(path), Faults(self._kept)), address, path, parent)


def _failed(origin: str, message: str, rule: str = "unreachable") -> Visit:
    document = Document(urls.redact(origin), Faults())
    document.faults.add(rule, message, lost=True)
    return Visit(document)


def _has_sitemap(failed: Response) -> bool:
    """WordPress serves a whole sitemap with the status 404 when a query finds no posts."""
    return not failed.ok and any(tag in failed.body[:2_000] for tag in _ROOT_TAGS)


def _problem(response: Response) -> str:
    if _has_sitemap(response):
        return f"the sitemap is there, but comes with {response.problem}, so engines ignore it"
    advice = {401: "give the login with --auth", 403: "a firewall may be keeping robots out"}
    return "; ".join(filter(None, (response.problem, advice.get(response.status))))
