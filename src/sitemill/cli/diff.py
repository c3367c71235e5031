"""`sitemill diff`"""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from sitemill.cli import options
from sitemill.cli.console import progress_bar, say, show_json, warn

if TYPE_CHECKING:
    from sitemill.api.diff import Difference

_SIGNS = {"added": "+", "changed": "~", "removed": "-"}


@click.command()
@click.argument("old", type=options.PATH, required=False)
@click.argument("new", type=options.PATH, required=False)
@options.as_json
@options.site
@options.fetching
def diff(old: str | None, new: str | None, as_json: bool, **chosen: Any) -> None:
    """Show what was added, changed and removed.

    OLD and NEW are anything that `read` takes. Without them, the last build's changes are shown.
    The exit code is 1 if there are differences.
    """
    from sitemill.api.diff import diff as compare
    from sitemill.cli.tabular import write_lines

    with progress_bar() as progress:
        result = compare(old, new, progress=progress, **options.given(chosen))
    warn(result.warnings)
    if as_json:
        show_json(result)
    elif result.differences:
        with suppress(click.exceptions.Exit):  # a closed pipe must not pass for "no differences"
            write_lines(map(_line, result.differences))
        say(f"{result.added:,} added, {result.changed:,} changed, {result.removed:,} removed.")
    else:
        say("No differences." if old else "The last build changed nothing.")
    raise SystemExit(1 if result.differences else 0)


def _line(difference: "Difference") -> str:
    details = [
        f"{name} {'none' if old is None else old} -> {'none' if new is None else new}"
        if name in ("lastmod", "changefreq", "priority")
        else name
        for name, (old, new) in difference.fields.items()
    ]
    if not details and difference.kind == "changed" and difference.lastmod:
        details = [f"lastmod {difference.lastmod}"]
    return f"{_SIGNS[difference.kind]} {difference.loc}  {', '.join(details)}".rstrip()
