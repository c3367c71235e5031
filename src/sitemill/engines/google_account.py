"""Signing in to Google with google-auth, over our own HTTP client."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import parse_qsl

from sitemill.engines.service import EngineError, accepted, json_request, refusal
from sitemill.formats.text import decode
from sitemill.model.engine_settings import Google
from sitemill.model.errors import SettingsError, needs_extra
from sitemill.net.client import Client
from sitemill.net.messages import Request, Response

CREDENTIALS_VARIABLE = "SITEMILL_GOOGLE_CREDENTIALS"
READ = "https://www.googleapis.com/auth/webmasters.readonly"
WRITE = "https://www.googleapis.com/auth/webmasters"
VERIFY = "https://www.googleapis.com/auth/siteverification"

_GOOGLES_OWN = "GOOGLE_APPLICATION_CREDENTIALS"
_SECRET_FIELDS = "assertion", "refresh_token", "client_secret"
_GUIDE = "See docs/search-engines.md."


class Account:
    """A service account, or a user who has signed in."""

    def __init__(self, client: Client, settings: Google, *scopes: str) -> None:
        self.client, self._scopes = client, scopes
        self._credentials = load_credentials(settings, *scopes)
        self._email = getattr(self._credentials, "service_account_email", None)
        self.name: str = self._email or "the account that you signed in with"

    def request(self, url: str, method: str = "GET", body: Any = None) -> Request:
        if not self._credentials.valid:
            self._sign_in()
        headers: dict[str, str] = {}
        self._credentials.apply(headers)
        return json_request(url, method, body, **headers)

    def call(self, url: str, method: str = "GET", body: Any = None) -> Response:
        """One request. A token that has lapsed early is renewed."""
        response = self.client.fetch(self.request(url, method, body))
        if response.status == 401:
            self._sign_in()
            response = self.client.fetch(self.request(url, method, body))
        return response

    def checked(self, response: Response) -> Response:
        if not accepted(response):
            raise self.refusal(response)
        return response

    def refusal(self, response: Response) -> EngineError:
        said = response.body.lower()
        if response.status == 401:
            remedy = self._renewal()
        elif response.status == 400:
            remedy = "Check the site's address and [google] property."
        elif response.status != 403:
            remedy = ""
        elif b"quota project" in said:
            remedy = "Run `gcloud auth application-default set-quota-project PROJECT`."
        elif b"quota" in said:
            remedy = "The quota is used up: run the command again later."
        elif b"scope" in said:
            remedy = f"Sign in again and grant {' and '.join(self._scopes)}. {_GUIDE}"
        elif b"disabled" in said or b"accessnotconfigured" in said:
            remedy = "Enable this API for the project in the Google Cloud console."
        else:
            remedy = self.invitation()
        return refusal("Google", response, remedy, self._credentials.token or "")

    def invitation(self) -> str:
        return (
            f"In Search Console, open Settings, Users and permissions, and add {self.name} "
            "with Full permission."
        )

    def _renewal(self) -> str:
        if self._email:
            return (
                f"The key of {self._email} has expired or was deleted, or this machine's clock "
                f"is wrong. Make a new key. {_GUIDE}"
            )
        return f"Your sign-in has expired or was revoked. Sign in again. {_GUIDE}"

    def _sign_in(self) -> None:
        from google.auth.exceptions import GoogleAuthError

        try:
            self._credentials.refresh(self._transport)
        except (GoogleAuthError, AttributeError, TypeError):  # the last two: an answer not in JSON
            # Its message may quote the answer, and with that a token.
            raise EngineError(
                "Google's sign-in gave no token. Check [google] token_endpoint and any proxy."
            ) from None

    def _transport(
        self, url: str, method: str, body: bytes, headers: Mapping[str, str], **_: Any
    ) -> SimpleNamespace:
        request = Request(url, method=method, headers=dict(headers), body=body, follow=False)
        response = self.client.fetch(request)
        if not response.ok:
            remedy = self._renewal() if response.status in (400, 401, 403) else ""
            form = dict(parse_qsl(body.decode()))
            secrets = (form.get(name, "") for name in _SECRET_FIELDS)
            raise refusal("Google's sign-in", response, remedy, *secrets)
        return SimpleNamespace(status=200, headers=response.headers, data=response.body)


def has_credentials(settings: Google | None) -> bool:
    """Google's own variable is often set for other tools, so it counts only with [google]."""
    return bool(os.environ.get(CREDENTIALS_VARIABLE) or (settings and os.environ.get(_GOOGLES_OWN)))


def load_credentials(settings: Google, *scopes: str) -> Any:
    """Reads the credentials that the environment names. Nothing is looked for elsewhere."""
    info = _read()
    with needs_extra("google"):
        from google.oauth2 import credentials, service_account
    kinds: tuple[Any, Any] = service_account.Credentials, credentials.Credentials
    try:
        if info.get("type") == "service_account":
            loaded = kinds[0].from_service_account_info(info, scopes=scopes)
        else:  # a sign-in has the scopes that were granted then
            loaded = kinds[1].from_authorized_user_info(info)
    except (ValueError, TypeError, AttributeError):
        is_client = info.keys() & {"installed", "web"}
        raise SettingsError(
            f"{CREDENTIALS_VARIABLE} names "
            f"{'an OAuth client, which is' if is_client else 'JSON that is'} "
            f"neither a whole service account key nor a finished sign-in. {_GUIDE}"
        ) from None
    token_uri = settings.token_endpoint or info.get("token_uri")
    return loaded.with_token_uri(token_uri) if token_uri else loaded


def _read() -> dict[str, Any]:
    """The variable holds a path or the JSON itself, so its value is never shown."""
    names = CREDENTIALS_VARIABLE, _GOOGLES_OWN
    name = next((name for name in names if os.environ.get(name, "").strip()), None)
    if name is None:
        raise SettingsError(
            f"Google's API needs an account: set {CREDENTIALS_VARIABLE} to the path of a service "
            f"account's JSON key. {_GUIDE} With no account, name the sitemap in robots.txt "
            "(`sitemill build --robots`): Google has closed its ping and does not take IndexNow."
        )
    value = os.environ[name].strip()
    try:
        text = value if value.startswith("{") else decode(Path(value).expanduser().read_bytes())
        return dict(json.loads(text))
    except OSError as error:
        raise SettingsError(f"Cannot read the file that {name} names: {error.strerror}.") from None
    except (ValueError, TypeError):
        raise SettingsError(f"{name} is not a JSON key or the path of one. {_GUIDE}") from None
