"""A real HTTP server on loopback, whose pages a test sets and whose requests it can read."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """A body may be text, bytes, or an iterator of bytes to send piece by piece."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html; charset=utf-8"


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes


def page(title, *links, head="", body=None):
    """A page with its own words, and these links in its navigation."""
    anchors = "".join(f'<a href="{link}">{link}</a> ' for link in links)
    content = f"<h1>{title}</h1><p>All about {title}.</p>" if body is None else body
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head>"
        f"<body><nav>{anchors}</nav><main>{content}</main></body></html>"
    )


def redirect(to, status=301):
    return Reply(status=status, headers={"Location": to})


class Site(ThreadingHTTPServer):
    """`routes` maps a path with its query to a body, a Reply, or a function of the Request.

    The route "*" answers for all other paths.
    """

    request_queue_size = 128

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes, self.requests = routes, []
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def answer(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, sent)
        self.server.requests.append(request)
        routes = self.server.routes
        reply = routes.get(self.path, routes.get("*", Reply("Not found", 404)))
        reply = reply(request) if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        whole = isinstance(body, bytes)
        framing = {"Content-Length": str(len(body))} if whole else {"Connection": "close"}
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.type, **framing, **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            for piece in [body] if whole else body:
                self.wfile.write(piece)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *args):
        pass
