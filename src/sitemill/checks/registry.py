"""The rules of `check` and `audit`, by their permanent names."""

from importlib import import_module
from pkgutil import walk_packages
from typing import Literal

from msgspec import Struct

from sitemill import checks
from sitemill.model.finding import Finding, Severity

Command = Literal["check", "audit"]


class Rule(Struct, frozen=True):
    name: str
    severity: Severity
    summary: str  # what is wrong and why it matters, for the reference
    fix: str
    command: Command = "check"

    def finding(
        self,
        url: str,
        message: str,
        line: int | None = None,
        *,
        count: int = 1,
        fix: str | None = None,
    ) -> Finding:
        return Finding(self.name, self.severity, url, line, message, fix or self.fix, count)


RULES: dict[str, Rule] = {}


def define(
    name: str, severity: Severity, summary: str, fix: str, command: Command = "check"
) -> Rule:
    """Registers a rule. Call it at the top of a module in this package."""
    if name in RULES:
        raise ValueError(f"The rule {name} is defined twice.")
    RULES[name] = Rule(name, severity, summary, fix, command)
    return RULES[name]


def all_rules(command: Command | None = None) -> list[Rule]:
    """Every rule, or one command's, by name."""
    for module in walk_packages(checks.__path__, f"{checks.__name__}."):
        import_module(module.name)
    return [rule for _, rule in sorted(RULES.items()) if command in (None, rule.command)]


def reference() -> str:
    """The text of docs/rules.md."""
    lines = [
        "# Rules",
        "",
        "<!-- Generated from the rules. To update: UPDATE_DOCS=1 pytest -k rule_reference -->",
        "",
        "A rule's name is permanent. [Checking](checking.md) explains severities and output.",
    ]
    for command in "check", "audit":
        if rules := all_rules(command):
            lines += ["", f"## `sitemill {command}`", ""]
            lines += ["| Rule | Severity | Meaning | Fix |", "|---|---|---|---|"]
            lines += [
                f"| `{r.name}` | {r.severity} | {_cell(r.summary)} | {_cell(r.fix)} |"
                for r in rules
            ]
    return "\n".join(lines) + "\n"


def _cell(text: str) -> str:
    """Markdown that shows the text as it is. Within backticks only a bar needs escaping."""
    pieces = text.split("`")
    pieces[::2] = [p.replace("&", "&amp;").replace("<", "&lt;") for p in pieces[::2]]
    return "`".join(pieces).replace("|", "\\|")
