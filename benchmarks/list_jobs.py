"""Jobs on lists, sitemaps and logs. Each takes the scale, and yields rows."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from benchmarks import lists, peers, servers, sites, verify
from benchmarks.commands import (
    PROGRAMS,
    SITEMILL,
    all_pages,
    build,
    generated,
    npm_sitemap,
    sitemaps,
    table,
)
from benchmarks.measure import Command, Row

MILLION = 1_000_000
QUERY = "--query", "SELECT loc, lastmod, changefreq, priority FROM page"


def write(scale: float) -> Iterator[Row]:
    """`write_sitemap` with gzip."""
    count = round(MILLION * scale)
    source, check = table(count), all_pages(count)
    ours = Command("sitemill", [sys.executable, PROGRAMS / "write_sitemill.py", source], check)
    peer = npm_sitemap(check, source, "gzip")
    yield Row(f"`write_sitemap`, {count:,} entries, gzip", ours, peer, 0.5)


def tsv(scale: float) -> Iterator[Row]:
    """`build` of a table, state included."""
    count = round(MILLION * scale)
    source, check = table(count), all_pages(count)
    title, first = f"Build {count:,} rows of TSV", build(check, source, name="first build")
    yield Row(title, first, npm_sitemap(check, source, "piped"), 0.75)
    yield Row(title, first, npm_sitemap(check, source))
    yield Row(f"{title}, unchanged", replace(first, prepare=first.arguments), first)


def read(scale: float) -> Iterator[Row]:
    """`read_sitemap`."""
    count = round(MILLION * scale)
    files, check = sitemaps(count), verify.prints(rf"^{count}$")
    ours = Command("sitemill", [sys.executable, PROGRAMS / "read_sitemill.py", *files], check)
    python = peers.pypi("scrapy") / "python"
    peer = Command("scrapy", [python, PROGRAMS / "read_scrapy.py", *files], check)
    yield Row(f"`read_sitemap`, {count:,} entries", ours, peer, 0.33, 300)


def check(scale: float) -> Iterator[Row]:
    """`check` with every offline rule."""
    count = round(MILLION * scale)
    files, schema = sitemaps(count), peers.npm_sitemap() / "schema" / "sitemap.xsd"
    ours = Command(
        "sitemill", [SITEMILL, "check", *files, "--json"], verify.prints(r'"urls": ?(\d+)', count)
    )
    xmllint = [peers.system("xmllint", "libxml2-utils"), "--noout", "--sax", "--schema", schema]
    valid = verify.prints(rf"\A(?:.* validates\n){{{len(files)}}}\Z", stream="stderr")
    yield Row(f"Check {count:,} entries", ours, Command("xmllint", [*xmllint, *files], valid), 1.5)


def unusual(scale: float) -> Iterator[Row]:
    """Long non-ASCII URLs, and entries with images and hreflang."""
    pairs = round(100_000 * scale)
    count = 2 * pairs
    source = generated(lists.write_non_ascii_table, count, suffix=".tsv")
    check = all_pages(count, lists.NON_ASCII)
    yield Row(f"Build {count:,} non-ASCII URLs", build(check, source), npm_sitemap(check, source))

    def paths() -> Iterator[str]:
        return (prefix + sites.page_path(n) for n in range(pairs) for prefix in ("", "/de"))

    source = generated(lists.write_rich_table, count, suffix=".jsonl")
    check = verify.lists(paths, lastmod=count, image=2 * count, link=2 * count)
    title = f"Build {count:,} entries with images and hreflang"
    yield Row(title, build(check, source), npm_sitemap(check, source))


def files(scale: float) -> Iterator[Row]:
    """Each kind of file at two sizes, beside a CSV of as many rows."""
    for name, full_size, make in [
        ("JSON Lines", MILLION, lambda n: [table(n, ".jsonl")]),
        ("sitemaps", MILLION, sitemaps),
        ("Parquet", MILLION, lambda n: [generated(lists.write_parquet, n, suffix=".parquet")]),
        ("xlsx", 100_000, lambda n: [generated(lists.write_workbook, n, suffix=".xlsx")]),
        ("Atom", 100_000, lambda n: [generated(lists.write_feed, n, suffix=".atom")]),
    ]:
        for count in _two_sizes(full_size * scale):
            ours = build(all_pages(count), *make(count))
            yield Row(f"Build {count:,} rows of {name}", ours, _csv(count))


def databases(scale: float) -> Iterator[Row]:
    """SQLite and PostgreSQL at two sizes."""
    for count in _two_sizes(MILLION * scale):
        url = f"sqlite:///{generated(lists.write_sqlite, count, suffix='.sqlite')}"
        yield Row(
            f"Build {count:,} rows of SQLite", build(all_pages(count), url, *QUERY), _csv(count)
        )
        with _postgresql(count) as url:
            ours = build(all_pages(count), url, *QUERY)
            ratio = 1.5 if count == MILLION else None
            yield Row(f"Build {count:,} rows of PostgreSQL", ours, _csv(count), ratio, 300)


def log(scale: float) -> Iterator[Row]:
    """An access log at two sizes. Its pages are fetched too."""
    for lines in _two_sizes(MILLION * scale):
        with _log_source(lines) as ours:
            yield Row(f"Build {lines:,} lines of log", ours, _csv(lines), 1.5, 300)


def coverage(scale: float) -> Iterator[Row]:
    """Which listed pages the crawlers fetched, by an access log."""
    lines = round(MILLION * scale)
    count = lines // 10
    visits = generated(lists.write_log, lines, count, suffix=".log")
    arguments = [SITEMILL, "coverage", visits, "-o", "out", "--json", "--show", "never-fetched"]
    listed = build(all_pages(count), table(count)).arguments
    ours = Command("sitemill", arguments, verify.prints(r'"fetched": ?(\d+)', count), listed)
    with _log_source(lines, "log source") as other:
        yield Row(f"Coverage of {count:,} URLs by {lines:,} lines of log", ours, other, 1, 300)


def huge_list(scale: float) -> Iterator[Row]:
    """Ten million URLs from a TSV file."""
    tenth, count = _two_sizes(10 * MILLION * scale)
    other = build(all_pages(tenth), table(tenth), name="a tenth")
    yield Row(f"Build {count:,} rows of TSV", build(all_pages(count), table(count)), other, 15, 500)


def huge_database(scale: float) -> Iterator[Row]:
    """Ten million URLs from PostgreSQL."""
    tenth, count = _two_sizes(10 * MILLION * scale)
    with _postgresql(count) as whole, _postgresql(tenth) as part:
        ours = build(all_pages(count), whole, *QUERY)
        other = build(all_pages(tenth), part, *QUERY, name="a tenth")
        yield Row(f"Build {count:,} rows of PostgreSQL", ours, other, 15, 500)


def huge_history(scale: float) -> Iterator[Row]:
    """Years of daily builds, for the size of the state."""
    count = round(10_000 * scale)

    def daily(name: str, days: int) -> Command:
        arguments = [sys.executable, PROGRAMS / "daily_builds.py", count, days]
        return Command(name, arguments, verify.prints(rf"^{count}$"))

    for span, days in ("a day", 1), ("a year", 365), ("three years", 1_095):
        title = f"Build {count:,} URLs daily for {span}"
        yield Row(title, daily("sitemill", days), daily("one build", 1))


def _two_sizes(count: float) -> tuple[int, int]:
    return round(count / 10), round(count)


def _csv(count: int) -> Command:
    return build(all_pages(count), table(count, ".csv"), name="CSV")


@contextmanager
def _log_source(lines: int, name: str = "sitemill") -> Iterator[Command]:
    pages = max(10, lines // 500)
    with servers.nginx(generated(sites.write_site, pages)) as url:
        visits = generated(lists.write_log, lines, pages, suffix=".log")
        yield build(all_pages(pages), visits, "--base-url", url, name=name)


@contextmanager
def _postgresql(count: int) -> Iterator[str]:
    """A server whose table `page` has so many rows."""
    from tests.support.databases import postgresql

    with postgresql() as database:
        columns = "loc text, lastmod timestamptz, changefreq text, priority real"
        database.run(f"CREATE UNLOGGED TABLE page ({columns})")
        with database.engine.begin() as connection, table(count).open("rb") as file:
            cursor = connection.connection.cursor()
            with cursor.copy("COPY page FROM STDIN (HEADER)") as copy:
                shutil.copyfileobj(file, copy)
        yield database.url
