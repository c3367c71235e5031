"""Serves the dashboard on loopback, and keeps its schedules while it does."""

import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime

import uvicorn

from sitemill.api.dashboard.workshop import Workshop
from sitemill.model.errors import SettingsError
from sitemill.web.app import make_app
from sitemill.web.guard import Guard

HOST, USUAL_PORT = "127.0.0.1", 8765
TICK = 5  # seconds


def serve(
    port: int | None = None,
    *,
    states: Iterable[str] = (),
    on_ready: Callable[[str], None],
    browser: bool = False,
) -> None:
    """Runs until it is interrupted. `on_ready` is given the dashboard's secret link."""
    workshop, token, ended = Workshop(states), secrets.token_urlsafe(16), threading.Event()

    def keep_time() -> None:
        while not ended.wait(TICK):
            with suppress(OSError):  # a state was removed meanwhile
                workshop.tick(datetime.now(UTC))

    with _listen(port) as listener:
        port = listener.getsockname()[1]
        guard = Guard(make_app(workshop, f"/{token}"), port, token)
        threading.Thread(target=keep_time, daemon=True).start()
        on_ready(f"http://{HOST}:{port}/{token}/")
        if browser:
            link = f"http://{HOST}:{port}/{guard.ticket}"
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        config = uvicorn.Config(
            guard,
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,  # its lines would hold the token
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        try:
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
        finally:
            ended.set()
            workshop.close()


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError:
        if port is None:
            return _listen(0)
        raise SettingsError(f"Port {port} is taken or not allowed. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
