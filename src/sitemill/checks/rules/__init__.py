"""The rules of `check`. The parser and the checks report their faults under these names."""

from sitemill.checks.registry import RULES
from sitemill.checks.rules import beyond, entries, files

__all__ = ["RULES", "beyond", "entries", "files"]
