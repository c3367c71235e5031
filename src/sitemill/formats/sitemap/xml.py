"""Cuts a urlset or an index into entries, a window at a time that fits the processor's cache.

One pattern finds each entry and its leading fields. What else an entry holds, and all that
lies between entries, goes to an XML parser, so that a broken entry spoils only itself.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import accumulate, pairwise
from typing import Any
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from msgspec import Struct

from sitemill.formats.sitemap.faults import Faults, LineCounter, Where, quoted
from sitemill.formats.sitemap.names import Names, unknown_element
from sitemill.formats.sitemap.repair import find_end, mend_head
from sitemill.model.entry import Batch

FIELDS = "loc", "lastmod", "changefreq", "priority"
MAX_ENTRY = 4 * 2**20  # bytes; a thousand images with the longest URLs take half of that
_WINDOW = 1 << 17
_SPACE = r"[ \t\r\n]*+"
_STRAY = re.compile(r"<((?:[\w.-]+:)?(?i:url|sitemap))[\s>]")
_ANY_ENTRY = re.compile(rb"<(?:[\w.-]{1,40}:)?(?i:url|sitemap)[\s/>]")
_UNREAD = re.compile(r"(?:^|>)\s*https?://|<(?i:url|loc|sitemap)\b")
_LOC = re.compile(r"<(?i:loc)\b[^<>]*>([^<]+)</(?i:loc)")


class Part(Struct):
    """Some entries just as the file has them. A missing value is None."""

    batch: Batch
    elements: dict[int, Element] = {}  # by row: entries that hold more than leading fields
    lists_sitemaps: bool = False
    locs: list[str] = []  # trimmed and, where that can be done, made absolute; "" if missing

    def where(self, row: int, name: str = "loc", value: str = "") -> Callable[[], int]:
        """Finds, when called, the line of an element of the entry, or else the entry's."""
        lines = self.batch.line
        return lambda: lines.of(row, name, value) if isinstance(lines, _Lines) else lines[row]


class _Lines(Sequence[int]):
    """The line of each entry of a window, worked out when one is first asked for."""

    def __init__(self, text: str, tag: str, count: int, first: Callable[[], int]) -> None:
        self._text, self._tag, self._count, self.first = text, tag, count, first

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, row: Any) -> Any:
        return self._lines[row]

    def of(self, row: int, name: str, value: str) -> int:
        start, end = self._spans[row]
        local = re.escape(re.split("[:}]", name)[-1])
        prefix = r"(?:[\w.-]+:)" + ("" if ":" in name else "?")
        at = self._text.find(value, start, end) if value else -1
        if at < 0:
            tag = re.compile(rf"<{prefix}{local}[\s/>]").search(self._text, start, end)
            at = tag.start() if tag else start
        return self._lines[row] + self._text.count("\n", start, at)

    def after(self, row: int) -> int:
        return self._lines[row] + self._text.count("\n", *self._spans[row])

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        return [match.span() for match in _pattern(self._tag).finditer(self._text)]

    @cached_property
    def _lines(self) -> list[int]:
        starts = pairwise([0, *(start for start, _ in self._spans)])
        steps = (self._text.count("\n", start, end) for start, end in starts)
        return list(accumulate(steps, initial=self.first()))[1:]


@cache
def _pattern(tag: str) -> re.Pattern[str]:
    """Its groups are an entry's attributes, its four fields, and whatever follows them."""
    name, prefix = re.escape(tag), re.escape(tag[: tag.find(":") + 1])
    fields = "".join(f"(?:<{prefix}{f}>([^<]*+)</{prefix}{f}>{_SPACE}|)" for f in FIELDS)
    rest = rf"[^<]*+(?:<(?!/?{name}(?:set|index)?[\s/>])[^<]*+)*+(?:</{name}\s*>)?"
    return re.compile(
        rf"<{name}(?:>|([\s/][^<>]*+)>){_SPACE}{fields}(?:</{name}>|({rest})){_SPACE}"
    )


