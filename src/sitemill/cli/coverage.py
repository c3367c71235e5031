"""sitemill coverage"""

from typing import Any

import click

from sitemill.cli import options
from sitemill.cli.console import progress_bar, show_json, warn

_SELECTIONS = ["not-indexed", "indexed", "unknown", "never-fetched", "changed", "all"]
_SHOWN = 50


@click.command()
@click.argument("files", nargs=-1, type=options.PATH, metavar="[LOG_OR_EXPORT]...")
@click.option(
    "--show",
    type=click.Choice(_SELECTIONS),
    help=f"The pages to list [table: the first {_SHOWN} not indexed; JSON and CSV: all].",
)
@click.option("--format", "form", type=click.Choice(["table", "json", "csv"]), help="[table]")
@click.option("--offline", is_flag=True, help="Ask Google's API nothing.")
@click.option("--reason", metavar="TEXT", help="The reason of a lone Table.csv, or 'indexed'.")
@click.option(
    "--verify-crawlers",
    type=click.Choice(["list", "dns"]),
    help="Count only hits from the crawlers' real addresses.",
)
@options.site
@options.as_json
def coverage(
    files: tuple[str, ...], show: Any, form: str | None, as_json: bool, **chosen: Any
) -> None:
    """Show which listed pages are not indexed, and why.

    Takes access logs and Search Console exports, and asks Google's API if an account is set up.
    What it learns is kept for later runs.
    """
    from sitemill.api.coverage import coverage, stored_pages
    from sitemill.cli.coverage_view import show_coverage, write_pages

    form = "json" if as_json else form or "table"
    limit = 0 if form == "csv" else _SHOWN if form == "table" and not show else None
    show, given = show or ("not-indexed" if form == "table" else "all"), options.given(chosen)
    with progress_bar() as progress:
        result = coverage(*files, show=show, limit=limit, progress=progress, **given)
    place = {name: given.get(name) for name in ("config", "output", "base_url", "state")}
    if form == "json":
        show_json(result)
    elif form == "csv":
        write_pages(stored_pages(show, **place))
    else:
        if limit and 0 < result.total.unknown <= min(_SHOWN, result.total.indexed):
            result.pages += stored_pages("unknown", **place)
        show_coverage(result, show)
    warn(result.warnings, result.failures)
    if result.failures:
        raise click.exceptions.Exit(3)
