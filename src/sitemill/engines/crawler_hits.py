"""Sums up what Googlebot and Bingbot asked for in access logs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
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

_HELD = 150_000  # distinct URLs summed in memory at a time
_EXAMPLES = 3
# The second is an IndexNow key file, whose name must not be shown.
_ASKED_FOR_BY_DESIGN = re.compile(r"/(?:robots|[A-Za-z0-9-]{8,128})\.txt(?:[?/]|$)")
_ASSET = re.compile(
    r"[^?]*\.(?:m?js|css|png|jpe?g|gif|webp|avif|svg|ico|woff2?|ttf|mp4|webm|json|xml|gz|txt|atom)"
    r"(?:\?|$)",
    re.I,
)


class Hits:
    """Counts the lines of one site. `bases` are the addresses that its URLs start with."""

    def __init__(self, bases: list[str], check: Check | None) -> None:
        self._check = check
        self._bases = {_name(urls.host(base)): base for base in reversed(bases)}
        self._bases |= {"": bases[0], "-": bases[0]}
        self.lines = self.elsewhere = 0
        self.has_agents = False
        self.counts: Counter[tuple[int, str, bool, bool]] = (
            Counter()
        )  # hour, crawler, genuine, error

    def tally(self, batches: Iterable[LogBatch]) -> Iterator[Row]:
        """A URL may come in several rows."""
        held: dict[tuple[str, str, str, bool], list[int]] = {}
        for batch in batches:
            self._add(batch, held)
            if len(held) > _HELD:
                yield from _rows(held)
                held.clear()
        yield from _rows(held)

    def _add(self, batch: LogBatch, held: dict[tuple[str, str, str, bool], list[int]]) -> None:
        self.lines += len(batch.path)
        agents = set(batch.agent)
        self.has_agents |= bool(agents - {"", "-"})
        names = {agent: name for agent in agents if (name := crawler_of(agent)) in CRAWLERS}
        claimed = list(map(names.get, batch.agent))
        columns = batch.host, batch.client, batch.time, batch.path, batch.status, claimed
        lines: list[tuple[str, ...]] = list(compress(zip(*columns, strict=True), claimed))
        passed = self._check({(line[1], line[5]) for line in lines}) if self._check else None
        places = {host: self._place(host) for host in set(batch.host)}
        for host, client, time, path, code, crawler in lines:
            origin, folder = places[host]
            if not (origin and path.startswith(folder)):
                self.elsewhere += 1
                continue
            if (at := _seconds(time)) is None or not code.isdecimal():
                continue
            status, genuine = int(code), passed is None or (client, crawler) in passed
            self.counts[at // 3_600, crawler, genuine, status >= 400] += 1
            last = held.setdefault((origin, path, crawler, genuine), [at, status, 0])
            last[2] += 1
            if at >= last[0]:
                last[0], last[1] = at, status

    def _place(self, host: str) -> tuple[str, str]:
        base = self._bases.get(_name(host))
        return (urls.origin(base), base.removeprefix(urls.origin(base))) if base else ("", "")

    def hours(self) -> Iterator[tuple[int, str, int, int, int]]:
        """Each hour and crawler with its hits, its errors and its impostors' hits."""
        count = self.counts
        for key in {key[:2] for key in count}:
            errors, forged = count[*key, True, True], count[*key, False, True]
            yield (
                *key,
                errors + count[*key, True, False],
                errors,
                forged + count[*key, False, False],
            )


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


def _rows(held: dict[tuple[str, str, str, bool], list[int]]) -> Iterator[Row]:
    for (origin, path, crawler, genuine), (at, status, hits) in held.items():
        if loc := urls.normalize(origin + path_as_sent(path)):
            yield loc, crawler, genuine, at, status, hits


def _name(host: str) -> str:
    return re.sub(r"^www\.|:\d+$", "", host.lower())


@lru_cache(maxsize=256)
def _seconds(time: str) -> int | None:
    moment = parse_time(time)
    return int(moment.timestamp()) if moment else None
