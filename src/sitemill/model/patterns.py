"""The globs and regular expressions that settings match URLs with."""

import re
from collections.abc import Callable
from urllib.parse import quote, unquote

from sitemill.model import urls
from sitemill.model.errors import SettingsError
from sitemill.model.settings import Rule, Settings

Matcher = Callable[[str], object]

_SCHEME = re.compile(r"(?:https?|\*)://", re.I)


def glob(pattern: str, base_url: str | None = None, *, broad: bool = False) -> Matcher:
    """`*` is any text. A pattern matches the whole URL, or its whole path and query.

    A path counts from the root or from `base_url`. One that ends in a slash (other than "/" itself)
    also takes all that lies below it. A `broad` one does so with or without that slash.
    """
    if not pattern.strip() or pattern.startswith("^") or "\\" in pattern:
        raise SettingsError(
            f"The pattern '{pattern}' is not a glob such as /private/*. "
            "A regular expression goes in a [[rules]] table, as `regex`."
        )
    pattern = pattern.strip().removeprefix("./")
    if scheme := _SCHEME.match(pattern):
        start, pattern = "https?://", pattern[scheme.end() :]
    elif pattern.startswith(("/", "*")):
        start = _root(base_url)
    else:
        start = f"(?:{_root(base_url)}/|https?://)"
    is_home = pattern.endswith("/") and pattern.count("/") == 1 and (scheme or pattern == "/")
    end = ""
    if broad and not is_home and not pattern.endswith("*"):
        pattern, end = pattern.removesuffix("/"), "(?:[/?].*)?"
    elif pattern.endswith("/") and not is_home:
        pattern += "*"
    encoded = re.sub(
        "%[0-9a-f]{2}", lambda m: m[0].upper(), quote(pattern, "%/:?=&*@+,;!$'()~"), flags=re.I
    )
    first, *rest = map(re.escape, encoded.split("*"))
    # Atomic groups keep a pattern with many stars from backtracking.
    body = (
        first + "".join(f"(?>.*?{part})" for part in rest[:-1]) + (f".*{rest[-1]}" if rest else "")
    )
    return re.compile(start + body + end).fullmatch


def _root(base_url: str | None) -> str:
    """A regex for what comes before a path."""
    folder = base_url[len(urls.origin(base_url)) : -1] if base_url else ""
    return f"https?://[^/]*+(?:{re.escape(folder)})?" if folder else "https?://[^/]*+"


def matcher(rule: Rule, base_url: str | None = None) -> Matcher:
    if rule.match is not None and rule.regex is None:
        return glob(rule.match, base_url, broad=rule.exclude)
    if rule.regex is None or rule.match is not None:
        raise SettingsError("Each [[rules]] table needs either `match` (a glob) or `regex`.")
    from_path = rule.regex.startswith("^/")
    try:
        search = re.compile(
            f"^{_root(base_url)}{rule.regex[1:]}" if from_path else rule.regex
        ).search
    except re.error as error:
        raise SettingsError(f"The regex {rule.regex!r} is not valid: {error.msg}.") from None
    if rule.regex.isascii() and " " not in rule.regex:
        return search
    return lambda loc: search(loc) or search(unquote(loc))


def exclusion(settings: Settings) -> Callable[[str], str | None] | None:
    """A function that names the setting which excludes a URL. None if nothing is excluded."""
    verdicts = verdicts_of(settings)
    otherwise = "no include pattern matches" if settings.include else None

    def excluded_by(loc: str) -> str | None:
        for matches, verdict in verdicts:
            if matches(loc):
                return verdict
        return otherwise

    return excluded_by if verdicts else None


def verdicts_of(settings: Settings) -> list[tuple[Matcher, str | None]]:
    """Each pattern, with its name if it excludes: `exclude`, then the rules, then `include`."""
    base = settings.base_url
    return [
        *((glob(pattern, base, broad=True), f"exclude {pattern}") for pattern in settings.exclude),
        *(
            (matcher(r, base), f"the rule for {r.match or r.regex}" if r.exclude else None)
            for r in settings.rules
            if r.include or r.exclude
        ),
        *((glob(pattern, base), None) for pattern in settings.include),
    ]
