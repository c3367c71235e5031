"""Google's Search Console API: properties, sitemaps, impressions and inspections."""

from collections.abc import Iterable, Iterator
from datetime import date
from urllib.parse import quote

from msgspec import Struct, field

from sitemill.engines.google_account import Account
from sitemill.engines.service import EngineError, decoded
from sitemill.model import urls
from sitemill.model.coverage import Evidence
from sitemill.model.engine_settings import Google
from sitemill.model.submission import SitemapStatus
from sitemill.net.messages import Response

ENDPOINT = "https://searchconsole.googleapis.com/"
ROWS_A_PAGE = 25_000

_INDEXED = {"PASS": True, "PARTIAL": True, "NEUTRAL": False, "FAIL": False}


class _Site(Struct, rename="camel"):
    site_url: str
    permission_level: str = ""

    @property
    def rank(self) -> int:
        """2 may submit, 1 may read. The API spells both SITE_FULL_USER and siteFullUser."""
        level = self.permission_level.replace("_", "").lower()
        return {"siteowner": 2, "sitefulluser": 2, "siterestricteduser": 1}.get(level, 0)


class _Content(Struct):
    type: str = ""
    submitted: int = 0


class _Sitemap(Struct, rename="camel"):
    path: str
    is_pending: bool = False
    is_sitemaps_index: bool = False
    last_downloaded: str | None = None
    errors: int = 0
    warnings: int = 0
    contents: list[_Content] = []

    def status(self) -> SitemapStatus:
        status = "has errors" if self.errors else "pending" if self.is_pending else "success"
        pages = next((c.submitted for c in self.contents if c.type.lower() == "web"), None)
        return SitemapStatus(
            self.path, status, pages, self.errors, self.warnings, self.last_downloaded
        )


class _Row(Struct):
    keys: tuple[str]
    impressions: float = 0


class _IndexStatus(Struct, rename="camel"):
    verdict: str = ""
    coverage_state: str = ""
    last_crawl_time: str | None = None
    google_canonical: str | None = None


class _Inspection(Struct, rename="camel"):
    index_status_result: _IndexStatus = field(default_factory=_IndexStatus)


class _Answer(Struct, rename="camel"):
    """Any call's answer. Google leaves out what is empty."""

    site_entry: list[_Site] = []
    sitemap: list[_Sitemap] = []
    rows: list[_Row] = []
    inspection_result: _Inspection = field(default_factory=_Inspection)


class QuotaError(EngineError):
    """No more inspections are allowed for now."""


def covers(site: str, url: str) -> bool:
    """Whether a property takes in this URL."""
    if site.startswith("sc-domain:"):
        domain = urls.host(f"https://{site.removeprefix('sc-domain:')}/")
        return f".{urls.host(url)}".endswith(f".{domain}")
    return url.startswith(urls.as_base(site) or site)


class SearchConsole:
    name = "Google"

    def __init__(self, account: Account, settings: Google) -> None:
        self._account, self._chosen = account, settings.property
        self._endpoint = (settings.endpoint or ENDPOINT).rstrip("/")

    def site_for(self, url: str) -> str:
        """The property that covers this URL: the most permitted, then the closest."""
        sites = [site for site in self._call(self._url()).site_entry if site.rank]
        usable = [s for s in sites if covers(s.site_url, url)]
        if self._chosen:
            usable = [s for s in usable if s.site_url.rstrip("/") == self._chosen.rstrip("/")]
        if not usable:
            seen = ", ".join(site.site_url for site in sites[:10]) or "none"
            raise EngineError(
                f"No Search Console property{f' named {self._chosen}' if self._chosen else ''} "
                f"that is open to {self._account.name} covers {url} (it sees: {seen}). "
                f"{self._account.invitation()} For a site new to Google, run `sitemill verify`."
            )
        return max(usable, key=lambda s: (s.rank, "/" in s.site_url, len(s.site_url))).site_url

    def add(self, site: str) -> None:
        self._call(self._url(site), "PUT")

    def submit(self, site: str, sitemap: str) -> None:
        self._call(self._url(site, "sitemaps", sitemap), "PUT")

    def sitemaps(self, site: str) -> list[SitemapStatus]:
        """Every submitted sitemap, each index followed by its children."""
        url, found = self._url(site, "sitemaps"), []
        for sitemap in self._call(url).sitemap:
            found.append(sitemap)
            if sitemap.is_sitemaps_index:
                found += self._call(f"{url}?sitemapIndex={quote(sitemap.path, safe='')}").sitemap
        return [sitemap.status() for sitemap in found]

    def shown(self, site: str, first: date, last: date) -> Iterator[list[Evidence]]:
        """The pages that search results showed. They were indexed, on the first day or later."""
        url, start = self._url(site, "searchAnalytics", "query"), 0
        query = {
            "startDate": first,
            "endDate": last,
            "dimensions": ["page"],
            "dataState": "all",
            "rowLimit": ROWS_A_PAGE,
        }
        while rows := self._call(url, "POST", {**query, "startRow": start}).rows:
            start += len(rows)
            locs = (urls.normalize(row.keys[0]) for row in rows if row.impressions)
            yield [Evidence.of_impressions(loc, str(first), "analytics") for loc in locs if loc]

    def inspect(self, site: str, locs: Iterable[str], at: str) -> Iterator[Evidence | EngineError]:
        """Google's verdict on each URL, or why there is none, as the answers come."""
        url = f"{self._endpoint}/v1/urlInspection/index:inspect"
        bodies = {loc: {"inspectionUrl": loc, "siteUrl": site} for loc in locs}
        requests = {loc: self._account.request(url, "POST", body) for loc, body in bodies.items()}
        asked = {request.body: loc for loc, request in requests.items()}
        for response in list(self._account.client.fetch_all(requests.values())):
            loc = asked[response.request.body]
            if response.status == 401:
                response = self._account.call(url, "POST", bodies[loc])
            yield self._verdict(loc, response, at)

    def _verdict(self, loc: str, response: Response, at: str) -> Evidence | EngineError:
        if not response.ok:
            refusal = self._account.refusal(response)
            spent = response.status == 429 or "quota is used up" in str(refusal)
            return QuotaError(str(refusal)) if spent else refusal
        result = decoded(response, _Answer, self.name).inspection_result.index_status_result
        canonical = result.google_canonical and urls.normalize(result.google_canonical)
        return Evidence(
            loc,
            _INDEXED.get(result.verdict),
            result.coverage_state,
            "inspection",
            at,
            result.last_crawl_time,
            canonical if canonical != loc else None,
        )

    def _url(self, *segments: str) -> str:
        path = "".join(f"/{quote(segment, safe='')}" for segment in segments)
        return f"{self._endpoint}/webmasters/v3/sites{path}"

    def _call(self, url: str, method: str = "GET", body: object = None) -> _Answer:
        response = self._account.checked(self._account.call(url, method, body))
        return decoded(response, _Answer, self.name)