def _cause(error: ParseError) -> str:
    cause = ErrorString(error.code)
    return "a stray < or a missing quote" if "invalid token" in cause else cause


class Scanner:
    """Takes mended UTF-8, and the match of its root's start tag."""

    def __init__(self, raw: bytes, root: re.Match[bytes], origin: str, faults: Faults) -> None:
        self._raw, self._start, self._origin, self._faults = raw, root.end(), origin, faults
        self._lines = LineCounter(raw)
        prefix = (root["prefix"] or b"").decode()
        self._root = prefix + root["name"].decode()
        self._entry = prefix + ("url" if root["name"].lower() == b"urlset" else "sitemap")
        head = mend_head(raw[: root.end()], faults).decode()
        self._names = Names(head, prefix[:-1], self._lines.at(root.start()), faults)
        self._check_head(head, self._lines.at(root.start()))
        self._end, self._closing = root.end(), b""
        if not head.endswith("/>"):
            tags = self._root.encode(), self._entry.encode()
            self._end, self._closing = find_end(raw, root.end(), *tags, faults)
        self._between: list[tuple[int, str]] = []  # what is no entry, with its line

    def parts(self) -> Iterator[Part]:
        at = self._start
        while at < self._end:
            if (end := self._next_entry(at + _WINDOW)) is None:
                last = self._raw.rfind(f"</{self._entry}>".encode(), at, at + MAX_ENTRY)
                end = at if last < 0 else last + len(self._entry) + 3
                excess = f"over {MAX_ENTRY >> 20} MB in one entry, or between two"
                self._faults.give_up(excess, self._lines.at(end))
                self._end, self._closing = end, b""
            text = self._raw[at:end].decode()
            if end == self._end:
                text += self._closing.decode().removesuffix(f"</{self._root}>")
            yield self._split(text, self._entry, partial(self._lines.at, at))
            yield from self._strays()
            at = end

    def _next_entry(self, start: int) -> int | None:
        """Where the next entry starts, or the content ends. None if that is too far off."""
        end = min(start + MAX_ENTRY, self._end)
        if (at := self._raw.find(f"<{self._entry}>".encode(), start, start + _WINDOW)) < 0:
            found = _ANY_ENTRY.search(self._raw, start, end)
            at = found.start() if found else self._end
        return min(at, self._end) if min(at, self._end) <= end else None

    def _split(self, text: str, tag: str, first: Callable[[], int]) -> Part:
        pieces = _pattern(tag).split(text)
        gaps, attributes, *columns, rests = (pieces[column::7] for column in range(7))
        lines = _Lines(text, tag, len(rests), first)
        if "".join(gaps).strip(" \t\r\n"):
            self._between += [
                (lines.after(row - 1) if row else first(), gap)
                for row, gap in enumerate(gaps)
                if gap.strip(" \t\r\n")
            ]
        if "&" in text:
            from turbohtml import unescape

            columns = [[unescape(v) if v and "&" in v else v for v in column] for column in columns]
        loc, lastmod, changefreq, priority = columns
        batch = Batch(loc, lastmod, changefreq, priority, line=lines, origin=self._origin)
        part = Part(batch, lists_sitemaps=tag.lower().endswith("sitemap"))
        if any(attributes) or rests.count(None) < len(rests):
            entries = {
                row: f"<{tag}{given or ''}>{f'</{tag}>' if rest is None else rest}"
                for row, (given, rest) in enumerate(zip(attributes, rests, strict=True))
                if given or rest is not None
            }
            part.elements = self._parse(entries, tag, part)
            for row, element in part.elements.items():
                self._take_fields(element, row, columns, part)
        return part

    def _parse(self, entries: dict[int, str], tag: str, part: Part) -> dict[int, Element]:
        with suppress(ParseError, ValueError):
            together = self._names.parse("".join(entries.values()), part.where(min(entries)))
            return dict(zip(entries, together, strict=True))
        return {
            row: self._parse_one(xml, tag, part.where(row, tag)) for row, xml in entries.items()
        }

    def _parse_one(self, xml: str, tag: str, where: Where) -> Element:
        closed = xml if re.search(r"/>\s*$|</" + re.escape(tag), xml) else f"{xml}</{tag}>"
        try:
            element = self._names.parse(closed, where)[0]
        except ParseError as error:
            message = f"This entry is not well-formed ({_cause(error)})"
            self._faults.add(
                "malformed-xml", f"{message}; not all of it was read.", where, lost=True
            )
            element = Element("url")
            if loc := _LOC.search(xml):
                with suppress(ParseError):
                    element.append(fromstring(f"<loc>{loc[1]}</loc>"))
        else:
            if closed != xml:
                self._faults.add("malformed-xml", f"<{tag}> is never closed.", where)
        return element

    def _take_fields(self, entry: Element, row: int, columns: list[list[Any]], part: Part) -> None:
        """Moves the fields that did not lead the entry into their columns."""
        extended, text = False, entry.text or ""
        for child in entry:
            text += child.tail or ""
            if child.tag.lower() not in FIELDS:
                extended = True
                continue
            place, where = FIELDS.index(child.tag.lower()), part.where(row, child.tag)
            if columns[place][row] is not None:
                message = f"The entry has a second <{child.tag}>, which was skipped."
                self._faults.add("unexpected-content", message, where, lost=place == 0)
                continue
            if extended or any(column[row] is not None for column in columns[place:]):
                self._faults.add("element-order", f"<{child.tag}> comes too late.", where)
            columns[place][row] = "".join(child.itertext())
        if text := text.strip(" \t\r\n"):
            message = f"The text {quoted(text)} stands outside any field."
            self._faults.add("unexpected-content", message, part.where(row, "", text[:20]))
            if columns[0][row] is None and text.startswith("http"):
                columns[0][row] = text

    def _check_head(self, head: str, line: int) -> None:
        if not self._root.islower():
            self._faults.add("unexpected-content", f"<{self._root}> must be in lower case.", line)
        try:
            root = fromstring(head if head.endswith("/>") else f"{head}</{self._root}>")
        except ParseError as error:
            message = f"The start of the file is not well-formed ({_cause(error)})."
            self._faults.add("malformed-xml", message, error.position[0])
            return
        for name in root.attrib:
            if not name.endswith("XMLSchema-instance}schemaLocation"):
                message = f"<{self._root}> takes no attribute {quoted(name)}."
                is_slip = name.lower().startswith("xml")  # others only sign the file, as Wix's does
                rule = "unexpected-content" if is_slip else "unknown-extension"
                self._faults.add(rule, message, line)

    def _strays(self) -> Iterator[Part]:
        """Judges what lay between the entries. Entries under another name are read even so."""
        between, self._between = self._between, []
        for first, text in between:
            line = first + text.count("\n", 0, len(text) - len(text.lstrip()))
            try:
                names = [element.tag for element in self._names.parse(text, line)]
            except ParseError:
                names = [""]
            if not names and re.fullmatch(r"\s*<\?[^<>]*>\s*", text):
                continue
            if names and all(name.startswith("{") for name in names):
                self._faults.add("unknown-extension", unknown_element(names[0]), line)
                continue
            left = text
            if stray := _STRAY.search(text):
                yield self._split(text, stray[1], partial(int, first))
                left = "".join(gap for _, gap in self._between)
                self._between.clear()
            shown = quoted(text.strip(" \t\r\n"), 60)
            message = f"{shown} does not belong in <{self._root}>."
            if text.lstrip().startswith(f"</{self._root}"):
                message = f"<{self._root}> ends here, but more entries follow."
            self._faults.add("unexpected-content", message, line, lost=bool(_UNREAD.search(left)))
