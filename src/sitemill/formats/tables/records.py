"""JSON, JSON Lines, and the dicts and strings that they hold."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, TextIO

import msgspec

from sitemill.formats.tables.columns import HEAD, Part, field_of, find_layout, is_url
from sitemill.formats.tables.lines import blocks
from sitemill.formats.tables.rows import Place
from sitemill.model.entry import BATCH_SIZE
from sitemill.model.errors import IncompleteError, SourceError

_BLOCK = 1 << 20
_LARGEST_VALUE = 1 << 28
_GAP = re.compile(r"(?:[\s,\ufeff]+|(?://|#|```).*\n|```\Z|/\*[\s\S]*?\*/)*")
_LIST_KEYS = "urls", "pages", "items"
_DECODER = json.JSONDecoder(strict=False)


def is_json(start: str) -> bool:
    """Whether a text that begins so is JSON."""
    return re.match(r'\{\s*["}\'/]|\[\s*(?:[\[\]{"\'/]|\Z)', start[_skip(start, 0) :]) is not None


def read_json(text: TextIO, start: str, place: Place) -> Iterator[Part]:
    """JSON or JSON Lines, of which `start` has been read already."""
    first = start[_skip(start, 0) :].partition("\n")[0]
    try:
        by_line = _is_record(json.loads(first.rstrip(", \t")))
    except (ValueError, RecursionError):
        by_line = False
    if by_line:
        return _json_lines(blocks(text, place, start), place)
    return _parts(_values(text, start, place), place)


def from_records(records: Sequence[Any], line: Sequence[int] = ()) -> Part:
    """Dicts by column. Anything else stands for its URL."""
    if set(map(type, records)) != {dict}:
        records = [record if isinstance(record, dict) else {"loc": record} for record in records]
    keys = [(*match, key) for key in set().union(*records) if (match := field_of(str(key)))]
    columns: dict[str, Sequence[Any]] = {"loc": [None] * len(records)}
    for field, _, key in sorted(keys, key=lambda each: (-each[1], str(each[2]))):
        if field in columns:  # the better name comes later, and wins where a record has it
            pairs = zip(records, columns[field], strict=True)
            columns[field] = [record.get(key, other) for record, other in pairs]
        else:
            columns[field] = [record.get(key) for record in records]
    return Part(columns, line)


def by_address(pages: Mapping[Any, Any]) -> Iterator[dict[str, Any]]:
    """The records of a mapping from each URL to its date, or to its fields."""
    for loc, fields in pages.items():
        yield (fields if isinstance(fields, dict) else {"lastmod": fields}) | {"loc": loc}


def _skip(text: str, at: int) -> int:
    """Past spaces, commas, comments and code fences."""
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _is_record(value: Any) -> bool:
    """Whether this is one page, as against something that holds a list of pages."""
    if not isinstance(value, dict):
        return False
    has_loc = any(_field(key) == "loc" and isinstance(value[key], str | None) for key in value)
    return has_loc and not any(isinstance(value.get(key), list) for key in _LIST_KEYS)


def _field(key: str) -> str | None:
    return found[0] if (found := field_of(key)) else None


def _inner_lists(value: dict[str, Any], depth: int = 0) -> Iterator[tuple[str, list[Any]]]:
    """The lists of pages in a wrapper such as {"urls": [...]} or {"urlset": {"url": [...]}}."""
    for key, inner in value.items():
        if _field(key) not in (None, "loc") or is_url(key):
            continue
        if isinstance(inner, list) and inner and (is_url(inner[0]) or _is_record(inner[0])):
            yield key, inner
        elif isinstance(inner, dict) and depth < 3:
            yield from _inner_lists(inner, depth + 1)


def _json_lines(text: Iterable[str], place: Place) -> Iterator[Part]:
    decode, line, broken = msgspec.json.Decoder().decode, 1, None
    for block in text:
        lines = block[:-1].split("\n")
        numbers: Sequence[int] = range(line, line + len(lines))
        line += len(lines)
        try:
            records, broken = list(map(decode, lines)), None
        except (ValueError, RecursionError):
            records, good = [], []
            for number, each in zip(numbers, lines, strict=True):
                try:
                    for record in _on_line(each + "\n"):
                        records.append(record)
                        good.append(number)
                        broken = None
                except (ValueError, RecursionError) as error:
                    broken = number
                    problem = getattr(error, "msg", "Nested too deeply")
                    place.warn(number, f"Left out a line that is not JSON: {problem}.", "bad lines")
            numbers = good
        if records:
            yield from_records(records, numbers)
    if broken:
        raise IncompleteError(
            f"{place.at(broken)}: The last line is not valid JSON, so the file may be cut short. "
            "Mend the line, or export the file again."
        )


def _on_line(line: str) -> Iterator[Any]:
    at = 0
    while (at := _skip(line, at)) < len(line):
        value, at = _DECODER.raw_decode(line, at)
        yield value


def _values(text: TextIO, buffer: str, place: Place) -> Iterator[tuple[int, Any]]:
    """The items of a JSON array with their lines, one at a time. Other values come whole."""
    at, line, in_array = 0, 1, False
    while True:
        start = _skip(buffer, at)
        try:
            if buffer[start : start + 1] == ("]" if in_array else "["):
                in_array, end = not in_array, start + 1
            else:
                value, end = _DECODER.raw_decode(buffer, start)
                line += buffer.count("\n", at, start)
                at = start
                if in_array or _is_record(value) or not isinstance(value, dict):
                    yield line, value
                else:
                    yield from ((0, record) for record in _unwrapped(value, place))
        except (ValueError, RecursionError) as error:
            if len(buffer) - at > _LARGEST_VALUE:
                raise SourceError(
                    f"{place.at(line)}: This JSON value is not valid, or is over "
                    f"{_LARGEST_VALUE >> 20} MB. Save the list as JSON Lines."
                ) from None
            if more := text.read(max(_BLOCK, len(buffer) - at)):
                buffer, at = buffer[at:] + more, 0
                continue
            if start == len(buffer) and not in_array:
                return
            line += buffer.count("\n", at, getattr(error, "pos", at))
            problem = getattr(error, "msg", "Nested too deeply").removesuffix(" at")
            raise SourceError(
                f"{place.at(line)}: This is not valid JSON, or it is cut short: {problem}."
            ) from None
        line += buffer.count("\n", at, end)
        at = end


def _unwrapped(value: dict[str, Any], place: Place) -> Iterable[Any]:
    if rows := _data_frame(value):
        return rows
    if lists := sorted(_inner_lists(value), key=lambda each: each[0] not in _LIST_KEYS):
        for key, _ in lists[1:]:
            place.warn(None, f"Read only the list {lists[0][0]!r}. Save {key!r} apart to list it.")
        return lists[0][1]
    if value and all(map(is_url, value)):  # {URL: date} or {URL: {...}}
        return by_address(value)
    raise SourceError(
        f"Found no URLs in {place.origin}. Give a list of URLs, or of objects with the key loc."
    )


def _data_frame(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The records, if this is one of the shapes that pandas saves: split, by index or by column."""
    match value:
        case {"columns": [str(), *_] as names, "data": [list(), *_] as rows}:
            return [dict(zip(map(str, names), r, strict=False)) for r in rows if type(r) is list]
    if not all(isinstance(inner, dict) for inner in value.values()) or any(map(is_url, value)):
        return []
    if all(map(_is_record, value.values())):
        return list(value.values())
    index: Any = next((column for name, column in value.items() if _field(name) == "loc"), {})
    records = [{name: column.get(row) for name, column in value.items()} for row in index]
    return records if all(map(_is_record, records)) else []


def _parts(values: Iterator[tuple[int, Any]], place: Place) -> Iterator[Part]:
    head = list(islice(values, HEAD))
    layout = None
    if head and all(isinstance(value, list) for _, value in head):
        layout = find_layout([value for _, value in head])
    values = chain(head[layout.start if layout else 0 :], values)
    while some := list(islice(values, BATCH_SIZE)):
        lines, records = zip(*some, strict=True)
        if layout:
            padding = [None] * layout.width
            rows = [(row if isinstance(row, list) else []) + padding for row in records]
            yield layout.part(rows, lines)
        else:
            yield from_records(records, lines if lines[0] else ())
