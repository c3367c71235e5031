"""sitemill submit"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from sitemill.cli import options
from sitemill.cli.console import progress_bar, say, show, show_json, warn
from sitemill.model.notes import counted

if TYPE_CHECKING:
    from sitemill.model.submission import SitemapStatus, Submission

_NAMES = {"indexnow": "IndexNow", "websub": "WebSub"}
_SHOWN = 100


@click.command()
@click.argument("engines", nargs=-1, metavar="[ENGINE]...")
@click.option("--all", "everything", is_flag=True, help="Send every listed URL, changed or not.")
@click.option("--ping", multiple=True, metavar="URL", help="An address that takes ?sitemap=.")
@click.option("--force", is_flag=True, help="Skip the check that the live sitemap is current.")
@options.dry_run
@options.site
@options.as_json
def submit(engines: tuple[str, ...], as_json: bool, **chosen: Any) -> None:
    """Tell search engines what changed. Run it after deploying.

    ENGINE is indexnow, google, bing, websub or ping. With none, all that are set up are told.
    IndexNow reaches Bing, Yandex and others, and needs no account.
    """
    from sitemill.api.submit import submit

    with progress_bar() as progress:
        result = submit(*engines, progress=progress, **options.given(chosen))
    if as_json:
        show_json(result)
    else:
        show_submission(result)
    if not result.ok:
        raise click.exceptions.Exit(3)


def show_submission(result: "Submission", tell: Callable[..., None] = show) -> None:
    """`tell` prints what went well."""
    if result.hosts:
        for host in result.hosts:
            tell(host.sitemap)
            show_submission(host, tell)
        return
    for delivery in result.deliveries:
        name, line = _NAMES.get(delivery.engine, delivery.engine.title()), delivery.message
        line = line if line.startswith(name) else f"{name}: {line}"
        if delivery.outcome == "failed":
            say(line, "red")
        else:
            tell(line)
        for url in delivery.urls[:_SHOWN]:
            tell(f"  {url}")
        if len(delivery.urls) > _SHOWN:
            tell(f"  ... and {delivery.waiting - _SHOWN:,} more")
        for status in delivery.sitemaps:
            tell(f"  {status.url}: {_described(status)}", "red" if status.errors else None)
    warn(result.warnings)


def _described(status: "SitemapStatus") -> str:
    counts = (status.urls, "URL"), (status.errors, "error"), (status.warnings, "warning")
    read = f"last read {status.downloaded[:10]}" if status.downloaded else "not read yet"
    return ", ".join([status.status, *(counted(n, noun) for n, noun in counts if n), read])
