"""A request, and what came of it."""

from http import HTTPStatus

from msgspec import Struct

from sitemill.model.settings import MAX_BYTES
from sitemill.model.urls import resolve

REDIRECTS = frozenset({301, 302, 303, 307, 308})


class Request(Struct):
    url: str
    method: str = "GET"
    headers: dict[str, str] = {}  # not carried over a redirect to another origin
    body: bytes | None = None
    follow: bool = True  # redirects
    max_bytes: int = 2 * MAX_BYTES  # counted after decompression
    retries: int = 2
    types: tuple[str, ...] = ()  # if given, a large body of another Content-Type is cut short


class Response(Struct):
    """An answer, or with status 0 the failure to get one."""

    request: Request
    url: str  # after redirects, normalized, without credentials
    status: int = 0
    headers: dict[str, str] = {}  # lower-case names; repeats are joined by a line feed
    body: bytes = b""
    failure: str | None = None  # the cause and the remedy, with no full stop
    truncated: bool = False
    partial: bytes = b""  # what came of a 200 answer before the failure

    @property
    def ok(self) -> bool:
        return self.status == 200

    @property
    def problem(self) -> str:
        """What went wrong, as a phrase: "HTTP 404 Not Found"."""
        try:
            return self.failure or f"HTTP {self.status} {HTTPStatus(self.status).phrase}"
        except ValueError:
            return f"HTTP {self.status}"

    @property
    def location(self) -> str | None:
        """Where a redirect leads."""
        target = self.headers.get("location")
        return resolve(self.url, target.partition("\n")[0]) if target else None

    @property
    def media_type(self) -> str:
        return self._content_type.partition(";")[0].strip()

    @property
    def charset(self) -> str | None:
        return self._content_type.partition("charset=")[2].partition(";")[0].strip("\"' ") or None

    @property
    def _content_type(self) -> str:
        return self.headers.get("content-type", "").rpartition("\n")[2].lower()
