"""CSV and TSV, with any usual separator, and with or without column names."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from sitemill.formats.tables.columns import (
    HEAD,
    Layout,
    Part,
    find_header,
    find_layout,
    is_url,
    kind_of,
    named,
)
from sitemill.formats.tables.lines import read_lines
from sitemill.formats.tables.rows import Place
from sitemill.model.errors import SourceError

_SEPARATORS = "\t,;|"
_LONGEST_CELL = 1 << 22
_ATTRIBUTE = re.compile(r"\s(?:lastmod|changefreq|prio|priority|title)=", re.IGNORECASE)


def read_delimited(blocks: Iterator[str], place: Place) -> Iterator[Part]:
    """A table, or else a plain list, from blocks of whole lines."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    lines = next(blocks, "").split("\n", HEAD)
    head = [line[:_LONGEST_CELL] for line in lines[:-1]]
    separator = _separator(head, ".csv" in place.origin.lower())
    if separator is None:
        start = _list_start(head, place)
        yield from read_lines(_after(lines, start, blocks), start + 1, place)
        return
    layout = find_layout([_cells(line, separator) for line in head])
    if layout is None:
        raise no_urls(place)
    for remark in layout.remarks:
        place.warn(None, remark)
    yield from _Table(_after(lines, layout.start, blocks), separator, layout, place).parts()


def no_urls(place: Place) -> SourceError:
    return SourceError(
        f"Found no URLs in the first {HEAD} rows of {place.origin}. Put one URL on each line, "
        "or write url above the column that holds them."
    )


def _after(lines: list[str], start: int, blocks: Iterator[str]) -> Iterator[str]:
    return filter(None, chain(["\n".join(lines[start:])], blocks))


def _cells(line: str, separator: str) -> list[str]:
    """One line by itself, whatever its quotes."""
    if line.lstrip().startswith("#") and "://" in line:
        return []
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _separator(head: list[str], named_csv: bool) -> str | None:
    """The separator that gives the best column names, or else the best columns."""
    best, most = None, (0, 0.0)
    for separator in filter("".join(head).__contains__, _SEPARATORS):
        rows = [_cells(line, separator) for line in head]
        if (header := find_header(rows)) is not None:
            score = len(named(rows[header])) * (len(rows[header]) > 1), 0.0
        else:
            score = 0, _evidence(rows, separator, named_csv)
        if score > most:
            best, most = separator, score
    return best


def _evidence(rows: list[list[str]], separator: str, named_csv: bool) -> float:
    """Above 0 if these are columns, and not URLs that have a comma or the like in them."""
    one_line = sum(len(row) > 1 for row in rows) == 1
    rows = [row for row in rows if any(map(is_url, row))][:50]
    split = [row for row in rows if len(row) > 1]
    if not split or any(_ATTRIBUTE.search(" ".join(row[:2])) for row in split):
        return 0
    if one_line and all(cell.startswith("http") for cell in split[0]):
        return 0  # a whole list on one line
    if separator == "\t":
        return 9 * any(cell.strip() for row in split for cell in row[1:])
    plain = [not is_url(row[0]) or not row[1] or " " in row[1] or kind_of(row[1]) for row in split]
    share = sum(map(bool, plain)) / len(rows)
    if share >= 0.5 or any(kind_of(row[1]) in ("lastmod", "changefreq") for row in split):
        return 1 + share
    return named_csv and len(split) == len(rows) > 1


def _list_start(head: list[str], place: Place) -> int:
    """The line at which a plain list begins, below its heading if it has one."""
    rows = [[] if line.startswith("#") else line.strip(" \t\"'<").split(" ")[:2] for line in head]
    first = next((at for at, row in enumerate(rows) if any(map(is_url, row))), None)
    header = find_header([[line] for line in head[:first]])
    if header is not None:
        return header + 1
    urls = [line for line in head if is_url(line)]
    for separator in ",;":
        if len(urls) > 1 and all(separator in line.partition(" ")[0] for line in urls):
            place.warn(
                None,
                f"The {separator!r} on each line counts as part of the URL. If it separates "
                f"columns, write their names on the first line, as in url{separator}title.",
            )
    if first is None and not any(re.fullmatch(r"[\w-]+/\S*", line.strip()) for line in head):
        raise no_urls(place)
    return 0


