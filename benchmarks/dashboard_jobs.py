"""The dashboard's slowest page on a large site, at rest and while a build runs."""

import re
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks import lists
from benchmarks.commands import SITEMILL, generated, table
from benchmarks.measure import BenchmarkError, Figures, Row, finish, scratch, start

LIMIT = Figures("the limit", [0.3])
# Each page, and something that it must show.
PAGES = {
    "": "URLs in the sitemap",
    "urls": "Next",
    "urls?sort=lastmod&down=1": "Next",
    "urls?sort=priority&status=listed": "Next",
    "urls?q=garden&sort=lastmod": "/garden/",
    "urls?q=-77/&sort=priority": "-77/</a>",
    "urls?q=nowhere-at-all": "No URL matches",
    "urls?q=/garden/+/food/&sort=lastmod": "Search",  # each word is common, both never: the worst
    "urls?status=left-out": "No URL matches",
    "urls?folder=/garden/&down=1": "/garden/",
    "page?url=/": "Listed in",
    "tree": "garden/",
    "tree?folder=/garden/": " more",
    "audit": "Run the audit",
    "coverage": "Googlebot",
    "publish": "sitemap.xml",
    "settings": "Schedule",
}
_open = build_opener(ProxyHandler({})).open


def dashboard(scale: float) -> Iterator[Row]:
    """Every page of the dashboard, with searching and sorting."""
    count = round(1_000_000 * scale)
    log = generated(lists.write_log, count // 10, count, suffix=".log")
    with scratch() as folder:
        for command in ["build", table(count)], ["coverage", log]:
            finish(start([SITEMILL, *command, "-o", "out"], folder), folder)
        with _served(folder) as root:
            site = root + re.findall(r"sites/\w+/", _get(root))[0]
            _wait_until(lambda: "data-job" not in _get(site + "urls"))
            at_rest = _slowest(site)
            _open(Request(site + "build", b"", {"Origin": root.rsplit("/", 2)[0]})).close()
            busy = [_slowest(site)]
            while "data-job" in _get(site + "urls"):  # the build, then the sorting of its URLs
                busy.append(_slowest(site))
            if "No change" not in _get(site):
                raise BenchmarkError("The build from the dashboard did not go through.")
    for when, seconds in ("", at_rest), (", during a build", max(busy)):
        title = f"Slowest dashboard page, {count:,} URLs{when}"
        yield Row(title, Figures("sitemill", [seconds]), LIMIT, 1)


def _slowest(site: str) -> float:
    times = []
    for page, expected in PAGES.items():
        began = time.perf_counter()
        if expected not in _get(site + page):
            raise BenchmarkError(f"The dashboard's page {page!r} lacks {expected!r}.")
        times.append(time.perf_counter() - began)
    return max(times)


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    server = start([SITEMILL, "serve", "--no-browser", "--port", 0], folder)
    try:
        _wait_until(lambda: (folder / "stdout").read_text().endswith("\n"))
        yield (folder / "stdout").read_text().strip()
    finally:
        server.send_signal(signal.SIGINT)
        finish(server, folder)


def _wait_until(is_ready: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 300
    while not is_ready():
        if time.monotonic() > deadline:
            raise BenchmarkError("The dashboard did not get ready.")
        time.sleep(0.1)


def _get(url: str) -> str:
    with _open(url) as response:
        return response.read().decode()
