"""`sitemill init`"""

from typing import Any

import click

from sitemill.cli import options
from sitemill.cli.console import show, warn


@click.command(short_help="Write a commented sitemill.toml.")
@options.sources
@options.output
@options.base_url
@click.option("--query", metavar="SQL", help="The query for a database source.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def init(sources: tuple[str, ...], **chosen: Any) -> None:
    """Write a commented sitemill.toml, so that `sitemill build` needs no arguments."""
    import sitemill
    from sitemill.api.settings import load_settings

    path = sitemill.init(*sources, **chosen)
    show(
        f"Wrote {path}. {'Run' if sources else 'Name your sources in it and run'} `sitemill build`."
    )
    written = load_settings(path).sources
    warn(
        f"The password or key of {public} is not in the file, which may be shared. Set it in the "
        "environment (SITEMILL_AUTH for a site, PGPASSWORD for PostgreSQL), or add it by hand."
        for source, public in zip(sources, written, strict=True)
        if "://" in source and not source.startswith("sqlite") and public != source
    )
