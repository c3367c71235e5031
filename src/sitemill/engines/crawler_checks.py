"""Tells Googlebot and Bingbot from those who only borrow their names."""

import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from msgspec import Struct

from sitemill.engines.crawler_hits import Check
from sitemill.engines.service import EngineError, decoded, refusal
from sitemill.model.settings import Settings
from sitemill.net.client import Client

GOOGLE_LIST = "https://developers.google.com/static/crawling/ipranges/common-crawlers.json"
BING_LIST = "https://www.bing.com/toolbox/bingbot.json"

Address = IPv4Address | IPv6Address
_DOMAINS = {"googlebot": ".googlebot.com", "bingbot": ".search.msn.com"}
_TRY_AGAIN = 2, 11_002  # h_errno, and Windows' code for it
_LOOKUPS_AT_ONCE = 16


class _List(Struct):
    prefixes: list[dict[str, str]]


def check_by(method: str | None, settings: Settings) -> Check | None:
    return None if method is None else _by_dns() if method == "dns" else _by_list(settings)


def _by_list(settings: Settings) -> Check:
    """By the address ranges that the engines publish."""
    google = (settings.google and settings.google.crawler_list) or GOOGLE_LIST
    bing = (settings.bing and settings.bing.crawler_list) or BING_LIST
    with Client(settings) as client:
        ranges = {
            "googlebot": _ranges(client, "Google", google),
            "bingbot": _ranges(client, "Bing", bing),
        }
    return _remembering(lambda address, crawler: any(address in r for r in ranges[crawler]))


def _by_dns() -> Check:
    """An address must have a name in the engine's domain, and that name must lead back to it."""

    def is_genuine(address: Address, crawler: str) -> bool:
        try:
            name = name_of(str(address)).lower().rstrip(".")
            return name.endswith(_DOMAINS[crawler]) and address in map(_address, addresses_of(name))
        except OSError as error:
            if error.errno in (*_TRY_AGAIN, socket.EAI_AGAIN):
                raise EngineError(
                    f"DNS gave no answer on {address}, so the logs were not counted. "
                    "Try again, or use --verify-crawlers list."
                ) from None
            return False

    return _remembering(is_genuine)


def name_of(address: str) -> str:
    return socket.gethostbyaddr(address)[0]


def addresses_of(name: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(name, None)]


def _remembering(is_genuine: Callable[[Address, str], bool]) -> Check:
    known: dict[tuple[str, str], bool] = {}

    def judge(claim: tuple[str, str]) -> bool:
        address = _address(claim[0])
        return address is not None and is_genuine(address, claim[1])

    def check(claims: set[tuple[str, str]]) -> set[tuple[str, str]]:
        if new := [claim for claim in claims if claim not in known]:
            with ThreadPoolExecutor(_LOOKUPS_AT_ONCE) as pool:
                known.update(zip(new, pool.map(judge, new), strict=True))
        return set(filter(known.get, claims))

    return check


def _address(text: str) -> Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _ranges(client: Client, engine: str, url: str) -> list[IPv4Network | IPv6Network]:
    response = client.fetch(url)
    advice = f"Check [{engine.lower()}] crawler_list, or use --verify-crawlers dns."
    if not response.ok:
        raise refusal(f"{engine}'s address list", response, advice)
    prefixes = decoded(response, _List, engine).prefixes
    try:
        if found := [ip_network(p.get("ipv4Prefix") or p["ipv6Prefix"], False) for p in prefixes]:
            return found
    except (KeyError, ValueError):
        pass
    raise EngineError(f"{engine}'s address list holds no usable ranges. {advice}")
