"""`sitemill init`"""

from typing import Any

import click

from sitemill.cli.console import show


@click.command(short_help="Write a commented sitemill.toml.")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("-o", "--output", metavar="DIR", help="The folder that holds the sitemap.")
@click.option("--base-url", metavar="URL", help="The site's public address.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def init(sources: tuple[str, ...], **chosen: Any) -> None:
    """Write a commented sitemill.toml, so that `sitemill build` needs no arguments."""
    import sitemill

    path = sitemill.init(*sources, **chosen)
    show(
        f"Wrote {path}. {'Run' if sources else 'Name your sources in it and run'} `sitemill build`."
    )
