"""What an audit found."""

from msgspec import Struct

from sitemill.model.finding import Finding, Severity


class RuleResult(Struct):
    """One rule that was applied. With a `count` of 0 the site passed it."""

    rule: str
    severity: Severity
    group: str
    title: str
    summary: str
    fix: str
    count: int  # of cases
    findings: int  # fewer, where one finding stands for a fault in a template


class AuditedPage(Struct, gc=False):
    """One address. Only a page that may be indexed, with no `reason`, has `terms`."""

    url: str
    reason: str | None
    title: str
    words: int
    depth: int | None  # clicks from the home page; None if no links lead here
    rank: float  # internal PageRank; the average page has 1
    links_in: int
    links_out: int
    terms: str  # the leading ones, the strongest first, separated by spaces
    terms_in: str  # which of "title URL headings opening" hold one of them


class LinkIn(Struct):
    url: str  # of the linking page
    title: str
    anchors: list[str]


class PageAudit(Struct):
    page: AuditedPage
    findings: list[Finding]
    links_in: list[LinkIn]


class AuditSummary(Struct, kw_only=True):
    site: str
    at: str
    whole: bool  # no page went unseen, through a limit or a failure
    indexable: int  # pages
    sound: int  # of those, with no error and no warning
    rules: list[RuleResult]  # the gravest first
    depths: list[int]  # how many pages lie 0, 1, 2, ... clicks from the home page
    months: dict[str, int]  # how many pages were last changed in each, as "2025-03"
    warnings: list[str] = []
    failures: list[str] = []  # what makes the result partial

    @property
    def complete(self) -> bool:
        return not self.failures


class AuditReport(AuditSummary, kw_only=True):
    passed: bool  # no finding is as grave as `fail_on`
    state: str  # where the result is kept
    findings: list[Finding]  # in the order of `rules`
    pages: list[AuditedPage]
