"""One value of a table or a program, whatever its type."""

from datetime import date
from enum import Enum

# How databases, pandas, jq and spreadsheets print a missing value.
_NOTHING = {"", "NULL", "null", "\\N", "None", "nan", "NaN", "NaT", "<NA>", "N/A", "#N/A"}
_NO_TEXT = bool, float, list, tuple, set, dict, type(None)


def is_blank(cell: object) -> bool:
    if isinstance(cell, str):
        return cell.strip() in _NOTHING
    return cell is None or (isinstance(cell, float | date) and cell != cell)  # NaN and NaT


def as_text(cell: object) -> str:
    """The text that a value stands for. Empty where `str` would only describe it."""
    if isinstance(cell, Enum):
        return as_text(cell.value)
    if isinstance(cell, bytes):
        return cell.decode(errors="surrogateescape")
    return "" if isinstance(cell, _NO_TEXT) else str(cell)
