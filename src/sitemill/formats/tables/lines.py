"""Text in blocks of whole lines, and lists that hold a URL a line."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from sitemill.formats.tables.columns import Part, field_of, is_url, kind_of
from sitemill.formats.tables.rows import Place
from sitemill.model.errors import SourceError

LONGEST_LINE = 1 << 24
_BLOCK = 1 << 18

_NOT_JUST_URLS = " ", "\t", '"', "'", "<", ",http", ";http"
_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+(?=<?https?://|/)")
_COMMENT = re.compile(r"\s#(?:\s|$)")
_NEXT_URL = re.compile(r"(?:[,;]\s*+|(?<!\s)\s++)(?=https?://)")
_ATTRIBUTE = re.compile(r"\s([A-Za-z_]+)=")
_QUOTED = re.compile(r"""(["'])(.*)\1,?|<(.*)>""")


def blocks(text: TextIO, place: Place, start: str = "") -> Iterator[str]:
    """`start` and the rest of the text. Each block ends with a line end."""
    while block := start + text.read(_BLOCK):
        start, rest = "", "" if block[-1] == "\n" else text.readline(LONGEST_LINE)
        if len(rest) == LONGEST_LINE:
            raise SourceError(
                f"{place.origin} has a line of over {LONGEST_LINE:,} characters. "
                "Put one URL on each line."
            )
        block += rest
        yield block if block[-1] == "\n" else block + "\n"


def read_lines(text: Iterable[str], line: int, place: Place) -> Iterator[Part]:
    """Blocks of lines, each a URL and perhaps `lastmod=...` and the like. `line` is the first."""
    for block in text:
        lines = block[:-1].replace("\0", "\n").split("\n")  # as find -print0 ends them
        numbers = range(line, line + len(lines))
        line = numbers.stop
        if not any(mark in block for mark in _NOT_JUST_URLS):
            yield Part({"loc": lines}, numbers)
            continue
        rows = [
            (number, row)
            for number, each in zip(numbers, lines, strict=True)
            for row in _rows(each.strip(), number, place)
        ]
        fields = {"loc"}.union(*(row for _, row in rows))
        columns: dict[str, Any] = {name: [row.get(name) for _, row in rows] for name in fields}
        yield Part(columns, [number for number, _ in rows])


def _rows(text: str, line: int, place: Place) -> Iterator[dict[str, str]]:
    if text.startswith(("#", "// ")):
        return
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    urls, *attributes = _ATTRIBUTE.split(_COMMENT.split(text, 1)[0] if "#" in text else text)
    row = {}
    for name, value in zip(attributes[::2], attributes[1::2], strict=True):
        if (field := field_of(name)) and field[0] != "loc":
            row[field[0]] = _unquoted(value.strip())
        else:
            message = f"Passed over {name}=. Use lastmod=, changefreq=, priority= or title=."
            place.warn(line, message, "unknown attributes")
    for each in _NEXT_URL.split(urls.strip()) if urls.count("://") > 1 else [urls.strip()]:
        values = (
            _with_bare_values(each) if " " in each or "\t" in each else {"loc": _unquoted(each)}
        )
        if " " in values["loc"] and is_url(each):
            advice = "If they are not part of it, put a tab before them."
            message = f"The words after the space in {each!r:.120} count as URL. {advice}"
            place.warn(line, message, "URLs with spaces")
        yield values | row


def _with_bare_values(text: str) -> dict[str, str]:
    """Reads `URL 2024-03-05 daily 0.8`. Any other words belong to the URL."""
    loc, *words = text.split()
    if len(words) > 1 and re.match(r"\d\d?:\d\d", words[1]):
        words[:2] = [" ".join(words[:2])]
    values = {kind_of(word) or "loc": word for word in words[:4]}
    if "loc" in values or len(values) < len(words):
        return {"loc": _unquoted(text)}
    return {"loc": _unquoted(loc), **values}


def _unquoted(text: str) -> str:
    quoted = _QUOTED.fullmatch(text)
    return (quoted[2] or quoted[3] or "").replace("\\/", "/") if quoted else text
