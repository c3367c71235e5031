"""Shows findings: as text grouped by rule, as JSON, or as GitHub annotations."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from sitemill.cli.console import show, show_json
from sitemill.cli.options import as_json, together
from sitemill.model.notes import counted

if TYPE_CHECKING:
    from sitemill.model.finding import Finding

SHOWN_OF_A_RULE = 10
_COLORS = {"error": "red", "warning": "yellow", "info": "cyan"}

formats = together(
    click.option(
        "--format",
        "form",
        type=click.Choice(["text", "json", "github"]),
        default="text",
        help="Text (the default), JSON, or annotations for GitHub Actions.",
    ),
    as_json,
)


def show_findings(
    findings: "Sequence[Finding]",
    form: str = "text",
    *,
    report: object = None,
    most: int | None = SHOWN_OF_A_RULE,
) -> None:
    """`report`, which must have `findings`, is what JSON shows. Text shows `most` of a rule."""
    if form == "json":
        show_json(report or {"findings": findings})
    elif form == "github":
        for finding in findings:
            show(_annotation(finding))
    else:
        groups: dict[tuple[str, str], list[Finding]] = {}
        for finding in sorted(findings, key=lambda f: list(_COLORS).index(f.severity)):
            groups.setdefault((finding.severity, finding.rule), []).append(finding)
        for group in groups.values():
            _show_group(group, group[:most])


def tally(findings: "Sequence[Finding]") -> str:
    """Such as "2 errors, 1 warning". Empty if there is nothing."""
    nouns = {"error": "error", "warning": "warning", "info": "note"}
    counts = {s: sum(f.count for f in findings if f.severity == s) for s in nouns}
    return ", ".join(counted(count, nouns[s]) for s, count in counts.items() if count)


def _show_group(group: "list[Finding]", shown: "list[Finding]") -> None:
    first, total = group[0], sum(finding.count for finding in group)
    times = f" ({total:,} times)" if total > 1 else ""
    show(f"{first.severity}: {first.rule}{times}", _COLORS[first.severity])
    one_fix = all(finding.fix == first.fix for finding in shown)
    for finding in shown:
        line = f":{finding.line}" if finding.line else ""
        show(f"  {finding.url}{line}: {finding.message}".replace("\n", " "))
        if not one_fix:
            show(f"    Fix: {finding.fix}")
    if total > len(shown):
        show(f"  ... and {total - len(shown):,} more")
    show(f"  Fix: {first.fix}\n" if one_fix else "")


def _annotation(finding: "Finding") -> str:
    level = "notice" if finding.severity == "info" else finding.severity
    is_file = "://" not in finding.url
    place = {"file": finding.url, "line": finding.line} if is_file else {}
    properties = ",".join(
        f"{name}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in {**place, "title": finding.rule}.items()
        if value
    )
    address = "" if is_file else f"{finding.url}{f':{finding.line}' if finding.line else ''}: "
    more = f" ({finding.count - 1:,} more like it.)" if finding.count > 1 else ""
    return f"::{level} {properties}::" + _escape(f"{address}{finding.message}{more} {finding.fix}")


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
