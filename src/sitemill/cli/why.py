"""`sitemill why`"""

from typing import TYPE_CHECKING, Any

import click

from sitemill.cli import options
from sitemill.cli.console import show, show_json

if TYPE_CHECKING:
    from sitemill.model.report import Sighting

_CHANGES_SHOWN = 10


@click.command(short_help="Say why a URL is or is not listed.")
@click.argument("url")
@options.site
@options.as_json
def why(url: str, as_json: bool, **chosen: Any) -> None:
    """Say why URL is or is not listed, where it was found, and where its date comes from.

    URL may be a path such as /about/, a page of the staging site, or a file of the folder.
    """
    import sitemill

    answer = sitemill.why(url, **options.given(chosen))
    if as_json:
        show_json(answer)
        return
    show(answer.url)
    show(answer.text, "green" if answer.listed else "yellow")
    rows = [
        ("Lastmod", answer.lastmod or (answer.listed and "none")),
        ("Date from" if answer.lastmod else "No date", answer.dated_by),
        ("Changefreq", answer.changefreq),
        ("Priority", answer.priority),
        *(("Found", _place(sighting)) for sighting in answer.sightings),
        *(
            ("History", f"{c.at[:16].replace('T', ' ')} {c.kind}")
            for c in answer.history[:_CHANGES_SHOWN]
        ),
        *(("Similar", other) for other in answer.similar),
    ]
    for label, value in rows:
        if value:
            show(f"  {label + ':':<12}{value}")


def _place(sighting: "Sighting") -> str:
    if isinstance(sighting.found_on, int):
        unit = "row" if sighting.kind == "sql" else "line"
        return f"in {sighting.source}, {unit} {sighting.found_on}"
    if sighting.kind == "folder":
        return f"as {sighting.found_on} in {sighting.source}"
    if sighting.kind == "site":
        return (
            f"on {sighting.found_on}" if sighting.found_on else f"in the crawl of {sighting.source}"
        )
    return f"in {sighting.source}"
