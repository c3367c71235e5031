"""Turns answers into observations. The same code runs here, in a worker and on a cluster."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from sitemill.crawl.site import Site
from sitemill.crawl.soft404 import NotFoundPage, is_breakdown, is_challenge
from sitemill.model.link_keys import Speller, pack_links
from sitemill.model.observation import Facts, Observation
from sitemill.model.reason import Reason
from sitemill.model.tracking import without_tracking
from sitemill.model.urls import resolve
from sitemill.net.messages import REDIRECTS, Request, Response
from sitemill.page.analysis import Analyzer
from sitemill.page.directives import header_directives
from sitemill.page.links import MAX_LINKS

MAX_PAGE = 15_000_000  # bytes; Googlebot reads no more either
CUT_SHORT = "cut short"  # the detail of a page that passes either limit
GONE = (404, 410)
_CHALLENGE = Reason.UNKNOWN, "a challenge page for bots"
_HTML = ("text/html", "application/xhtml+xml")
_UNLABELLED = ("", "application/octet-stream", "binary/octet-stream")
_TYPES = ("html", "pdf")
_CANONICAL = re.compile(r"""<([^<>]*)>[^<]*?;\s*rel\s*=\s*["']?(?:[\w ]* )?canonical\b""", re.I)
_JUST_NOW = 5  # seconds


def page_request(url: str, headers: dict[str, str] | None = None) -> Request:
    return Request(url, headers=headers or {}, follow=False, max_bytes=MAX_PAGE, types=_TYPES)


def second_request(response: Response) -> Request | None:
    """What to ask before an answer is believed: a 404 may be a blip, a 304 may hide a noindex."""
    status, headers = response.status, response.headers
    if status in GONE or (status == 304 and "no" in headers.get("x-robots-tag", "").lower()):
        return page_request(response.request.url)
    return None


def is_html(response: Response) -> bool:
    kind = response.media_type
    return kind in _HTML or (not kind and response.body[:512].lstrip().startswith(b"<"))


class Examiner(Struct):
    site: Site
    analyzer: Analyzer
    now: datetime
    not_found: NotFoundPage | None = None

    def __call__(self, responses: list[Response], speller: Speller) -> list[Observation]:
        return [self._examine(response, speller) for response in responses]

    def examine(self, response: Response) -> Observation:
        return self._examine(response, Speller())

    def _examine(self, response: Response, speller: Speller) -> Observation:
        status, headers = response.status, response.headers
        seen = Observation(self.site.public(response.request.url), status=status)
        if status == 200 and is_html(response):
            return self._page(seen, response, speller)
        if status == 304 and response.request.headers:
            seen.status, seen.unchanged = 200, True
        elif status == 200 and _is_pdf(response):
            digest = xxh3_64_intdigest(response.body) >> 1
            facts = Facts(fingerprint=digest, wording=digest, extractor=self.analyzer.extractor)
            self._add_headers(seen, facts, response)
        elif status == 200:
            seen.reason, seen.detail = Reason.NOT_A_PAGE, response.media_type
        elif status in REDIRECTS and (target := response.location):
            seen.reason, seen.detail = Reason.REDIRECT, without_tracking(self.site.public(target))
        elif status in REDIRECTS and "location" in headers:
            seen.reason, seen.detail = Reason.REFUSED, "it redirects to no http(s) address"
        elif "cf-mitigated" in headers or "x-amzn-waf-action" in headers:
            seen.reason, seen.detail = _CHALLENGE
        elif status in GONE:
            seen.reason, seen.detail = Reason.NOT_FOUND, response.problem
        elif 400 <= status < 500 and status not in (407, 408, 425, 429):
            seen.reason, seen.detail = Reason.REFUSED, response.problem
        else:
            seen.reason, seen.detail = Reason.UNKNOWN, response.problem
        return seen

    def _page(self, seen: Observation, response: Response, speller: Speller) -> Observation:
        site, loc = self.site, seen.loc
        facts, links, nofollow = self.analyzer.analyze(
            response.body, response.url, response.charset
        )
        if is_challenge(facts):
            seen.reason, seen.detail = _CHALLENGE
            return seen
        if is_breakdown(response.body, facts) and not site.own(links, loc):
            seen.reason, seen.detail = Reason.UNKNOWN, "an empty page or an error message"
            return seen
        if not self._add_headers(seen, facts, response):
            links, nofollow = [], links + nofollow
        if self.not_found and self.not_found.matches(loc, facts, site, self.analyzer):
            seen.reason = Reason.SOFT_404
            return seen
        if response.truncated or len(links) > MAX_LINKS:
            seen.detail = CUT_SHORT
        links = site.own(links[:MAX_LINKS], loc)
        seen.links, seen.spelled = pack_links(links), speller.untold(links)
        if nofollow:
            seen.spelled_nofollow = site.own(nofollow[:MAX_LINKS], loc)
            seen.nofollow = pack_links(seen.spelled_nofollow)
        return seen

    def _add_headers(self, seen: Observation, facts: Facts, response: Response) -> bool:
        """Completes an observation, and tells whether its links may be followed."""
        headers, nofollow = response.headers, False
        if robots := headers.get("x-robots-tag", ""):
            noindex, nofollow = header_directives(robots, self.now)
            facts.noindex |= noindex
        if "link" in headers and (found := _CANONICAL.search(headers["link"])) and found[1]:
            facts.canonical = facts.canonical or resolve(response.url, found[1])
        self.site.publish(facts)
        seen.facts = facts
        modified = headers.get("last-modified", "").partition("\n")[0]
        changed, sent = _moment(modified), _moment(headers.get("date", "")) or self.now
        if changed and (sent - changed).total_seconds() > _JUST_NOW:
            seen.stamped = changed.isoformat()
        if "unavailable_after" not in robots.lower():
            seen.etag = headers.get("etag", "").partition("\n")[0]
            # Within one second a page may change again under the same date.
            seen.last_modified = modified if changed and changed < sent else ""
        return not nofollow


def _is_pdf(response: Response) -> bool:
    kind = response.media_type
    return kind == "application/pdf" or (kind in _UNLABELLED and response.body[:5] == b"%PDF-")


@lru_cache(256)
def _moment(header: str) -> datetime | None:
    if not header:
        return None
    from email.utils import parsedate_to_datetime

    try:
        moment = parsedate_to_datetime(header)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
