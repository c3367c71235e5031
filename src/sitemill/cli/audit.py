from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sitemill.cli import options as shared
from sitemill.cli.console import progress_bar, say, show, show_json, warn
from sitemill.cli.findings import show_findings, tally
from sitemill.model.errors import SitemillError
from sitemill.model.notes import counted

if TYPE_CHECKING:
    from sitemill.model.audit import AuditReport, PageAudit

_SHOWN = 5  # findings of a rule
_FINDING_COLUMNS = "rule", "severity", "url", "message", "fix", "count"
_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command()
@click.argument("source", required=False)
@click.option("--html", "html_file", type=_FILE, help="Write a report that needs no other file.")
@click.option("--pages", "pages_file", type=_FILE, help="Write each page's figures as CSV.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv", "github"]),
    default="text",
    help="Text (the default), JSON, CSV, or annotations for GitHub Actions.",
)
@shared.as_json
@click.option("--all", "every", is_flag=True, help="List every finding; group no repeats.")
@click.option("--page", metavar="URL", help="Show one page of the last audit, with its links in.")
@click.option("--skip", multiple=True, metavar="RULE", help="Leave this rule out.")
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "info"]),
    help="The least severity that makes the exit code 1 [default: error].",
)
@shared.switch("--external", "Also try the links to other sites.")
@shared.site
@shared.crawling
def audit(
    source: str | None,
    html_file: Path | None,
    pages_file: Path | None,
    form: str,
    as_json: bool,
    every: bool,
    page: str | None,
    **options: Any,
) -> None:
    """See a site as a search engine does, and learn what to mend.

    SOURCE is a site's address or a folder of pages; by default, that of sitemill.toml or of
    the last build. Nothing is published.
    """
    from sitemill.api import audit as api

    form, given = "json" if as_json else form, shared.given(options)
    if page:
        if source or html_file or pages_file:
            raise click.UsageError("--page shows the last audit. Give it no SOURCE and no file.")
        _show_page(api.page_audit(page, config=given["config"], state=given.get("state")), form)
        return
    for path in filter(None, (html_file, pages_file)):
        if not path.parent.is_dir():
            raise click.UsageError(f"There is no folder {path.parent} to write {path.name} in.")
    with progress_bar() as progress:
        report = api.audit(source, grouped=not every, progress=progress, **given)
    _show(report, form, every=every)
    warn(report.warnings, report.failures)
    found = tally(report.findings) or "nothing to mend"
    partly = "" if report.complete else "Incomplete. "
    say(
        f"{partly}Audited {counted(report.indexable, 'page')} of {report.site}: {found}.",
        "green" if report.passed and report.complete else "red",
    )
    if html_file:
        _save(html_file, api.html_report(report).encode(errors="replace"))
    if pages_file:
        _save(pages_file, _pages_as_csv(report))
    raise SystemExit(3 if not report.complete else 0 if report.passed else 1)


def _show(report: "AuditReport | PageAudit", form: str, *, every: bool) -> None:
    if form == "csv":
        from operator import attrgetter

        from sitemill.cli.tabular import write_csv

        write_csv(_FINDING_COLUMNS, map(attrgetter(*_FINDING_COLUMNS), report.findings))
    elif form == "json":
        show_json(report)
    else:
        from msgspec.structs import replace

        once = [replace(finding, count=1) for finding in report.findings]  # messages tell the count
        show_findings(once, form, most=None if every else _SHOWN)


def _show_page(found: "PageAudit", form: str) -> None:
    page = found.page
    if form == "text":
        figures = {
            "Title": page.title,
            "Not indexable": page.reason,
            "Words": page.words and f"{page.words:,}",
            "Leading terms": page.terms.replace(" ", ", "),
            "Found in": page.terms_in.replace(" ", ", "),
            "Clicks from home": "no way" if page.depth is None else str(page.depth),
            "PageRank": page.rank and f"{page.rank:.2f} (the average page has 1)",
            "Links": f"{page.links_in:,} in, {page.links_out:,} out",
        }
        show(page.url)
        for name, value in figures.items():
            if value:
                show(f"  {name + ':':<18}{value}")
        show("\nLinked from:" if found.links_in else "")
        for link in found.links_in:
            show(f"  {link.url}  " + ", ".join(f'"{text}"' for text in link.anchors))
        if more := page.links_in - len(found.links_in):
            show(f"  ... and {more:,} more")
        show()
    _show(found, form, every=True)


def _pages_as_csv(report: "AuditReport") -> bytes:
    from msgspec.structs import astuple

    from sitemill.cli.tabular import as_csv
    from sitemill.model.audit import AuditedPage

    return as_csv([AuditedPage.__struct_fields__, *map(astuple, report.pages)])


def _save(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise SitemillError(
            f"Cannot write {path}: {error.strerror}. Choose another place."
        ) from error
    say(f"Wrote {path}")
