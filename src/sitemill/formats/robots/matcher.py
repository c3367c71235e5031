"""robots.txt (RFC 9309): who may fetch what, and which line says so."""

import re
from collections.abc import Iterable
from string import ascii_letters, digits
from typing import Self

from msgspec import Struct

from sitemill.formats.robots.lines import Line, Problem, read_lines

_UNRESERVED = frozenset(ascii_letters + digits + "-._~")
_PATH = re.compile(r"(?:[A-Za-z][\w+.-]*+://[^/?#]*+)?+([^#]*+)")
_ODD = re.compile(r"[^A-Za-z0-9._~/?=&:@+,;!()-](?:(?<=%)[0-9A-Fa-f]{2})?")
_NAME = re.compile(r"\*(?!\S)|[a-z_-]+")  # by the RFC's grammar a digit ends a name (2.2.1)
_PRODUCT = re.compile(r"(?:.*compatible; *)?([^/;()]*)")


class Verdict(Struct, frozen=True):
    """Whether a URL may be fetched. `line` is None where no rule matches."""

    allowed: bool
    line: int | None = None
    rule: str | None = None  # the deciding line, less its comment


_NO_RULE = Verdict(True)


class _Group:
    """All that the file says to one agent."""

    def __init__(self) -> None:
        self.blocks: list[list[Line]] = []  # shared with the agents named alongside
        self.delay: float | None = None


class _Matcher:
    """A group's rules as one expression, in which the strongest rule is tried first."""

    def __init__(self, rules: Iterable[Line]) -> None:
        patterns: dict[str, Verdict] = {}
        for rule in sorted(rules, key=lambda rule: rule.field):  # allow wins a tie (2.2.2)
            verdict = Verdict(rule.field == "allow", rule.number, rule.text)
            folder, _, name = rule.value.rpartition("/")
            patterns.setdefault(_pattern(rule.value), verdict)
            if verdict.allowed and name.startswith("index.htm"):  # as Google reads it
                patterns.setdefault(_pattern(f"{folder}/$"), verdict)
        order = sorted(patterns, key=len, reverse=True)
        self.verdicts = [_NO_RULE, *(patterns[pattern] for pattern in order)]
        self.restricts = not all(verdict.allowed for verdict in self.verdicts)
        self.match = re.compile("|".join(map(_expression, order))).match


class Robots:
    """A parsed robots.txt. `Robots.parse(b"")` allows everything."""

    def __init__(self, raw: bytes = b"") -> None:
        lines, problems = read_lines(raw)
        self.raw = raw
        self.lines: list[Line] = lines
        self.problems: list[Problem] = problems
        self.sitemaps = list(dict.fromkeys(x.value for x in lines if x.field == "sitemap"))
        self._groups = _groups(lines)
        self._matchers: dict[str, _Matcher] = {}

    @classmethod
    def parse(cls, raw: bytes | str) -> Self:
        """Never fails: what cannot be read is skipped, and named in `problems`."""
        return cls(raw.encode("utf-8", "replace") if isinstance(raw, str) else raw)

    def allows(self, url: str, agent: str = "Googlebot") -> bool:
        """Whether the agent may fetch a URL or a path. The host is not looked at."""
        return self.verdict(url, agent).allowed

    def verdict(self, url: str, agent: str = "Googlebot") -> Verdict:
        matcher = self._matchers.get(agent) or self._matcher(agent)
        path = _ODD.sub(_respell, _PATH.match(url)[1])  # type: ignore[index]
        found = matcher.match(path if path[:1] == "/" else f"/{path}")
        if found is None or path == "/robots.txt":
            return _NO_RULE
        return matcher.verdicts[found.lastindex or 0]

    def restricts(self, agent: str = "Googlebot") -> bool:
        """Whether any rule forbids the agent anything. If not, no URL needs asking about."""
        return (self._matchers.get(agent) or self._matcher(agent)).restricts

    def crawl_delay(self, agent: str = "Googlebot") -> float | None:
        """The seconds to wait between requests, if the file asks for any."""
        return self._group(agent).delay

    def _matcher(self, agent: str) -> _Matcher:
        rules = (rule for block in self._group(agent).blocks for rule in block)
        self._matchers[agent] = _Matcher(rules)
        return self._matchers[agent]

    def _group(self, agent: str) -> _Group:
        name = _PRODUCT.match(agent.lower())[1].strip()  # type: ignore[index]
        # Googlebot-Image and its like obey Googlebot's group unless they have their own.
        names = name, "googlebot" if name.startswith("googlebot-") else name, "*"
        return next((self._groups[name] for name in names if name in self._groups), _Group())


def _groups(lines: list[Line]) -> dict[str, _Group]:
    """Only a User-agent line that follows a rule starts a new group (2.2.4)."""
    groups: dict[str, _Group] = {}
    rules: list[Line] = []
    undelayed: list[_Group] = []
    after_rule = False
    for line in lines:
        if line.field == "user-agent":
            if after_rule:
                rules, undelayed, after_rule = [], [], False
            if name := _NAME.match(line.value.lower()):
                group = groups.setdefault(name[0], _Group())
                if not group.blocks or group.blocks[-1] is not rules:
                    group.blocks.append(rules)
                undelayed.append(group)
        elif line.field == "crawl-delay":
            for group in undelayed:
                group.delay = float(line.value) if group.delay is None else group.delay
            undelayed = []
        elif line.field != "sitemap":
            after_rule = True
            if line.value.startswith(("/", "*")):
                rules.append(line)
    return groups


def _respell(match: re.Match[str]) -> str:
    """One spelling for both sides of the comparison (2.2.2)."""
    found = match[0]
    if len(found) == 3:
        character = chr(int(found[1:], 16))
        return character if character in _UNRESERVED else found.upper()
    errors = "surrogateescape" if "\udc80" <= found <= "\udcff" else "replace"
    return "".join(f"%{byte:02X}" for byte in found.encode("utf-8", errors))


def _pattern(value: str) -> str:
    """A rule's path respelled, in which `*` and a final `$` keep their meaning."""
    body = value.removesuffix("$")
    return "*".join(_ODD.sub(_respell, part) for part in body.split("*")) + value[len(body) :]


def _expression(pattern: str) -> str:
    """Atomic groups keep many stars from backtracking. The empty group tells which rule won."""
    first, *rest = map(re.escape, pattern.removesuffix("$").split("*"))
    if not pattern.endswith("$"):
        rest = [part for part in rest if part]
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    last = f".*{rest[-1]}" if rest else ""
    return f"{first}{middle}{last}{'$' if pattern.endswith('$') else ''}()"
