"""Proves to a search engine that the site is yours."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from sitemill.api.live import publish_file, visitor
from sitemill.api.settings import StrPath, load_settings
from sitemill.api.states import find_state, output_of_state
from sitemill.engines import google_account
from sitemill.engines.bing import BingWebmaster
from sitemill.engines.site_verification import SiteVerification
from sitemill.formats.text import decode
from sitemill.inventory.state import open_state
from sitemill.model import urls
from sitemill.model.engine_settings import Bing, Google
from sitemill.model.errors import SettingsError
from sitemill.model.notes import Progress
from sitemill.model.settings import Settings
from sitemill.model.submission import Method, Proof, Verification
from sitemill.net.client import Client

_AGAIN = "then run this command again."


def verify(
    engine: str = "google",
    *,
    method: Method = "file",
    owners: Sequence[str] = (),
    config: StrPath | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Verification:
    """Gets the engine's token and, once it is live, completes verification and adds the site.

    The file is written to the output. `owners` are Google accounts to make owners as well.
    """
    settings = load_settings(config, **options)
    if engine not in ("google", "bing") or method not in get_args(Method):
        raise SettingsError("Verify with google or bing, by the method file, meta or dns.")
    if owners and engine != "google":
        raise SettingsError("--owner is for Google. Add users in Bing Webmaster Tools.")
    site, output = _site_and_output(settings)
    google, bing = settings.google or Google(), settings.bing or Bing()
    if urls.is_local(site) and not (google if engine == "google" else bing).endpoint:
        raise SettingsError(
            f"No search engine can reach {site}. Give the public address with --base-url."
        )
    with Client(settings) as client, visitor(settings, site) as public:
        service: SiteVerification | BingWebmaster
        if engine == "google":
            scopes = google_account.VERIFY, google_account.WRITE
            account = google_account.Account(client, google, *scopes)
            service = SiteVerification(account, google, owners)
        else:
            service = BingWebmaster(client, bing)
        proof = service.proof(site, method)
        if method == "file" and output:
            publish_file(output, proof.name, proof.content.encode())
        if method != "dns" and not _is_live(public, site, proof):
            return Verification(engine, site, False, _instruction(site, output, proof), proof)
        if verified := service.confirm(site, method):
            message = (
                f"{service.name} has verified {verified} and added it. Leave the "
                f"{'record' if method == 'dns' else 'tag' if method == 'meta' else 'file'} "
                f"in place. Next: sitemill submit {engine}"
            )
        elif method == "dns":
            message = _instruction(site, output, proof)
        else:
            message = (
                f"The proof is live, but {service.name} did not find it. "
                f"Check that no firewall or cache stands in its way, {_AGAIN}"
            )
        return Verification(engine, site, bool(verified), message, proof)


def _site_and_output(settings: Settings) -> tuple[str, str | None]:
    """A site can be verified before its first build."""
    try:
        path = find_state(settings)
    except SettingsError:
        if not settings.base_url:
            raise SettingsError(
                "Name the site: sitemill verify --base-url https://example.com -o public"
            ) from None
        return settings.base_url, settings.output
    with open_state(path) as state:
        site = settings.base_url or state.get("base_url") or ""
        return site, output_of_state(state, settings)


def _is_live(client: Client, site: str, proof: Proof) -> bool:
    response = client.fetch(site + proof.name if proof.method == "file" else site)
    text = decode(response.body) if response.ok else ""
    if proof.method == "file":
        return "".join(text.split()) == "".join(proof.content.split())
    return proof.content in re.split(r"(?i)</head>|<body[\s>]", text, maxsplit=1)[0]


def _instruction(site: str, output: str | None, proof: Proof) -> str:
    if proof.method == "dns":
        name, kind = proof.name.split()
        return (
            f"Add this DNS record, allow it up to an hour to spread, {_AGAIN}\n"
            f"  Name:  {name}\n  Type:  {kind}\n  Value: {proof.content}"
        )
    if proof.method == "meta":
        tag = f'<meta name="{proof.name}" content="{proof.content}">'
        return f"Put this tag in the <head> of {site}, {_AGAIN}\n  {tag}"
    if output:
        return (
            f"Wrote {proof.name} to {urls.redact(output)}. "
            f"Deploy it so that it shows at {site}{proof.name}, {_AGAIN}"
        )
    return f"Publish this text as {site}{proof.name}, {_AGAIN}\n{proof.content}"
