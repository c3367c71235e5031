"""What can be seen to be wrong before a source is read, which may take hours."""

import os
from pathlib import Path

from sitemill.inventory.judge import Judge, values_of
from sitemill.model.context import Context
from sitemill.model.errors import SitemillError
from sitemill.sources.recognize import Source

_ANY_SITE = "https://example.com/"


def check_settings(sources: list[Source], context: Context) -> None:
    """Raises what the later steps would, by trying them on nothing."""
    settings = context.settings
    Judge(context, _ANY_SITE, {url.loc: values_of(url) for url in settings.urls}, {}, None)
    if settings.html and settings.html_template:
        from sitemill.publish.site_index import site_index

        list(site_index([(_ANY_SITE, "Home")], _ANY_SITE, settings.html_template))
    for source in sources:
        if source.kind == "sql":
            from sitemill.sources.sql import checked_query

            checked_query(source.target, settings)


def check_writable(output: str) -> None:
    path = Path(output).absolute()
    nearest = next(folder for folder in (path, *path.parents) if os.path.exists(folder))
    if "://" not in output and not os.access(nearest, os.W_OK):
        raise SitemillError(
            f"Cannot write to {output}: {nearest} is read-only for this user. "
            "Make it writable, or choose another folder with -o."
        )
