"""Servers on loopback for the length of a `with` block."""

import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks import peers
from benchmarks.measure import BenchmarkError

_NGINX = """
daemon off; master_process off; pid nginx.pid;
events {{ worker_connections 1024; }}
http {{
    types {{ text/html html; text/css css; text/plain txt; text/xml xml; image/svg+xml svg; }}
    access_log off; log_not_found off; sendfile on; keepalive_requests 1000000;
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
        program = peers.system("nginx", "nginx-light", "-v")
        command = [program, "-p", prefix, "-c", "nginx.conf", "-e", "stderr"]
        with listening(subprocess.Popen(command), port):
            yield f"{'https' if 'ssl' in listen else 'http'}://127.0.0.1:{port}/"


@contextmanager
def listening(process: subprocess.Popen, port: int) -> Iterator[None]:
    """Waits until a server accepts connections, and stops it afterwards."""
    with process:
        try:
            while not _accepts(port):
                if process.poll() is not None:
                    raise BenchmarkError(f"{process.args[0]} did not start")
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _accepts(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx_with_tls(root: Path) -> Iterator[tuple[str, Path]]:
    """HTTP/2 and gzip. Gives the address, and the file of the authority to trust."""
    import trustme

    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1", "localhost").private_key_and_cert_chain_pem
    with authority.cert_pem.tempfile() as trusted, certificate.tempfile() as pem:
        settings = f"ssl_certificate {pem}; ssl_certificate_key {pem}; gzip on;"
        with nginx(root, settings, "ssl http2") as url:
            yield url, Path(trusted)


@contextmanager
def slow_server(root: Path, delay: float) -> Iterator[str]:
    """Serves a folder, and takes `delay` seconds over each request however many come."""

    class Handler(SimpleHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            time.sleep(delay)
            super().do_GET()

        def log_message(self, *arguments: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
