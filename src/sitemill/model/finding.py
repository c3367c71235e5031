"""What `check` and `audit` report."""

from typing import Literal

from msgspec import Struct

Severity = Literal["error", "warning", "info"]


class Finding(Struct, frozen=True):
    """One fault: the rule's permanent name, where it is, its cause and its fix."""

    rule: str
    severity: Severity
    url: str  # the page, sitemap or file that is at fault
    line: int | None
    message: str
    fix: str
    count: int = 1  # how many like it this finding stands for
