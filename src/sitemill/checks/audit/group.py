"""How an audit rule is declared."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from sitemill.checks.audit.site import Page, Site
from sitemill.checks.registry import Rule, define
from sitemill.model.finding import Severity

Cases = Iterable[tuple[Page, str]]  # each page at fault, with the evidence
Finder = Callable[[Site], Cases]


class Check(Struct):
    rule: Rule
    title: str
    find: Finder
    folds: bool  # the same case on many pages is one fault, in a template
    applies: Callable[[Site], bool]  # whether the audit saw enough to tell


class Group:
    """Rules on one subject."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.checks: list[Check] = []

    def rule(
        self,
        name: str,
        severity: Severity,
        title: str,
        summary: str,
        fix: str,
        *,
        folds: bool = False,
        applies: Callable[[Site], bool] = lambda site: True,
    ) -> Callable[[Finder], Finder]:
        def register(find: Finder) -> Finder:
            rule = define(name, severity, summary, fix, "audit")
            self.checks.append(Check(rule, title, find, folds, applies))
            return find

        return register


def quoted(text: str, most: int = 90) -> str:
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 3]}..."'


def listed(items: Iterable[str]) -> str:
    """Such as "a, b or c"."""
    *others, last = items
    return f"{', '.join(others)} or {last}" if others else last
