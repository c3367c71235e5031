"""Options that several commands share, and their way into the library."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def switch(name: str, help: str) -> Callable[[F], F]:
    """A flag that leaves the settings file's value alone unless it is given."""
    return click.option(name, is_flag=True, default=None, help=help)


def _headers(ctx: click.Context, param: click.Parameter, lines: tuple[str, ...]) -> dict[str, str]:
    if any(":" not in line for line in lines):
        raise click.BadParameter("write it as 'Name: value'")
    return {name.strip(): value.strip() for name, _, value in (h.partition(":") for h in lines)}


PATH = click.Path(readable=False)  # checks nothing, and lets the shell complete file names

sources = click.argument("sources", nargs=-1, type=PATH, metavar="[SOURCE]...")
output = click.option(
    "-o", "--output", type=PATH, metavar="DIR", help="The folder that holds the sitemap."
)
base_url = click.option("--base-url", metavar="URL", help="The site's public address.")
config = click.option(
    "--config", type=PATH, metavar="FILE", help="Settings file [default: sitemill.toml]."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
dry_run = click.option("--dry-run", is_flag=True, help="Show what would happen; change nothing.")
site = together(
    output,
    base_url,
    click.option(
        "--state",
        type=click.Path(dir_okay=False, readable=False),
        metavar="FILE",
        help="The state file [default: in your state folder].",
    ),
    config,
)
fetching = together(
    click.option(
        "--concurrency", type=int, metavar="N", help="A fixed number of requests at once."
    ),
    click.option("--timeout", type=float, metavar="SECONDS", help="For a whole request [30]."),
    click.option("--auth", metavar="USER:PASSWORD", help="Basic auth; or set SITEMILL_AUTH."),
    click.option(
        "--header",
        "headers",
        multiple=True,
        callback=_headers,
        metavar="'NAME: VALUE'",
        help="An extra header, sent to the site only.",
    ),
    click.option("--user-agent", metavar="TEXT", help="The User-Agent header to send."),
    click.option("--proxy", metavar="URL", help="Fetch through this proxy."),
    click.option("--ca-file", metavar="FILE", help="Trust the certificates in this file."),
)
crawling = together(
    click.option("--include", multiple=True, metavar="GLOB", help="Keep only URLs that match."),
    click.option("--exclude", multiple=True, metavar="GLOB", help="Leave out URLs that match."),
    click.option("--max-pages", type=int, metavar="N", help="Stop the crawl after N pages."),
    click.option("--max-depth", type=int, metavar="N", help="Follow links N clicks deep."),
    switch("--render", "Run each page's JavaScript in Chromium."),
    click.option("--cluster", metavar="ADDRESS", help="Fetch on this Dask scheduler's workers."),
    fetching,
)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, as keywords for the library, with the settings file."""
    from sitemill.api.settings import find_config

    chosen = {name: value for name, value in options.items() if value not in (None, (), {})}
    return {"config": find_config(), **chosen}
