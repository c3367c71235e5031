"""One exchange on one libcurl handle."""

import pycurl

from sitemill import __version__
from sitemill.model.errors import SettingsError
from sitemill.model.settings import Settings
from sitemill.model.urls import redact
from sitemill.net.access import header_lines
from sitemill.net.messages import Request, Response

USER_AGENT = f"Mozilla/5.0 (compatible; sitemill/{__version__})"
GLIMPSE = 65_536  # bytes read of a body whose type is not wanted

_FAILURES = {
    pycurl.E_COULDNT_RESOLVE_HOST: "the name was not found in DNS; check its spelling",
    pycurl.E_COULDNT_RESOLVE_PROXY: "the proxy was not found in DNS; check --proxy",
    pycurl.E_COULDNT_CONNECT: "the connection was refused; check the address and that it is up",
    pycurl.E_OPERATION_TIMEDOUT: "timed out after {timeout:g} s; for a slow server raise --timeout",
    pycurl.E_PEER_FAILED_VERIFICATION: (
        "the TLS certificate is not trusted ({said}); mend it, or name its issuer with --ca-file"
    ),
    pycurl.E_SSL_CONNECT_ERROR: "the TLS handshake failed ({said}); check that it speaks https",
    pycurl.E_SSL_CACERT_BADFILE: "no TLS certificates could be read; check --ca-file",
    pycurl.E_GOT_NOTHING: "the server closed the connection without an answer",
    pycurl.E_PARTIAL_FILE: "the server closed the connection halfway through its answer",
}


def check_settings(settings: Settings) -> None:
    header_lines({"user-agent": settings.user_agent or ""})
    if settings.ca_file and not settings.ca_file.is_file():
        raise SettingsError(f"There is no file {settings.ca_file}. Check --ca-file.")


class Transfer:
    """Reused from request to request, setting only the options that differ."""

    def __init__(self, settings: Settings) -> None:
        self._timeout = settings.timeout
        self._head: list[bytes] = []
        self._pieces: list[bytes] = []
        self._size = 0
        self._cut = False
        self._request = Request("")
        self._headers: dict[str, str] = {}
        self._pin = ""
        self.curl = curl = pycurl.Curl()
        curl.setopt(pycurl.PROTOCOLS, pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS)
        curl.setopt(pycurl.NOSIGNAL, True)
        curl.setopt(pycurl.TIMEOUT_MS, max(1, int(min(settings.timeout, 86_400) * 1000)))
        curl.setopt(pycurl.USERAGENT, (settings.user_agent or USER_AGENT).encode())
        curl.setopt(pycurl.ACCEPT_ENCODING, "")
        curl.setopt(pycurl.BUFFERSIZE, 131_072)
        curl.setopt(pycurl.HEADERFUNCTION, self._head.append)
        curl.setopt(pycurl.WRITEFUNCTION, self._receive)
        if settings.proxy:
            curl.setopt(pycurl.PROXY, settings.proxy.encode())
        if settings.ca_file:
            curl.setopt(pycurl.CAINFO, bytes(settings.ca_file))

    def prepare(self, request: Request, url: str, headers: dict[str, str], pin: str) -> None:
        """`pin` ties the host to its addresses, in the form of curl's --resolve."""
        curl = self.curl
        curl.setopt(pycurl.URL, url)
        if pin != self._pin:
            self._pin = pin
            curl.setopt(pycurl.RESOLVE, [pin] if pin else [])
        if headers != self._headers:
            self._headers = headers
            curl.setopt(pycurl.HTTPHEADER, [*header_lines(headers), b"Expect:"])
        if request.method != "GET" or self._request.method != "GET":
            curl.setopt(pycurl.HTTPGET, True)
            curl.setopt(pycurl.NOBODY, request.method == "HEAD")
            curl.setopt(pycurl.CUSTOMREQUEST, request.method)
            if request.method not in ("GET", "HEAD"):
                curl.setopt(pycurl.POSTFIELDS, request.body or b"")
        self._request, self._size, self._cut = request, 0, False

    def _receive(self, piece: bytes) -> int | None:
        self._pieces.append(piece)
        before, self._size = self._size, self._size + len(piece)
        if self._size > self._request.max_bytes or (
            before <= GLIMPSE < self._size and not self._is_wanted()
        ):
            self._cut = True
            return 0
        return None

    def _is_wanted(self) -> bool:
        kind = self._read_head().get("content-type", "").lower()
        types = self._request.types
        return not types or not kind or any(wanted in kind for wanted in types)

    def _read_head(self) -> dict[str, str]:
        """The last block of headers: a proxy's answer or early hints may come before it."""
        block = b"".join(self._head).rpartition(b"\nHTTP/")[2].decode("utf-8", "replace")
        headers: dict[str, str] = {}
        for line in block.replace("\r", "").replace("\0", "").split("\n")[1:]:
            name, colon, value = line.partition(":")
            if colon:
                name = name.lower()
                headers[name] = (
                    f"{headers[name]}\n{value.strip()}" if name in headers else value.strip()
                )
        return headers

    def finish(self, request: Request, url: str, error: int, said: str) -> Response:
        if error and not self._cut:
            failure = _FAILURES.get(error, "the request failed ({said})")
            response = Response(
                request, url, failure=failure.format(said=redact(said), timeout=self._timeout)
            )
            if self.curl.getinfo(pycurl.RESPONSE_CODE) == 200:
                response.partial = b"".join(self._pieces)
        else:
            status = self.curl.getinfo(pycurl.RESPONSE_CODE)
            body = b"".join(self._pieces)[: request.max_bytes]
            response = Response(request, url, status, self._read_head(), body, None, self._cut)
        self._head.clear()
        self._pieces.clear()
        return response
