"""Two large real sites, served by nginx."""

import socket
import subprocess
import time
from pathlib import Path

import pytest

import sitemill
from tests.support.needs import absent, program
from tests.support.published import locs

CONFIG = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    types {{ text/html html; }} access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{ listen 127.0.0.1:{port}; root {root}; }}
}}"""


@pytest.mark.parametrize(
    ("package", "pages"), [("postgresql-doc-15", 1_169), ("python3.11-doc", 526)]
)
def test_a_manual_gives_each_of_its_pages_once(tmp_path, package, pages):
    root = Path("/usr/share/doc", package, "html")
    if not root.exists():
        absent(package)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    Path("nginx.conf").write_text(CONFIG.format(port=port, root=root))
    command = [program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as nginx:
        try:
            while not Path("nginx.pid").exists() and nginx.poll() is None:
                time.sleep(0.01)
            sitemill.build(url := f"http://127.0.0.1:{port}/")
            assert sitemill.build(url).outcome == "unchanged"
        finally:
            nginx.terminate()
    files = {root / (loc or "index.html") for loc in locs(without=url)}
    assert len(locs()) == len(files) == pages and all(path.is_file() for path in files)
