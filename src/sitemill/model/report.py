"""What a build did, and what it found out."""

from typing import Literal

from msgspec import Struct

from sitemill.model.errors import SitemillError
from sitemill.model.reason import Reason

EXAMPLES = 3
Outcome = Literal["published", "unchanged", "held", "failed"]


class Example(Struct):
    loc: str
    detail: str = ""
    found_on: str = ""


class Sighting(Struct):
    """What one source says of a URL."""

    source: str
    kind: str
    found_on: str | int | None
    reason: str | None
    detail: str | None
    lastmod: str | None
    dated_by: str | None
    title: str | None


class Change(Struct):
    at: str
    kind: str  # added, changed or removed
    lastmod: str | None


class LeftOut(Struct):
    """The URLs that are not listed for one reason."""

    reason: str
    text: str
    count: int
    examples: list[Example]


def tally(groups: list[LeftOut], reason: Reason, example: Example) -> None:
    """Counts one more URL under its reason."""
    group = next((group for group in groups if group.reason == reason), None)
    if group is None:
        groups.append(group := LeftOut(reason.value, reason.text, 0, []))
    group.count += 1
    if group.count <= EXAMPLES:
        group.examples.append(example)


class Report(Struct):
    outcome: Outcome = "failed"
    dry_run: bool = False
    sitemap: str = ""  # the public address of sitemap.xml
    output: str = ""
    state: str = ""
    listed: int = 0
    added: int = 0
    changed: int = 0
    removed: int = 0
    left_out: list[LeftOut] = []
    lost: list[LeftOut] = []  # why published URLs go
    broken_links: list[Example] = []
    written: list[str] = []
    deleted: list[str] = []
    warnings: list[str] = []
    failures: list[str] = []  # what makes the result partial
    next_steps: list[str] = []
    hosts: list["Report"] = []  # one report for each host, where each has its own sitemap

    @property
    def complete(self) -> bool:
        return not self.failures


class NotPublishedError(SitemillError):
    """The build failed or was held back, and the published sitemap is as it was."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return "\n".join(self.report.failures)
