"""Google's Site Verification API."""

import re
from collections.abc import Sequence
from urllib.parse import quote, unquote

from msgspec import Struct

from sitemill.engines.google_account import Account
from sitemill.engines.search_console import SearchConsole
from sitemill.engines.service import EngineError, decoded
from sitemill.model import urls
from sitemill.model.engine_settings import Google
from sitemill.model.submission import Method, Proof

ENDPOINT = "https://www.googleapis.com/"

_METHODS = {"file": "FILE", "meta": "META", "dns": "DNS_TXT"}


class _Token(Struct):
    token: str


class _Resource(Struct):
    id: str
    site: dict[str, str]
    owners: list[str] = []


class SiteVerification:
    name = "Google"

    def __init__(self, account: Account, settings: Google, owners: Sequence[str] = ()) -> None:
        self._account, self._owners = account, owners
        self._console = SearchConsole(account, settings)
        root = settings.verification_endpoint or settings.endpoint or ENDPOINT
        self._endpoint = f"{root.rstrip('/')}/siteVerification/v1"

    def proof(self, site: str, method: Method) -> Proof:
        subject = _subject(site, method)
        body = {"site": subject, "verificationMethod": _METHODS[method]}
        response = self._account.call(f"{self._endpoint}/token", "POST", body)
        token = decoded(self._account.checked(response), _Token, self.name).token
        if method == "dns":
            return Proof(method, f"{subject['identifier']} TXT", token)
        if method == "meta":
            content = re.search(r"""content=["']([^"']+)""", token)
            return Proof(method, "google-site-verification", content[1] if content else token)
        if not re.fullmatch(r"google[\w-]+\.html", token):  # it becomes a file's name
            raise EngineError(
                "The token is not the name of a verification file. Try --method meta."
            )
        return Proof(method, token, f"google-site-verification: {token}")

    def confirm(self, site: str, method: Method) -> str | None:
        """Has Google look for the proof. Returns the property, now added to Search Console."""
        subject = _subject(site, method)
        url = f"{self._endpoint}/webResource"
        response = self._account.call(
            f"{url}?verificationMethod={_METHODS[method]}", "POST", {"site": subject}
        )
        if response.status == 400 and b"token" in response.body:
            return None
        resource = decoded(self._account.checked(response), _Resource, self.name)
        if new := [owner for owner in self._owners if owner not in resource.owners]:
            resource.owners += new
            own_url = f"{url}/{quote(unquote(resource.id), safe='')}"
            self._account.checked(self._account.call(own_url, "PUT", resource))
        verified = f"sc-domain:{subject['identifier']}" if method == "dns" else site
        self._console.add(verified)
        return verified


def _subject(site: str, method: Method) -> dict[str, str]:
    if method == "dns":
        return {"type": "INET_DOMAIN", "identifier": urls.host(site).removeprefix("www.")}
    return {"type": "SITE", "identifier": site}
