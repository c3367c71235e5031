"""Sorts `<url>` lines and drops repeats in bounded memory, so that input order changes no byte."""

import marshal
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO

RUN_BYTES = 48_000_000  # sorted in memory; more goes through temporary files
_BLOCK_BYTES = 500_000


def in_order(blocks: Iterable[list[bytes]]) -> Iterator[list[bytes]]:
    """The lines by URL, each URL once. Of repeats, the one with the latest date stays."""
    with ExitStack() as stack:
        runs: list[Iterator[list[bytes]]] = []
        lines: list[bytes] = []
        size = 0
        for block in blocks:
            lines += block
            size += sum(map(len, block))
            if size > RUN_BYTES:
                runs.append(_spilled(sorted(lines), size, stack.enter_context(TemporaryFile())))
                lines, size = [], 0
        lines.sort()
        held: list[bytes] = []
        for block in _merged([*runs, _blocks(lines, size)]):
            *distinct, last = _distinct(held + block)
            held = [last]  # the next block may begin with the same URL
            yield distinct
        yield held


def _blocks(lines: list[bytes], size: int) -> Iterator[list[bytes]]:
    step = len(lines) * _BLOCK_BYTES // (size + 1) + 1
    return (lines[start : start + step] for start in range(0, len(lines), step))


def _spilled(lines: list[bytes], size: int, file: IO[bytes]) -> Iterator[list[bytes]]:
    lengths = [file.write(marshal.dumps(block, 2)) for block in _blocks(lines, size)]
    file.seek(0)
    return (marshal.loads(file.read(length)) for length in lengths)


def _merged(runs: list[Iterator[list[bytes]]]) -> Iterator[list[bytes]]:
    """Merges a block at a time, which leaves the comparing to `sort`."""
    heads = {run: head for run in runs if (head := next(run, None))}
    while heads:
        bound = min(head[-1] for head in heads.values())
        block: list[bytes] = []
        for run, head in list(heads.items()):
            cut = bisect_right(head, bound)
            block += head[:cut]
            heads[run] = head[cut:] or next(run, [])
            if not heads[run]:
                del heads[run]
        block.sort()
        yield block


def _distinct(lines: list[bytes]) -> list[bytes]:
    locs = [line.split(b"<", 3)[2] for line in lines]
    if len(set(locs)) == len(lines):
        return lines
    best: dict[bytes, bytes] = {}
    for loc, line in zip(locs, lines, strict=True):
        best[loc] = max(best.get(loc, line), line, key=lambda x: (b"</loc><lastmod>" in x, x))
    return list(best.values())
