"""Generated tables, sitemaps, feeds and logs, all about the same seeded entries."""

import csv
import json
import random
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from pathlib import Path

from benchmarks.sites import page_path

BASE_URL = "https://example.com"
FIELDS = ("loc", "lastmod", "changefreq", "priority")
PER_SITEMAP = 50_000
NON_ASCII = "/каталог/садовые-инструменты/園芸用品とアウトドア/größe-übersicht"

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
_START = datetime(2020, 1, 1, tzinfo=UTC)
_GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
_BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"

Row = tuple[str, str, str, str]


def rows(count: int, prefix: str = "") -> Iterator[Row]:
    """Entries of four fields, in no sorted order, each with a time of its own."""
    rng = random.Random(0)
    for number in range(count):
        yield (
            BASE_URL + prefix + page_path(number),
            (_START + timedelta(seconds=rng.randrange(150_000_000))).isoformat(),
            rng.choice(("daily", "weekly", "monthly", "yearly")),
            f"0.{rng.randint(1, 9)}",
        )


def write_table(path: Path, count: int, prefix: str = "") -> None:
    """A TSV, CSV or JSON Lines file, by the path's suffix. The first two have a header."""
    entries = rows(count, prefix)
    if path.suffix == ".jsonl":
        _write_lines(path, (json.dumps(dict(zip(FIELDS, row, strict=True))) for row in entries))
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(
            file, delimiter="\t" if path.suffix == ".tsv" else ",", lineterminator="\n"
        )
        writer.writerows(chain([FIELDS], entries))


def write_non_ascii_table(path: Path, count: int) -> None:
    write_table(path, count, NON_ASCII)


def write_sqlite(path: Path, count: int) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"CREATE TABLE page ({', '.join(FIELDS)})")
        database.executemany("INSERT INTO page VALUES (?, ?, ?, ?)", rows(count))


def write_parquet(path: Path, count: int) -> None:
    import pyarrow
    import pyarrow.parquet

    columns = zip(*rows(count), strict=True)
    pyarrow.parquet.write_table(pyarrow.table(list(columns), FIELDS), path)


def write_workbook(path: Path, count: int) -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in chain([FIELDS], rows(count)):
        sheet.append(row)
    book.save(path)


def write_rich_table(path: Path, count: int) -> None:
    """JSON Lines whose entries have two images each, and come in pairs of translations."""

    def lines() -> Iterator[str]:
        for loc, lastmod, *_ in rows(count // 2):
            versions = {"en": loc, "de": loc.replace(BASE_URL, BASE_URL + "/de")}
            for url in versions.values():
                images = [loc + "cover.jpg", loc + "detail.jpg"]
                yield json.dumps(
                    {"loc": url, "lastmod": lastmod, "images": images, "alternates": versions}
                )

    _write_lines(path, lines())


def write_sitemaps(folder: Path, count: int) -> None:
    """`sitemap.xml`, an index of `sitemap-N.xml` files."""
    folder.mkdir()
    entry = "<url>" + "".join(f"<{field}>%s</{field}>" for field in FIELDS) + "</url>"
    entries = (entry % row for row in rows(count))
    children = []
    while part := list(islice(entries, PER_SITEMAP)):
        name = f"sitemap-{len(children) + 1}.xml"
        _write_lines(folder / name, [f"{_XML}<urlset {_NAMESPACE}>", *part, "</urlset>"])
        children.append(f"<sitemap><loc>{BASE_URL}/{name}</loc></sitemap>")
    index = [f"{_XML}<sitemapindex {_NAMESPACE}>", *children, "</sitemapindex>"]
    _write_lines(folder / "sitemap.xml", index)


def write_feed(path: Path, count: int) -> None:
    entries = (
        f'<entry><id>{loc}</id><title>Post</title><link href="{loc}"/>'
        f"<updated>{at}</updated></entry>"
        for loc, at, *_ in rows(count)
    )
    opening = f'{_XML}<feed xmlns="http://www.w3.org/2005/Atom"><title>Field Notes</title>'
    _write_lines(path, chain([opening], entries, ["</feed>"]))


def write_log(path: Path, count: int, pages: int) -> None:
    """A combined log of visits to the first `pages` pages. Googlebot fetches every one."""

    def lines() -> Iterator[str]:
        rng = random.Random(0)
        for number in range(count):
            visitor = f"198.51.100.{rng.randrange(1, 255)}"
            page, status, referrer, agent = page_path(rng.randrange(pages)), 200, "-", _BROWSER
            kind = rng.random()
            if number % 5 == 0:
                visitor, page, agent = "66.249.66.1", page_path(number // 5 % pages), _GOOGLEBOT
            elif kind < 0.4:
                referrer, page = BASE_URL + page, rng.choice(("/style.css", "/photo.svg"))
            elif kind < 0.6:
                referrer = "https://www.google.com/"
            elif kind < 0.63:
                page, status = "/wp-login.php", 404
            time = (_START + timedelta(days=1800, seconds=number)).strftime("%d/%b/%Y:%H:%M:%S %z")
            yield (
                f'{visitor} - - [{time}] "GET {page} HTTP/1.1" {status} '
                f'{rng.randrange(24_000, 26_000)} "{referrer}" "{agent}"'
            )

    _write_lines(path, lines())


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)
