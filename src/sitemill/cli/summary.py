"""The closing summary of a build."""

from sitemill.cli.console import show, warn
from sitemill.model.notes import counted
from sitemill.model.report import Example, LeftOut, Report

_FILES_SHOWN = 5
_LINKS_SHOWN = 10


def show_report(report: Report, *, quiet: bool, submitting: bool) -> None:
    for part in report.hosts or [report]:
        if not quiet:
            _summary(part)
            _next_steps(part, submitting=submitting)
        warn(part.warnings)
    warn(report.warnings if report.hosts else (), report.failures)


def _summary(report: Report) -> None:
    done = report.outcome in ("published", "unchanged")
    if report.listed:
        changes = {"added": report.added, "changed": report.changed, "removed": report.removed}
        counts = ", ".join(f"{count:,} {kind}" for kind, count in changes.items() if count)
        verb = "Listed" if done and not report.dry_run else "Would list"
        is_first = report.added == report.listed and not report.removed
        since = "" if is_first else counts or "no change" * (report.outcome == "unchanged")
        show(
            f"{verb} {counted(report.listed, 'URL')}{since and f' ({since})'}.",
            "green" if done else None,
        )
    if report.outcome == "held" and report.lost:
        _groups("Would remove", report.lost)
    elif report.left_out:
        _groups("Left out", report.left_out)
    if report.broken_links:
        show("Broken links:", "yellow")
        for link in report.broken_links[:_LINKS_SHOWN]:
            show(f"  {link.loc}  (linked from {link.found_on})")
        if len(report.broken_links) > _LINKS_SHOWN:
            show("  ... `sitemill audit` lists them all.")
    if done:
        _files(report)


def _groups(heading: str, groups: list[LeftOut]) -> None:
    show(f"{heading} {counted(sum(group.count for group in groups), 'URL')}:")
    width = len(f"{groups[0].count:,}")
    for group in groups:
        show(f"  {group.count:>{width},} {group.text}")
        for example in group.examples[:2]:
            show(f"  {'':{width}}   {_example(example)}")


def _example(example: Example) -> str:
    return f"{example.loc}  ({example.detail})" if example.detail else example.loc


def _files(report: Report) -> None:
    wrote, removed = ("Would write", "Would delete") if report.dry_run else ("Wrote", "Deleted")
    for verb, names in (wrote, report.written), (removed, report.deleted):
        if names:
            more = len(names) - _FILES_SHOWN
            shown = ", ".join(sorted(names, key=lambda name: (len(name), name))[:_FILES_SHOWN])
            show(f"{verb} {shown}{f' and {more:,} more' if more > 0 else ''} in {report.output}")
    if report.outcome == "unchanged":
        show(f"The files in {report.output} are up to date.")


def _next_steps(report: Report, *, submitting: bool) -> None:
    if report.outcome == "published" and not (report.dry_run or submitting):
        show(
            "Next: upload or deploy that, unless your site is served from there.\nOnce "
            f"{report.sitemap} opens in a browser, run `sitemill submit`."
        )
    for step in report.next_steps:
        show(step)
