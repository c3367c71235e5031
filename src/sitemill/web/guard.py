"""Lets in only the owner's own tab.

The token is the first part of every path. A cookie would not do: browsers send it to every port
of 127.0.0.1, and so to other users' servers.
"""

import secrets
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        suffix = "" if port == 80 else f":{port}"
        self._hosts = f"127.0.0.1{suffix}", f"localhost{suffix}"
        # Stands in for the token, once, where other users can read it: a browser's command line.
        self.ticket: str | None = secrets.token_urlsafe(16)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await (self._own_answer(scope) or self._app)(scope, receive, send_with_headers)

    def _own_answer(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        offered = scope["path"].removeprefix("/").partition("/")[0].encode(errors="replace")
        if (host := headers.get("host")) not in self._hosts:
            return PlainTextResponse(f"The dashboard answers only as {self._hosts[0]}.", 421)
        if self.ticket and compare_digest(offered, self.ticket.encode()):
            self.ticket = None
            return RedirectResponse(f"/{self._token}/", 303)
        if not compare_digest(offered, self._token.encode()):
            advice = "Open the link that `sitemill serve` printed. Each start makes a new one."
            return PlainTextResponse(advice, 403)
        origin = headers.get("origin")
        if (origin or scope["method"] not in ("GET", "HEAD")) and origin != f"http://{host}":
            return PlainTextResponse("The dashboard takes orders only from its own pages.", 403)
        return None
