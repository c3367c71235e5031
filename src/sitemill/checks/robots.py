"""Lints a robots.txt."""

from collections.abc import Iterator

from sitemill.checks.rules import RULES
from sitemill.formats.robots import Robots
from sitemill.model.finding import Finding

_RULE_OF = {
    "encoding": "robots-unreadable",
    "too-large": "robots-unreadable",
    "typo": "robots-typo",
    "missing-colon": "robots-typo",
    "relative-sitemap": "robots-relative-sitemap",
}


def lint(robots: Robots, origin: str) -> Iterator[Finding]:
    for problem in robots.problems:
        rule = RULES[_RULE_OF.get(problem.kind, "robots-ignored")]
        yield rule.finding(origin, problem.message, problem.line, fix=problem.fix)
    home = robots.verdict("/")
    if not home.allowed and not robots.allows("/any-page"):
        message = f"`{home.rule}` keeps Googlebot off every page that no Allow line excepts."
        yield RULES["robots-blocks-site"].finding(origin, message, home.line)
    elif not robots.sitemaps:
        yield RULES["robots-no-sitemap"].finding(origin, "There is no Sitemap line.")
