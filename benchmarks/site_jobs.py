"""Jobs on pages. Each takes the scale, and yields rows while its servers run."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from benchmarks import peers, servers, sites, verify
from benchmarks.commands import SITEMILL, all_pages, build, generated, wget2
from benchmarks.lists import BASE_URL
from benchmarks.measure import BenchmarkError, Command, Row
from sitemill.net.pace import CEILING

MANUALS = {
    "PostgreSQL": ("postgresql-doc-15", Path("/usr/share/doc/postgresql-doc-15/html")),
    "Python": ("python3.11-doc", Path("/usr/share/doc/python3.11/html")),
}


def crawl(scale: float) -> Iterator[Row]:
    """A first crawl from nginx."""
    pages, root = _site(20_000, scale)
    with servers.nginx(root) as url:
        yield Row(f"Crawl {pages:,} pages", _crawl(url, pages), wget2(url, pages), 3, 250)


def recrawl(scale: float) -> Iterator[Row]:
    """A second crawl, when nothing has changed."""
    pages, root = _site(20_000, scale)
    with servers.nginx(root) as url:
        first = _crawl(url, pages, name="first crawl")
        again = replace(first, name="sitemill", prepare=first.arguments)
        yield Row(f"Recrawl {pages:,} unchanged pages", again, wget2(url, pages), 1.5)
        yield Row(f"Recrawl {pages:,} unchanged pages", again, first, 0.5)


def folder(scale: float) -> Iterator[Row]:
    """The same pages, read from disk."""
    pages, root = _site(20_000, scale)
    with servers.nginx(root) as url:
        ours = build(all_pages(pages), root, "--base-url", BASE_URL)
        yield Row(f"Scan a folder of {pages:,} pages", ours, wget2(url, pages), 2.5)


def start(scale: float) -> Iterator[Row]:
    """What the smallest jobs cost."""
    usage = verify.prints("(?i)usage")
    usp = Command("usp --help", [peers.pypi("ultimate-sitemap-parser") / "usp", "--help"], usage)
    yield Row("`--help`", Command("sitemill", [SITEMILL, "--help"], usage), usp, 1)
    root = generated(sites.write_site, 10)
    yield Row(
        "Scan a folder of 10 pages", build(all_pages(10), root, "--base-url", BASE_URL), usp, 3
    )
    with servers.nginx(root) as url:
        yield Row("Crawl 10 pages", build(all_pages(10), url), usp, 3)


def manuals(scale: float) -> Iterator[Row]:
    """Two real sites."""
    for name, (package, root) in MANUALS.items():
        if not root.is_dir():
            raise BenchmarkError(f"There is no {root}. On Debian: apt-get install {package}")
        with servers.nginx(root) as url:
            ours = build(verify.lists_nearly_all(root), url, "--concurrency", 32)
            peer = wget2(url, int(0.98 * len(list(root.rglob("*.html")))))
            peer.exit_codes = 0, 8  # 8 is for a broken link
            yield Row(f"Crawl the {name} manual", ours, peer)


def tls(scale: float) -> Iterator[Row]:
    """TLS, HTTP/2 and gzip."""
    pages, root = _site(5_000, scale)
    with servers.nginx_with_tls(root) as (url, authority):
        ours = _crawl(url, pages, "--ca-file", authority)
        peer = wget2(url, pages, f"--ca-certificate={authority}", "--compression=gzip", "--no-ocsp")
        yield Row(f"Crawl {pages:,} pages over TLS, HTTP/2 and gzip", ours, peer)


def slow(scale: float) -> Iterator[Row]:
    """Default settings, on a server that takes 50 ms a page."""
    pages, root = _site(2_000, scale)
    with servers.slow_server(root, 0.05) as url:
        peer = replace(wget2(url, pages, threads=CEILING), name=f"wget2, {CEILING} at once")
        yield Row(f"Crawl {pages:,} pages of 50 ms each", build(all_pages(pages), url), peer)


def audit(scale: float) -> Iterator[Row]:
    """A crawl with every audit rule."""
    pages, root = _site(20_000, scale)
    with servers.nginx(root) as url:
        arguments = [SITEMILL, "audit", url, "--concurrency", 32, "--json"]
        ours = Command("sitemill", arguments, verify.prints(r'"indexable": ?(\d+)', pages))
        yield Row(f"Audit {pages:,} pages", ours, _crawl(url, pages, name="plain crawl"), 2, 500)


def cluster(scale: float) -> Iterator[Row]:
    """Two Dask workers on this machine. The memory is the coordinator's."""
    from distributed import LocalCluster

    pages, root = _site(20_000, scale)
    workers = LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with workers, servers.nginx(root) as url:
        ours = _crawl(url, pages, "--cluster", workers.scheduler_address)
        yield Row(
            f"Crawl {pages:,} pages on a cluster", ours, _crawl(url, pages, name="no cluster")
        )


def huge_site(scale: float) -> Iterator[Row]:
    """A million pages from a template. The scale rounds to a power of ten."""
    root, digits = generated(sites.write_template_site), max(4, 6 + round(math.log10(scale)))

    def crawl_all(url: str, pages: int, name: str) -> Command:
        check = verify.lists(lambda: chain("/", (f"/notes/{n}/" for n in range(1, pages))))
        return build(check, url, "--concurrency", 32, name=name)

    with (
        servers.nginx(root, sites.template_settings(digits)) as whole,
        servers.nginx(root, sites.template_settings(digits - 1)) as tenth,
    ):
        pages = 10**digits
        ours, other = crawl_all(whole, pages, "sitemill"), crawl_all(tenth, pages // 10, "a tenth")
        yield Row(f"Crawl {pages:,} pages", ours, other, 15, 500)


def _site(full_size: int, scale: float) -> tuple[int, Path]:
    pages = max(10, round(full_size * scale))
    return pages, generated(sites.write_site, pages)


def _crawl(url: str, pages: int, *options: object, name: str = "sitemill") -> Command:
    return build(all_pages(pages), url, "--concurrency", 32, *options, name=name)
