"""The two plain notifications: the protocol's `?sitemap=` ping, and WebSub's for feeds."""

import re
from urllib.parse import quote, urlencode

from sitemill.engines.service import EngineError, accepted, refusal
from sitemill.formats.feeds.reader import parse_feed
from sitemill.formats.text import decode
from sitemill.model import urls
from sitemill.model.errors import SettingsError
from sitemill.net.client import Client
from sitemill.net.messages import Request

_RETIRED = {
    "google": "Google's ping address closed in 2023. Name the sitemap in robots.txt "
    "(`sitemill build --robots`), or submit it through Search Console (`sitemill submit google`). "
    "IndexNow (`sitemill submit indexnow`) reaches other engines, but Google does not take it.",
    "bing": "Bing's ping address closed in 2021. Use IndexNow (`sitemill submit indexnow`), "
    "Bing Webmaster Tools (`sitemill submit bing`), or robots.txt (`sitemill build --robots`).",
    "yahoo": "Yahoo's ping address is closed, and its results come from Bing. "
    "Use IndexNow (`sitemill submit indexnow`) and robots.txt (`sitemill build --robots`).",
    "ask": "Ask's ping address is closed, and nothing of its own replaced it. "
    "Name the sitemap in robots.txt (`sitemill build --robots`), where every engine looks.",
}
_RETIRED_HOST = re.compile(
    r"(?:^|\.)(google|bing|yahoo|ask)(?:apis)?\.(?:com|(?:com?\.)?[a-z]{2})$"
)


def refuse_retired(target: str) -> None:
    """Raises if this name or address is that of a ping which no longer exists."""
    address = urls.as_base(target)
    found = _RETIRED_HOST.search(urls.host(address)) if address else None
    if advice := _RETIRED.get(found[1] if found else target.lower()):
        raise SettingsError(f"{advice} Nothing was sent.")


def ping_url(endpoint: str, sitemap: str) -> str:
    refuse_retired(endpoint)
    if (address := urls.normalize(endpoint)) is None:
        raise SettingsError(
            f"Cannot ping {urls.redact(endpoint)!r}: write the whole address, "
            "such as https://search.example.net/ping."
        )
    address = re.sub(r"[?&]sitemap=[^&]*$", "", address)
    return f"{address}{'&' if '?' in address else '?'}sitemap={quote(sitemap, safe='')}"


def ping(client: Client, url: str) -> None:
    response = client.fetch(url)
    if not accepted(response):
        gone = "This ping address is closed: take it out." if response.status in (404, 410) else ""
        raise refusal(urls.host(url), response, gone)


def hub_of(client: Client, feed: str) -> str | None:
    """The hub that the live feed names."""
    response = client.fetch(feed)
    if not response.ok:
        raise EngineError(f"The feed {feed} is not live ({response.problem}). Deploy it first.")
    hub = parse_feed(decode(response.body)).hub
    return hub and urls.resolve(response.url, hub)


def publish(client: Client, hub: str, feed: str) -> None:
    form = urlencode({"hub.mode": "publish", "hub.url": feed}).encode()
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    response = client.fetch(Request(hub, method="POST", headers=headers, body=form, follow=False))
    if not accepted(response):
        raise refusal(f"The hub {urls.host(hub)}", response)
