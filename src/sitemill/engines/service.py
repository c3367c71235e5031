"""What the clients of all engines share: JSON calls, and refusals free of secrets."""

from typing import Any, TypeVar
from urllib.parse import quote_plus

import msgspec

from sitemill.model import urls
from sitemill.model.errors import SitemillError
from sitemill.net.messages import Request, Response

T = TypeVar("T")


class EngineError(SitemillError):
    """An engine refused, or could not be reached."""


def json_request(url: str, method: str = "GET", body: Any = None, **headers: str) -> Request:
    """Redirects are not followed: the request carries a secret."""
    if body is not None:
        headers["Content-Type"] = "application/json; charset=utf-8"
    content = msgspec.json.encode(body) if body is not None else None if method == "GET" else b""
    return Request(url, method=method, headers=headers, body=content, follow=False)


def accepted(response: Response) -> bool:
    return 200 <= response.status < 300


def decoded(response: Response, kind: type[T], engine: str) -> T:
    try:
        return msgspec.json.decode(response.body or b"{}", type=kind, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise EngineError(
            f"The answer from {urls.origin(response.url)} is not what {engine}'s API gives. "
            "Check the endpoint setting and any proxy."
        ) from None


def refusal(engine: str, response: Response, remedy: str = "", *secrets: str) -> EngineError:
    """The status, the engine's own words and the remedy."""

    def hidden(text: str) -> str:
        for secret in filter(None, secrets):
            text = text.replace(secret, "***").replace(quote_plus(secret), "***")
        return urls.redact(text)

    if not response.status:
        return EngineError(f"{engine} gave no answer: {hidden(response.problem).rstrip('.')}.")
    if not remedy and (response.status == 429 or response.status >= 500):
        trouble = "asks for fewer requests" if response.status == 429 else "is having trouble"
        remedy = f"It {trouble}: run the command again later."
    words = " ".join(hidden(_words(response.body)).split())[:300].rstrip(".")
    message = f"{engine} answered {response.status}{words and f' ({words})'}. "
    return EngineError(message + (remedy or "Check the endpoint setting."))


def _words(body: bytes) -> str:
    """The message of Google's, Bing's or IndexNow's JSON error, or else the body."""
    text = body.decode("utf-8", "replace")
    try:
        fault = msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError:
        return "" if text.lstrip().startswith("<") else text
    if isinstance(fault.get("error"), dict):
        fault = fault["error"]
    names = "errorCode", "error", "message", "Message", "error_description"
    return ": ".join(str(fault[name]) for name in names if fault.get(name)) or text
