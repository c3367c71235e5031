"""`sitemill serve`"""

import click

from sitemill.cli.console import say, show
from sitemill.model.errors import needs_extra


@click.command(short_help="Open the dashboard in your browser.")
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help="The port on 127.0.0.1 [default: 8765, or a free one].",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--state",
    "states",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="Also show the site of this state file.",
)
def serve(port: int | None, no_browser: bool, states: tuple[str, ...]) -> None:
    """Serve the dashboard to this computer only, until you press Ctrl-C.

    It shows every site that you have built, and builds new ones.
    """
    with needs_extra("web"):
        from sitemill.web import server

    def announce(link: str) -> None:
        show(link)
        say("This link opens your dashboard; keep it to yourself. Press Ctrl-C to stop.")

    server.serve(port, states=states, on_ready=announce, browser=not no_browser)
