"""Bing Webmaster Tools' JSON API."""

import os
import re
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from msgspec import Struct

from sitemill.engines.service import EngineError, accepted, decoded, json_request, refusal
from sitemill.model import urls
from sitemill.model.engine_settings import Bing
from sitemill.model.errors import SettingsError
from sitemill.model.submission import Method, Proof, SitemapStatus
from sitemill.net.client import Client

ENDPOINT = "https://ssl.bing.com/webmaster/api.svc/json/"
KEY_VARIABLE = "SITEMILL_BING_KEY"

T = TypeVar("T")
_WHERE = "Bing Webmaster Tools shows your key under Settings, API access."
_REMEDIES = {
    b"InvalidApiKey": f"Correct {KEY_VARIABLE}. {_WHERE}",
    b"NotAuthorized": "The key's account does not own the site: run `sitemill verify bing`.",
    b"Throttle": "The quota is used up: run the command again tomorrow.",
}


class _Wrapped(Struct, Generic[T]):
    d: T


class _Site(Struct, rename="pascal"):
    url: str
    is_verified: bool = False
    authentication_code: str | None = None
    dns_verification_code: str | None = None


class _Feed(Struct, rename="pascal"):
    url: str
    status: str | None = None
    url_count: int | None = None
    last_crawled: str | None = None


def api_key() -> str:
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return key
    raise SettingsError(
        f"Bing's API needs a key: set {KEY_VARIABLE}. {_WHERE} "
        "With no account, `sitemill submit indexnow` reaches Bing too."
    )


class BingWebmaster:
    name = "Bing"

    def __init__(self, client: Client, settings: Bing) -> None:
        self._client, self._key = client, api_key()
        self._endpoint = (settings.endpoint or ENDPOINT).rstrip("/")

    def site_for(self, url: str) -> str:
        """The account's verified site that covers this URL."""
        covering = [s.url for s in self._sites() if s.is_verified and _covers(s.url, url)]
        if not covering:
            raise EngineError(
                f"The account of {KEY_VARIABLE} has no verified site that covers {url}. "
                "Run `sitemill verify bing`."
            )
        return max(covering, key=len)

    def submit(self, site: str, sitemap: str) -> None:
        self._call("SubmitFeed", object, {"siteUrl": site, "feedUrl": sitemap})

    def sitemaps(self, site: str) -> list[SitemapStatus]:
        return [
            SitemapStatus(
                feed.url,
                (feed.status or "pending").lower(),
                feed.url_count,
                downloaded=_moment(feed.last_crawled),
            )
            for feed in self._call("GetFeeds", list[_Feed], siteUrl=site)
        ]

    def proof(self, site: str, method: Method) -> Proof:
        """Adds the site, unverified: only then does Bing give its codes."""
        if (known := self._site(site)) is None:
            self._call("AddSite", object, {"siteUrl": site})
            known = self._site(site)
        if not (known and known.authentication_code and known.dns_verification_code):
            raise EngineError(f"Bing has not added {site} yet. Run the command again in a minute.")
        if method == "dns":
            return Proof(method, f"{known.dns_verification_code} CNAME", "verify.bing.com")
        if method == "meta":
            return Proof(method, "msvalidate.01", known.authentication_code)
        users = f"<users>\n\t<user>{known.authentication_code}</user>\n</users>"
        return Proof(method, "BingSiteAuth.xml", f'<?xml version="1.0"?>\n{users}')

    def confirm(self, site: str, method: Method) -> str | None:
        """Has Bing look for the proof. Returns the verified site."""
        return site if self._call("VerifySite", bool, {"siteUrl": site}) else None

    def _sites(self) -> list[_Site]:
        return self._call("GetUserSites", list[_Site])

    def _site(self, url: str) -> _Site | None:
        return next((site for site in self._sites() if urls.as_base(site.url) == url), None)

    def _call(self, name: str, kind: type[T], body: Any = None, **query: str) -> T:
        url = f"{self._endpoint}/{name}?{urlencode({**query, 'apikey': self._key})}"
        response = self._client.fetch(json_request(url, "POST" if body else "GET", body))
        if not accepted(response):
            remedy = next((text for code, text in _REMEDIES.items() if code in response.body), "")
            raise refusal(self.name, response, remedy, self._key)
        return decoded(response, _Wrapped[kind], self.name).d  # type: ignore[valid-type]


def _covers(site: str, url: str) -> bool:
    """Bing takes http and https, with and without www, for one site."""
    site, url = (re.sub(r"^https?://(www\.)?", "", urls.as_base(u) or u) for u in (site, url))
    return url.startswith(site)


def _moment(text: str | None) -> str | None:
    """Reads `/Date(1316156400000-0700)/`. A time before 1970 stands for never."""
    found = re.search(r"\((\d{10,13})", text or "")
    return found and datetime.fromtimestamp(int(found[1]) // 1000, UTC).isoformat()
