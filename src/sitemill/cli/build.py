"""`sitemill build`"""

import re
import time
from typing import TYPE_CHECKING, Any

import click

from sitemill.cli import options
from sitemill.cli.console import progress_bar, say, show, show_json, warn
from sitemill.cli.options import switch
from sitemill.model.errors import SettingsError, SitemillError

if TYPE_CHECKING:
    from sitemill.model.report import Report

_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400}
_NAP = 30  # seconds


def _interval(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([smhd])", text.lower())):
        raise click.BadParameter("write it like 30m, 6h or 1d")
    return max(float(match[1]) * _SECONDS[match[2]], 1)


@click.command(short_help="Gather URLs and publish the sitemap.")
@options.sources
@options.site
@switch("--gzip", "Compress the files; sitemap.xml becomes their index.")
@options.crawling
@click.option("--query", metavar="SQL", help="The query for a database source.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read 01/02/2024.")
@click.option("--encoding", metavar="NAME", help="The encoding of a list, if it is misread.")
@click.option("--content", metavar="CSS", help="The part of a page whose edits move its date.")
@click.option("--ignore", multiple=True, metavar="CSS", help="A part whose changes move nothing.")
@switch("--images", "List each page's images.")
@switch("--videos", "List each page's videos.")
@switch("--news", "Mark the articles of the last two days for Google News.")
@switch("--hreflang", "List each page's translations.")
@switch("--auto-priority", "Compute priority from depth and internal links.")
@switch("--auto-changefreq", "Compute changefreq from the changes seen so far.")
@switch("--html", "Also write sitemap.html, for people.")
@switch("--text", "Also write sitemap.txt.")
@switch("--feed", "Also write sitemap.atom, a feed of the latest changes.")
@click.option("--recent", type=int, metavar="DAYS", help="Also write sitemap-recent.xml.")
@switch("--robots", "Add the Sitemap line to the output's robots.txt.")
@click.option("--sitemap-url", metavar="URL", help="The output's address, if on another host.")
@switch("--per-host", "Write one sitemap for each host, each in its own folder.")
@click.option("--max-urls", type=int, metavar="N", help="The most URLs in one file [50000].")
@click.option("--force", is_flag=True, help="Publish even if many URLs would be lost.")
@click.option("--submit", is_flag=True, help="Then tell the search engines.")
@click.option("--every", callback=_interval, metavar="6h", help="Keep running; build this often.")
@click.option("-q", "--quiet", is_flag=True, help="Print only warnings and errors.")
@click.option("--testing", is_flag=True, hidden=True, expose_value=False)  # sitemap_gen.py's
@options.dry_run
@options.as_json
def build(sources: tuple[str, ...], every: float | None, **chosen: Any) -> None:
    """Gather URLs from each SOURCE and publish one sitemap.

    A SOURCE is a site's address, a folder, a list or table, a sitemap, a feed, an access log,
    a database URL (with --query), or - for standard input.

    \b
    sitemill build https://example.com -o /var/www/html
    sitemill build public --base-url https://example.com
    sitemill build urls.csv --gzip
    """
    if every is None:
        raise SystemExit(0 if _build_once(sources, **chosen) else 3)
    if chosen["force"] or "-" in sources:
        raise click.UsageError("--every goes with neither --force nor standard input.")
    due = time.time() + every
    _build_once(sources, **chosen)  # wrong settings end it here, at once
    while True:
        due = _wait(due, every, quiet=chosen["quiet"]) + every
        try:
            _build_once(sources, **chosen)
        except (SettingsError, OSError) as error:
            say(f"Error: {error}", "red")


def _wait(due: float, every: float, *, quiet: bool) -> float:
    """Sleeps until the next turn, skipping those that a long build ran into. Returns the time.

    It keeps looking at the clock, which goes on while the machine is suspended and may be set back.
    """
    due = time.time() + (due - time.time()) % every
    if not quiet:
        say(f"Next build at {time.strftime('%a %H:%M:%S', time.localtime(due))}.")
    while 0 < (left := due - time.time()) <= every:
        time.sleep(min(left, _NAP))
    return time.time()


def _build_once(
    sources: tuple[str, ...], *, submit: bool, quiet: bool, as_json: bool, **chosen: Any
) -> bool:
    """Says whether all went well."""
    import sitemill
    from sitemill.cli.summary import show_report

    settings = options.given(chosen)
    try:
        with progress_bar() as progress:
            report = sitemill.build(*sources, progress=progress, **settings)
    except sitemill.NotPublishedError as error:
        report = error.report
    except SettingsError:
        raise
    except SitemillError as error:
        report = sitemill.Report(failures=[str(error)])
    if as_json:
        show_json(report)
    quiet |= as_json
    show_report(report, quiet=quiet, submitting=submit)
    if submit and report.outcome in ("published", "unchanged"):
        return _submit(report.hosts or [report], settings, quiet=quiet) and report.complete
    return report.complete


def _submit(reports: list["Report"], settings: dict[str, Any], *, quiet: bool) -> bool:
    import sitemill
    from sitemill.cli.submit import show_submission

    all_ok = True
    for report in reports:
        if report.dry_run:
            say("Nothing is submitted in a dry run. `sitemill submit --dry-run` shows what waits.")
            continue
        settings |= {"state": report.state, "force": False}
        try:
            result = sitemill.submit(**settings)
        except SitemillError as error:
            say(f"Error: {error}", "red")
            all_ok = False
            continue
        if quiet and result.ok:
            warn(result.warnings)
        else:
            show_submission(result, say if quiet else show)
        all_ok &= result.ok
    return all_ok
