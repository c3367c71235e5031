"""Servers on loopback for the length of a `with` block."""

import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NGINX = """
daemon off; master_process off; pid nginx.pid;
events {{ worker_connections 1024; }}
http {{
    types {{ text/html html; text/css css; text/plain txt; text/xml xml; image/svg+xml svg; }}
    access_log off; sendfile on; keepalive_requests 1000000;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{ listen 127.0.0.1:{port} {listen}; root "{root}"; {settings} }}
}}
"""


@contextmanager
def nginx(root: Path, settings: str = "", listen: str = "") -> Iterator[str]:
    """Serves a folder, and gives its address."""
    port = free_port()
    with tempfile.TemporaryDirectory() as prefix:
        config = _NGINX.format(port=port, listen=listen, root=root.resolve(), settings=settings)
        Path(prefix, "nginx.conf").write_text(config, encoding="utf-8")
        with listening(["nginx", "-p", prefix, "-c", "nginx.conf", "-e", "stderr"], port):
            yield f"{'https' if 'ssl' in listen else 'http'}://127.0.0.1:{port}/"


@contextmanager
def listening(command: list[str], port: int, **options) -> Iterator[subprocess.Popen]:
    """Runs a server, from the moment that it accepts connections."""
    with subprocess.Popen(command, **options) as process:
        try:
            while not _accepts(port):
                if process.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not start")
                time.sleep(0.02)
            yield process
        finally:
            process.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _accepts(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
