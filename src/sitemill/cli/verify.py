"""sitemill verify"""

from typing import Any

import click

from sitemill.cli import options
from sitemill.cli.console import show, show_json


@click.command()
@click.argument("engine", type=click.Choice(["google", "bing"], False), default="google")
@click.option(
    "--method",
    type=click.Choice(["file", "meta", "dns"], False),
    default="file",
    help="A file on the site (the default), a tag in its home page, or a DNS record.",
)
@click.option(
    "--owner",
    "owners",
    multiple=True,
    metavar="EMAIL",
    help="A Google account to make an owner too, such as your own.",
)
@options.site
@options.as_json
def verify(engine: str, as_json: bool, **chosen: Any) -> None:
    """Prove to Google or Bing that the site is yours.

    The first run gets the proof. Deploy it, and a second run completes the verification.
    """
    from sitemill.api.verify import verify

    result = verify(engine, **options.given(chosen))
    if as_json:
        show_json(result)
    else:
        show(result.message, "green" if result.verified else None)
    if not result.verified:
        raise click.exceptions.Exit(3)