class _Table:
    """Reads the rows below the column names."""

    def __init__(self, blocks: Iterator[str], separator: str, layout: Layout, place: Place) -> None:
        self.blocks, self.separator, self.layout, self.place = blocks, separator, layout, place
        self.line = layout.start + 1

    def parts(self) -> Iterator[Part]:
        for block in self.blocks:
            count = block.count("\n")
            if columns := self._even_columns(block, count):
                fields = {name: columns[at] for name, at in self.layout.fields.items()}
                yield Part(fields, range(self.line, self.line + count))
                self.line += count
            else:
                yield self._by_row(block.split("\n")[:-1])

    def _even_columns(self, block: str, count: int) -> Sequence[Sequence[str]] | None:
        """The columns, if each of the block's lines is a row of full width."""
        width, separator = self.layout.width, self.separator
        if '"' not in block:
            cells = block.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
            *columns, ends = (cells[at :: width + 1] for at in range(width + 1))
            return columns if ends == ["\n"] * count else None
        try:
            rows = list(self._reader(block.split("\n")[:-1]))
        except csv.Error:
            return None
        even = len(rows) == count and set(map(len, rows)) == {width}
        return list(zip(*rows, strict=True)) if even else None

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)

    def _by_row(self, lines: list[str]) -> Part:
        rows, numbers, width = [], [], self.layout.width
        for at, row in self._records(lines):
            if len(row) == width + 1:
                self._join_decimal_comma(row)
            if len(row) < width:
                row += [""] * (width - len(row))
            elif len(row) > width and "".join(row[width:]).strip():
                if not row[0].lstrip().startswith("#"):
                    self.place.warn(
                        self.line + at,
                        f"Left out a row of {len(row)} cells in a table of {width} columns. "
                        f'Put "quotes" around a value that has {self.separator!r} in it.',
                        "rows with too many cells",
                    )
                continue
            rows.append(row)
            numbers.append(self.line + at)
        self.line += len(lines)
        return self.layout.part(rows, numbers)

    def _join_decimal_comma(self, row: list[str]) -> None:
        at = self.layout.fields.get("priority")
        if at is not None and re.fullmatch(r"[01],\d\d?", number := ",".join(row[at : at + 2])):
            row[at : at + 2] = [number]

    def _records(self, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
        """Each row and the index of its first line. A stray quote spoils no other row."""
        at = 0
        while at < len(lines):
            start = at
            reader = self._reader(self._feed(lines, at))
            try:
                for row in reader:
                    end = start + reader.line_num
                    if end > at + 1 and sum(map(self._is_row, lines[at:end])) > 1:
                        break
                    yield at, row
                    if (at := end) == len(lines):
                        return
            except csv.Error:
                pass
            yield at, self._misquoted(lines[at])
            at += 1

    def _feed(self, lines: list[str], at: int) -> Iterator[str]:
        """The lines from `at` on. A quoted cell may run into the next block."""
        while at < len(lines) or (block := next(self.blocks, None)):
            if at == len(lines) and block:
                lines += block.split("\n")[:-1]
            yield lines[at] + "\n"
            at += 1

    def _is_row(self, line: str) -> bool:
        """Whether a line, quotes apart, is a whole row by itself."""
        cells = line.split(self.separator)
        return len(cells) >= self.layout.width and is_url(cells[self.layout.fields["loc"]])

    def _misquoted(self, line: str) -> list[str]:
        plain, quoted = line.split(self.separator), _cells(line[:_LONGEST_CELL], self.separator)
        return plain if self.separator == "\t" or len(quoted) < self.layout.width else quoted
