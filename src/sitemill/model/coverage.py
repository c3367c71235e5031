"""What is known of a site's pages in search engines."""

from typing import Literal, Self

from msgspec import Struct

Status = Literal["indexed", "not-indexed", "unknown"]
Selection = Literal["not-indexed", "indexed", "unknown", "never-fetched", "changed", "all"]
Crawler = Literal["googlebot", "bingbot"]
CRAWLERS: tuple[Crawler, ...] = "googlebot", "bingbot"
OTHER = "(other)"  # the section of pages that share none


class Evidence(Struct, gc=False):
    """What Google said of one URL. `indexed` is None where it gave no verdict."""

    loc: str
    indexed: bool | None
    reason: str
    source: str  # inspection, analytics or export
    at: str  # a date or a time in UTC; the latest evidence counts
    crawled: str | None = None
    canonical: str | None = None  # Google's choice, if it is another URL

    @classmethod
    def of_impressions(cls, loc: str, since: str, source: str) -> Self:
        return cls(loc, True, "Shown in search results", source, since)


class Visit(Struct, gc=False):
    """A crawler's last request for a page."""

    at: str
    status: int
    outdated: bool  # the page has changed since


class PageCoverage(Struct, gc=False):
    url: str
    section: str
    lastmod: str | None
    status: Status
    reason: str | None  # in Google's words
    source: str | None
    as_of: str | None
    last_crawled: str | None  # according to Google
    google_canonical: str | None
    googlebot: Visit | None  # according to the logs
    bingbot: Visit | None
    findings: list[str] = []  # what we ourselves see on a page that is not indexed


class Totals(Struct):
    day: str
    section: str  # "" for the whole site
    listed: int
    indexed: int
    not_indexed: int
    unknown: int


class GoogleCount(Struct):
    """The overview export's totals, which take in unlisted URLs too and name none."""

    day: str
    indexed: int
    not_indexed: int
    reasons: dict[str, int]


class Waste(Struct):
    """Requests for what is not in the sitemap."""

    why: str
    hits: int
    examples: list[str]


class CrawlerTotals(Struct):
    """Listed pages by what all logs so far show of them."""

    crawler: Crawler
    fetched: int
    never_fetched: int
    changed: int


class CrawlerDay(Struct):
    day: str
    crawler: Crawler
    hits: int
    errors: int


class LogSummary(Struct):
    """The logs that were read last."""

    lines: int
    hits: dict[str, int]  # by crawler
    impostors: int | None  # hits that only claimed a crawler's name; None if not checked
    waste: list[Waste]


class Coverage(Struct):
    site: str
    total: Totals
    sections: list[Totals]
    reasons: dict[str, int]  # why pages are not indexed
    crawlers: list[CrawlerTotals]
    logs: LogSummary | None = None
    google_count: GoogleCount | None = None
    history: list[Totals] = []
    crawler_days: list[CrawlerDay] = []
    pages: list[PageCoverage] = []
    warnings: list[str] = []
    failures: list[str] = []
