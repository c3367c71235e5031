"""Lints a robots.txt."""

from collections.abc import Iterator

from sitemill.checks.rules import RULES
from sitemill.formats.robots.matcher import Robots
from sitemill.model import urls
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
        fix = None
        if agent := _agent_above(robots, home.line or 0):
            message += f" It is not only for {agent}: agents with no rule between them share it."
            fix = f"Put an empty `Disallow:` in the group above `User-agent: {agent}`."
        yield RULES["robots-blocks-site"].finding(origin, message, home.line, fix=fix)
    elif not robots.sitemaps:
        yield RULES["robots-no-sitemap"].finding(origin, "There is no Sitemap line.")
    for line in robots.lines:
        if line.field == "sitemap" and _is_local(line.value) and not _is_local(origin):
            message = f"`{urls.redact(line.text)}` names a development address."
            fix = "Give the sitemap's public address."
            yield RULES["local-address"].finding(origin, message, line.number, fix=fix)


def _agent_above(robots: Robots, number: int) -> str | None:
    """The agent that a rule was written under, if that is not Googlebot."""
    agents = [x.value for x in robots.lines if x.field == "user-agent" and x.number < number]
    return None if agents[-1].lower().startswith(("*", "googlebot")) else agents[-1][:80]


def _is_local(address: str) -> bool:
    return bool((url := urls.normalize(address)) and urls.is_local(url))
