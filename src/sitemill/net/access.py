"""Where a request may go, and who may see the user's credentials."""

import os
import re
import socket
from base64 import b64encode
from ipaddress import ip_address
from urllib.parse import unquote

import can_ada

from sitemill.model.errors import SettingsError
from sitemill.model.settings import Settings
from sitemill.model.urls import host, is_local, normalize, origin

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_LINE_BREAK = re.compile(r"[\r\n\0]")


class Access:
    """The rules that follow from `home`, the address that the user named."""

    def __init__(self, settings: Settings, home: str | None) -> None:
        self.home = home and normalize(home)
        self._proxied = bool(settings.proxy) or any(
            name.lower() in ("http_proxy", "https_proxy", "all_proxy") and value
            for name, value in os.environ.items()
        )
        self._addresses: dict[str, list[str]] = {}
        self._private: dict[str, bool] = {}
        self._secrets = _basic(settings.auth) | login(home or "")
        self._secrets |= {name.lower(): value for name, value in settings.headers.items()}
        header_lines(self._secrets)

    def secrets(self, site: str) -> dict[str, str]:
        """The user's headers for an origin: those of home, also once upgraded to https."""
        home = origin(self.home) if self.home else ""
        return self._secrets if site in (home, home.replace("http:", "https:", 1)) else {}

    def addresses(self, site: str) -> list[str]:
        """What an origin resolves to. Requests are pinned to these, the ones that were checked."""
        if site not in self._addresses:
            self._addresses[site] = lookup(host(site))
        return self._addresses[site]

    def forget(self, site: str) -> None:
        """Has the name looked up again, as a site may move during a long crawl."""
        self._addresses.pop(site, None)

    def refusal(self, site: str, first: str) -> str | None:
        """Why an origin is not to be asked. Without a home, the `first` of a chain stands in."""
        addresses = self.addresses(site)
        if not addresses and not self._proxied:
            return f"the name {host(site)} was not found in DNS; check its spelling"
        private = any(map(_is_private, addresses)) if addresses else is_local(site)
        trusted = origin(self.home) if self.home else first
        if private and not self._is_inside(trusted):
            return f"{host(site)} is a private address, to which a public site may not lead"
        if any(ip_address(address).is_link_local for address in addresses) and site != trusted:
            return f"{host(site)} is a link-local address, to which no other site may lead"
        return None

    def _is_inside(self, site: str) -> bool:
        """Decided once, so that a name cannot turn private later."""
        if site not in self._private:
            addresses = self.addresses(site)
            self._private[site] = all(map(_is_private, addresses)) if addresses else is_local(site)
        return self._private[site]

    def begin(self, site: str) -> None:
        """Fixes the standing of home, or of a chain's first origin, before it is contacted."""
        self._is_inside(origin(self.home) if self.home else site)


def lookup(name: str) -> list[str]:
    name = "localhost" if name.endswith(".localhost") else name.strip("[]")  # RFC 6761
    try:
        found = socket.getaddrinfo(name.encode(), None, type=socket.SOCK_STREAM)
    except OSError:
        return []
    return list(dict.fromkeys(str(address[4][0]) for address in found))


def _is_private(address: str) -> bool:
    parsed = ip_address(address)
    return not (getattr(parsed, "ipv4_mapped", None) or parsed).is_global


def login(url: str) -> dict[str, str]:
    """The header for a URL's user:password@."""
    if "@" not in url or not normalize(url) or not (parsed := can_ada.parse(url)).has_credentials():
        return {}
    return _basic(f"{unquote(parsed.username)}:{unquote(parsed.password)}")


def _basic(pair: str | None) -> dict[str, str]:
    return {"authorization": f"Basic {b64encode(pair.encode()).decode()}"} if pair else {}


def header_lines(headers: dict[str, str]) -> list[bytes]:
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name) or _LINE_BREAK.search(value):
            raise SettingsError('A header must be one line, of the form "Name: value".')
    return [f"{name}: {value}".encode() for name, value in headers.items()]
