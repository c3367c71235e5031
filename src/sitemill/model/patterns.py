"""The globs and regular expressions that settings match URLs with."""

import re
from collections.abc import Callable
from urllib.parse import quote

from sitemill.model.errors import SettingsError
from sitemill.model.settings import Rule, Settings

Matcher = Callable[[str], object]


def glob(pattern: str) -> Matcher:
    """`*` is any text. A pattern matches the whole path and query, or else the whole URL.

    One that ends in a slash (other than "/" itself) also takes all that lies below it.
    """
    if not pattern.startswith(("/", "*")) and "://" not in pattern:
        pattern = f"/{pattern}"
    if pattern.endswith("/") and pattern.rpartition("://")[2].count("/") > 1:
        pattern += "*"
    first, *rest = map(re.escape, quote(pattern, safe="%/:?=&*@+,;!$'()~").split("*"))
    # Atomic groups keep a pattern with many stars from backtracking.
    body = (
        first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + (f".*{rest[-1]}" if rest else "")
    )
    return re.compile(body if "://" in pattern else f"https?://[^/]*+{body}").fullmatch


def matcher(rule: Rule) -> Matcher:
    if rule.match is not None and rule.regex is None:
        return glob(rule.match)
    if rule.regex is None or rule.match is not None:
        raise SettingsError("Each [[rules]] table needs either `match` (a glob) or `regex`.")
    try:
        return re.compile(rule.regex).search
    except re.error as error:
        raise SettingsError(f"The regex {rule.regex!r} is not valid: {error}.") from None


def exclusion(settings: Settings) -> Callable[[str], str | None] | None:
    """A function that names the setting which excludes a URL. None if nothing is excluded.

    `exclude` comes first, then the first rule that includes or excludes, then `include`.
    """
    verdicts: list[tuple[Matcher, str | None]] = [
        (glob(pattern), f"exclude {pattern}") for pattern in settings.exclude
    ]
    verdicts += [
        (matcher(rule), f"the rule for {rule.match or rule.regex}" if rule.exclude else None)
        for rule in settings.rules
        if rule.include or rule.exclude
    ]
    verdicts += [(glob(pattern), None) for pattern in settings.include]
    otherwise = "no include pattern matches" if settings.include else None

    def excluded_by(loc: str) -> str | None:
        for matches, verdict in verdicts:
            if matches(loc):
                return verdict
        return otherwise

    return excluded_by if verdicts else None
