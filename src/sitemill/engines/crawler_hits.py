"""Sums up what Googlebot and Bingbot asked for in access logs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress

from sitemill.formats.access_log import LogBatch, crawler_of, parse_time, path_as_sent
from sitemill.model import urls
from sitemill.model.coverage import CRAWLERS, Waste
from sitemill.model.reason import Reason

# Of (address, crawler) pairs, those that are what they claim to be.
Check = Callable[[set[tuple[str, str]]], set[tuple[str, str]]]
# URL, crawler, whether genuine, Unix time and status of the last hit, hits
Row = tuple[str, str, bool, int, int, int]

_HOUR = 3_600_000  # in a stamp
_HELD = 400_000  # distinct URLs summed in memory at a time
_EXAMPLES = 3
# The second is an IndexNow key file, whose name must not be shown.
_ASKED_FOR_BY_DESIGN = re.compile(r"/(?:robots|[A-Za-z0-9-]{8,128})\.txt(?:[?/]|$)")
_ASSET = re.compile(
    r"[^?]*\.(?:m?js|css|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|mp4|webm|json|xml|gz|txt|atom)"
    r"(?:\?|$)",
    re.I,
)


class _Sums:
    """One crawler's hits on one site. A stamp is a time and a status in one number."""

    def __init__(self) -> None:
        self.hits: Counter[str] = Counter()
        self.last: dict[str, int] = {}

    def add(self, paths: Sequence[str], stamps: Sequence[int]) -> None:
        self.hits.update(paths)
        last = self.last
        for path, stamp in zip(paths, stamps, strict=True):
            if stamp > last.get(path, -1):
                last[path] = stamp


class Hits:
    """Counts the lines of one site. `bases` are the addresses that its URLs start with."""

    def __init__(self, bases: list[str], check: Check | None) -> None:
        self._check = check
        self._bases = {_name(urls.host(base)): base for base in reversed(bases)}
        self._bases |= {"": bases[0], "-": bases[0]}
        self._held: defaultdict[tuple[str, str, bool], _Sums] = defaultdict(_Sums)
        self._hours: defaultdict[tuple[int, str], list[int]] = defaultdict(lambda: [0, 0, 0])
        self.elsewhere = 0  # hits on other sites

    def tally(self, batches: Iterable[LogBatch]) -> Iterator[Row]:
        """A URL may come in several rows."""
        for batch in batches:
            self._add(batch)
            if sum(len(sums.last) for sums in self._held.values()) > _HELD:
                yield from self._rows()
        yield from self._rows()

    def hours(self) -> list[tuple[int, str, int, int, int]]:
        """Each hour and crawler with its hits, its errors and its impostors' hits."""
        return [(*key, hits, errors, forged) for key, (hits, errors, forged) in self._hours.items()]

    def _add(self, batch: LogBatch) -> None:
        crawlers = list(map(crawler_of, batch.agent))
        genuine = [True] * len(crawlers)
        if self._check:
            claims = list(zip(batch.client, crawlers, strict=True))
            passed = self._check({(ip, name) for ip, name in claims if name in CRAWLERS})
            genuine = [claim in passed for claim in claims]
        groups = defaultdict(list)
        for row, group in enumerate(zip(batch.host, crawlers, genuine, strict=True)):
            groups[group].append(row)
        for (host, crawler, is_genuine), rows in groups.items():
            if crawler in CRAWLERS:
                self._add_rows(batch, rows, self._bases.get(_name(host)), crawler, is_genuine)

    def _add_rows(
        self, batch: LogBatch, rows: list[int], base: str | None, crawler: str, genuine: bool
    ) -> None:
        origin = urls.origin(base) if base else ""
        folder = base.removeprefix(origin) if base else ()
        ours = [row for row in rows if batch.path[row].startswith(folder)]
        self.elsewhere += len(rows) - len(ours)
        stamps = [_stamp(batch.time[row], batch.status[row]) for row in ours]
        paths, stamps = [batch.path[row] for row in compress(ours, stamps)], [*filter(None, stamps)]
        self._held[origin, crawler, genuine].add(paths, stamps)
        for hour, count in Counter([stamp // _HOUR for stamp in stamps]).items():
            self._hours[hour, crawler][0 if genuine else 2] += count
        for stamp in stamps if genuine else ():
            if 999 - stamp % 1_000 >= 400:
                self._hours[stamp // _HOUR, crawler][1] += 1

    def _rows(self) -> Iterator[Row]:
        while self._held:
            (origin, crawler, genuine), sums = self._held.popitem()
            for path in sorted(sums.last):
                if loc := urls.normalize(origin + path_as_sent(path)):
                    at, rest = divmod(sums.last[path], 1_000)
                    yield loc, crawler, genuine, at, 999 - rest, sums.hits[path]


def waste(unlisted: Iterable[tuple[str, int, int, str | None]]) -> list[Waste]:
    """Sorts URLs outside the sitemap, each with its status, hits and Reason, most hits first."""
    found: dict[str, Waste] = {}
    for loc, status, hits, reason in unlisted:
        if why := _why_wasted(loc, status, reason):
            kind = found.setdefault(why, Waste(why, 0, []))
            kind.hits += hits
            if len(kind.examples) < _EXAMPLES:
                kind.examples.append(urls.redact(loc))
    return sorted(found.values(), key=lambda kind: -kind.hits)


def _why_wasted(loc: str, status: int, reason: str | None) -> str | None:
    """Crawlers need robots.txt, sitemaps, and the files that a page is drawn with."""
    if _ASKED_FOR_BY_DESIGN.search(loc):
        return None
    if status >= 400:
        return "not found" if status in (404, 410) else f"answered {status}"
    if status >= 300 and status != 304:
        return "redirects"
    if _ASSET.match(loc, len(urls.origin(loc))):
        return None
    if reason:
        return Reason(reason).text
    return "unlisted, with a query" if "?" in loc else "unlisted"


def _name(host: str) -> str:
    return re.sub(r"^www\.|:\d+$", "", host.lower())


def _stamp(time: str, status: str) -> int:
    """Grows with time. Within a second, a page outranks the redirect to it. 0 if unreadable."""
    minute, _, rest = time.rpartition(":")
    try:
        return (_minute(minute, rest[2:]) + int(rest[:2])) * 1_000 + 999 - int(status[:3])
    except ValueError:
        return 0


@lru_cache(maxsize=256)
def _minute(minute: str, zone: str) -> int:
    if (moment := parse_time(f"{minute}:00{zone}")) is None:
        raise ValueError(minute)
    return int(moment.timestamp())
