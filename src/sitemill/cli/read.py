"""`sitemill read`"""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import click

from sitemill.cli import options
from sitemill.cli.console import warn

if TYPE_CHECKING:
    from sitemill.model.entry import Entry

_COLUMNS = "loc lastmod changefreq priority images videos news alternates".split()


@click.command()
@click.argument("targets", type=options.PATH, metavar="TARGET...", nargs=-1, required=True)
@click.option(
    "--format",
    "form",
    type=click.Choice(["lines", "jsonl", "csv"]),
    default="lines",
    help="URLs only (the default), or every field.",
)
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 03/04/2025.")
@options.fetching
@options.config
def read(targets: tuple[str, ...], form: str, **chosen: Any) -> None:
    """Print the URLs of sitemaps, feeds or a whole site.

    TARGET is a file, a folder, a sitemap's address, a site's address, or - for standard input.
    If anything cannot be read, the rest is printed and the exit code is 3.
    """
    from sitemill.api.read import read_sitemap
    from sitemill.cli.tabular import write_csv, write_jsonl, write_lines

    warnings: list[str] = []
    entries = read_sitemap(*targets, on_warning=warnings.append, **options.given(chosen))
    try:
        if form == "csv":
            write_csv(_COLUMNS, _rows(entries))
        elif form == "jsonl":
            write_jsonl(entries)
        else:
            write_lines(map(attrgetter("loc"), entries))
    finally:
        warn(warnings)


def _rows(entries: "Iterable[Entry]") -> Iterator[list[object]]:
    """A cell holds its extension's fields as JSON."""
    from msgspec.json import encode

    for e in entries:
        extras = (x and encode(x).decode() for x in (e.images, e.videos, e.news, e.alternates))
        yield [e.loc, e.lastmod, e.changefreq, e.priority, *(x or None for x in extras)]
