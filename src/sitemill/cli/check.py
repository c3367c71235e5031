"""`sitemill check`"""

from typing import Any

import click

from sitemill.cli import options
from sitemill.cli.console import progress_bar, say
from sitemill.cli.findings import SHOWN_OF_A_RULE, formats, show_findings, tally
from sitemill.model.notes import counted


@click.command()
@click.argument("targets", type=options.PATH, metavar="TARGET...", nargs=-1, required=True)
@click.option("--live", is_flag=True, help="Also fetch every listed page.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--skip", multiple=True, metavar="RULE", help="Leave this rule out.")
@click.option("--all", "every", is_flag=True, help="List every finding; group no repeats.")
@click.option("--base-url", metavar="URL", help="Where local files will be published.")
@formats
@options.fetching
@options.config
def check(
    targets: tuple[str, ...], strict: bool, every: bool, form: str, as_json: bool, **chosen: Any
) -> None:
    """Validate sitemaps or a robots.txt.

    TARGET is anything that `read` takes. A local file is checked without any request, unless
    --live is given. The exit code is 1 if there are errors.
    """
    from sitemill.api.check import check as validate

    with progress_bar() as progress:
        report = validate(*targets, grouped=not every, progress=progress, **options.given(chosen))
    form, most = "json" if as_json else form, None if every else SHOWN_OF_A_RULE
    show_findings(report.findings, form, report=report, most=most)
    verdict = "Incomplete" if not report.complete else "Not valid" if report.errors else "Valid"
    scope = f" Checked {counted(report.urls, 'URL')} in {counted(report.files, 'sitemap')}."
    found = tally(report.findings)
    if form != "json":
        say(
            f"{verdict}{found and f': {found}'}.{scope if report.files else ''}",
            "green" if verdict == "Valid" else "red",
        )
    failed = report.errors or (strict and report.warnings)
    raise SystemExit(3 if not report.complete else 1 if failed else 0)
