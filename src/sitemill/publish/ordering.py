"""Sorts entries and drops repeats in bounded memory, so that input order changes no byte.

An entry is sorted as a record: its five fields, with tabs between them.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import reduce
from itertools import groupby
from operator import eq, itemgetter
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

from sitemill.model.dates import instant
from sitemill.model.entry import Batch, decode_extras, encode_extras, united_extras
from sitemill.model.errors import SitemillError

RUN_BYTES = 8_000_000  # sorted in memory; more goes through a temporary file
_BLOCK_BYTES = 30_000
_FIELDS = 5


def in_order(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Tidy entries by URL, each URL once."""
    with ExitStack() as stack:
        runs: list[Iterator[list[str]]] = []
        records: list[str] = []
        size, spill = 0, None
        for more in map(_records, batches):
            records += more
            size += sum(map(len, more))
            if size > RUN_BYTES:
                spill = spill or stack.enter_context(TemporaryFile())
                runs.append(_spilled(_blocks(records, size), spill))
                records, size = [], 0
        held: list[str] = []
        for block in _merged([*runs, _blocks(records, size)]):
            cells = _distinct("\t".join(held + block).split("\t"))
            held = cells[-_FIELDS:]  # the next block may begin with the same URL
            del cells[-_FIELDS:]
            yield _batch(cells)
        yield _batch(held)


def _records(batch: Batch) -> list[str]:
    extras = list(map(encode_extras, batch.extras))
    columns = batch.loc, batch.lastmod, batch.changefreq, batch.priority, extras
    return list(map("\t".join, zip(*(_texts(c, len(batch)) for c in columns), strict=True)))


def _texts(column: Sequence[Any], length: int) -> Sequence[str]:
    if not column:
        return [""] * length
    return column if all(column) else [text or "" for text in column]


def _blocks(records: list[str], size: int) -> Iterator[list[str]]:
    records.sort()
    step = len(records) * _BLOCK_BYTES // (size + 1) + 1
    return (records[start : start + step] for start in range(0, len(records), step))


def _spilled(blocks: Iterator[list[str]], file: IO[bytes]) -> Iterator[list[str]]:
    try:
        places = [(file.tell(), file.write("\n".join(block).encode())) for block in blocks]
        file.flush()
    except OSError as error:
        with suppress(OSError):  # closing tries once more to write
            file.close()
        raise SitemillError(
            f"Cannot sort the entries in {gettempdir()}: {error.strerror}. "
            "Make room there, or name another folder in TMPDIR."
        ) from error
    return (_read(file, *place) for place in places)


def _read(file: IO[bytes], start: int, length: int) -> list[str]:
    file.seek(start)
    return file.read(length).decode().split("\n")


def _merged(runs: list[Iterator[list[str]]]) -> Iterator[list[str]]:
    """Merges a block at a time, which leaves the comparing to `sort`."""
    heads = {run: head for run in runs if (head := next(run, None))}
    while heads:
        bound = min(head[-1] for head in heads.values())
        block: list[str] = []
        for run, head in list(heads.items()):
            cut = bisect_right(head, bound)
            block += head[:cut]
            del head[:cut]
            if len(head) < cut:  # a short head would hold the next bound back
                head += next(run, [])
            if not head:
                del heads[run]
        block.sort()
        yield block


def _distinct(cells: list[str]) -> list[str]:
    locs = cells[::_FIELDS]
    if not any(map(eq, locs, locs[1:])):
        return cells
    rows = zip(*[iter(cells)] * _FIELDS, strict=True)
    return [cell for _, same in groupby(rows, itemgetter(0)) for cell in reduce(_united, same)]


def _united(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    """Two rows of one URL, merged as the inventory merges them."""
    if one == other:
        return one
    loc, dates, changefreqs, priorities, extras = zip(one, other, strict=True)
    return (
        loc[0],
        max(sorted(filter(None, dates)), key=instant, default=""),
        min(filter(None, changefreqs), default=""),
        max(priorities),
        united_extras(*extras) or "",
    )


def _batch(cells: list[str]) -> Batch:
    loc, lastmod, changefreq, priority, extras = (cells[at::_FIELDS] for at in range(_FIELDS))
    decoded = [decode_extras(text) if text else None for text in extras] if any(extras) else ()
    return Batch(loc, lastmod, changefreq, priority, decoded)
