"""The pages that access logs show, sorted by whether they are known to be public."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sitemill.formats.access_log import LogBatch, log_files, path_as_sent, read_log
from sitemill.formats.text import DAMAGE
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.entry import BATCH_SIZE, Batch
from sitemill.model.errors import IncompleteError, SettingsError, SourceError
from sitemill.model.reason import Reason
from sitemill.model.tracking import without_tracking
from sitemill.sources.log_privacy import looks_secret, proves_public

MAX_SUGGESTIONS = 50_000

_SERVED = frozenset({"200", "206", "304"})
_READS = frozenset({"GET", "HEAD"})
_NOT_PAGES = frozenset(
    "css js mjs map json xml gz zip txt webmanifest ico png jpg jpeg gif svg webp avif bmp "
    "woff woff2 otf ttf eot mp3 mp4 webm ogg wav".split()
)
_REMEMBERED = 100_000  # request paths whose URL need not be worked out again


class _Sightings:
    """The distinct pages of one site's logs."""

    def __init__(self, base: str) -> None:
        self.public: set[str] = set()
        self.unproven: dict[str, None] = {}
        self.secrets: set[int] = set()  # hashes: these are counted, never kept
        self.overflowed = False
        self._base, self._origin = base, urls.origin(base)
        self._host = urls.host(base).removeprefix("www.")
        self._locs: dict[str, str | None] = {}

    def add(self, batch: LogBatch) -> list[str]:
        """Takes in some requests, and gives the URLs that these first show to be public."""
        own = {host for host in set(batch.host) if self._is_own(host)}
        columns = batch.path, batch.status, batch.method, batch.host
        proof = batch.user, batch.referrer, batch.agent
        proven = []
        for path, status, method, host, user, referrer, agent in zip(*columns, *proof, strict=True):
            if status not in _SERVED or method not in _READS or host not in own:
                continue
            loc = self._locs[path] if path in self._locs else self._learn(path)
            if loc is None or loc in self.public:
                continue
            if proves_public(path, user, referrer, agent):
                self.public.add(loc)
                self.unproven.pop(loc, None)
                proven.append(loc)
            elif len(self.unproven) < MAX_SUGGESTIONS:
                self.unproven[loc] = None
            elif loc not in self.unproven:
                self.overflowed = True
        return proven

    def _is_own(self, host: str) -> bool:
        """Only a domain name shows that a request went to another site."""
        name = host.lower().partition(":")[0].removeprefix("www.")
        return name == self._host or not ("." in name and name[-1].isalpha())

    def _learn(self, path: str) -> str | None:
        if len(self._locs) == _REMEMBERED:
            self._locs.clear()
        self._locs[path] = self._loc(path)
        return self._locs[path]

    def _loc(self, path: str) -> str | None:
        ending = path.partition("?")[0].rpartition(".")[2].lower()
        if path[0] != "/" or len(path) > urls.MAX_LENGTH or ending in _NOT_PAGES:
            return None
        loc = None if DAMAGE in path else urls.normalize(self._origin + path_as_sent(path))
        if loc is None or not loc.startswith(self._base):
            return None
        loc = without_tracking(loc)
        if looks_secret(loc[len(self._base) - 1 :]):
            if len(self.secrets) < MAX_SUGGESTIONS:
                self.secrets.add(hash(loc))
            return None
        return loc


def read(target: str, context: Context) -> Iterator[Batch]:
    """Distinct URLs: with no reason those already public, which are yet to be fetched.

    The others follow as UNPROVEN, but for those that look like secrets, which are dropped.
    """
    if context.settings.base_url is None:
        raise SettingsError("A log names paths, not the site. Add --base-url https://example.com.")
    sightings, notes = _Sightings(context.settings.base_url), context.notes
    failures, requests = [], 0
    found: list[str] = []
    for path in log_files(target):
        try:
            for batch in _requests(path, context):
                requests += len(batch.path)
                notes.progress("reading logs", requests, None)
                found += sightings.add(batch)
                if len(found) >= BATCH_SIZE:
                    yield Batch(found, origin=target)
                    found = []
        except SourceError as error:
            failures.append(str(error))
    if failures and not requests:
        raise SourceError(" ".join(failures))
    if found:
        yield Batch(found, origin=target)
    unproven = iter(sightings.unproven)
    while locs := list(islice(unproven, BATCH_SIZE)):
        yield Batch(locs, origin=target, reason=Reason.UNPROVEN)
    _explain(target, sightings, context)
    if failures:
        raise IncompleteError(" ".join(failures))


def _requests(path: Path, context: Context) -> Iterator[LogBatch]:
    requests = junk = 0
    for batch in read_log(path):
        requests, junk = requests + len(batch.path), junk + batch.junk
        yield batch
    if junk and not requests:
        raise SourceError(f"{path} is not an access log in the common, combined or IIS format.")
    if junk:
        message = f"{path}: skipped {junk:,} of {junk + requests:,} lines, which are no requests."
        context.notes.warn(message, "logs with other lines")


def _explain(target: str, sightings: _Sightings, context: Context) -> None:
    if count := len(sightings.secrets):
        context.notes.warn(
            f"{target}: left out {count:,}{'+' if count == MAX_SUGGESTIONS else ''} address(es) "
            "that look like private links, with a token or the like. A crawl finds any public ones."
        )
    if sightings.overflowed:
        context.notes.warn(f"{target}: only {MAX_SUGGESTIONS:,} unproven URLs are suggested.")
    if not sightings.public:
        context.notes.warn(
            f"{target} shows no page of {context.settings.base_url} that a search engine fetched "
            "or sent a visitor to. The log must hold referrers and user agents to show that."
        )
