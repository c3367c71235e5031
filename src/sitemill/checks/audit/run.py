"""Applies the rules that the settings leave on."""

from collections import Counter
from collections.abc import Callable
from difflib import get_close_matches
from typing import get_args

from sitemill.checks.audit import (
    freshness,
    links_in,
    links_out,
    markup,
    originality,
    relevance,
    wording,
)
from sitemill.checks.audit.group import Check
from sitemill.checks.audit.site import Site
from sitemill.model import patterns, urls
from sitemill.model.audit import RuleResult
from sitemill.model.errors import SettingsError
from sitemill.model.finding import Finding, Severity
from sitemill.model.settings import Audit

GROUPS = [
    m.GROUP for m in (originality, relevance, wording, links_in, links_out, freshness, markup)
]
GRAVITY: tuple[str, ...] = get_args(Severity)
FOLDED = 5  # pages
_NEARLY_ALL = 0.9


class Auditor:
    """Raises SettingsError when made, if the settings name a rule that does not exist."""

    def __init__(self, settings: Audit, *, grouped: bool) -> None:
        names = [check.rule.name for group in GROUPS for check in group.checks]
        by_path = [name for off in settings.skip_paths.values() for name in off if name != "*"]
        for name in set(settings.skip + by_path).difference(names):
            near = get_close_matches(name, names, 1, 0.5)
            hint = f"Did you mean {near[0]}?" if near else "docs/rules.md lists them."
            raise SettingsError(f"There is no audit rule {name!r}. {hint}")
        self._settings, self._grouped = settings, grouped
        self._off = [(patterns.glob(glob), off) for glob, off in settings.skip_paths.items()]
        self.faulty: set[str] = set()  # the pages with an error or a warning

    def run(
        self, site: Site, tick: Callable[[int, int], object]
    ) -> tuple[list[RuleResult], list[Finding]]:
        """The results, the gravest first, and the findings in the same order."""
        checks = [
            (group.title, check)
            for group in GROUPS
            for check in group.checks
            if check.rule.name not in self._settings.skip and check.applies(site)
        ]
        checks.sort(key=lambda pair: GRAVITY.index(pair[1].rule.severity))
        results, findings = [], []
        for done, (group, check) in enumerate(checks):
            tick(done, len(checks))
            rule, found = check.rule, self._findings(check, site)
            about = rule.name, rule.severity, group, check.title, rule.summary, rule.fix
            results.append(RuleResult(*about, sum(f.count for f in found), len(found)))
            findings += found
        return results, findings

    def passes(self, results: list[RuleResult]) -> bool:
        failing = GRAVITY[: GRAVITY.index(self._settings.fail_on) + 1]
        return not any(result.count and result.severity in failing for result in results)

    def _findings(self, check: Check, site: Site) -> list[Finding]:
        """The most prominent pages come first."""
        rule = check.rule
        off = [matches for matches, names in self._off if rule.name in names or "*" in names]
        cases = [c for c in check.find(site) if not off or not any(m(c[0].loc) for m in off)]
        cases.sort(key=lambda case: (-round(case[0].rank, 1), case[0].id))
        if rule.severity != "info":
            self.faulty.update(page.loc for page, _ in cases)
        # One case all over the site is one fault, in a template.
        most = FOLDED if check.folds else max(2 * FOLDED, _NEARLY_ALL * len(site.proper))
        counts = Counter(text for page, text in cases if self._grouped and not page.reason)
        findings, folded = [], set()
        for page, message in cases:
            if page.reason or (count := counts[message]) <= most:
                findings.append(rule.finding(page.loc, urls.redact(message)))
            elif message not in folded:
                folded.add(message)
                text = f"{urls.redact(message)} The same goes for {count - 1:,} more pages."
                findings.append(rule.finding(page.loc, text, count=count))
        return findings
