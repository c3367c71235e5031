"""Rows on stdout: plain lines, JSON Lines, or CSV that is safe to open in a spreadsheet."""

import csv
import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import click

from sitemill.cli.console import plain

T = TypeVar("T")
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_lines(lines: Iterable[str]) -> None:
    """One line for each item, whatever it holds."""
    for chunk in _chunks(lines):
        if not "".join(chunk).isprintable():
            chunk = [plain(line).replace("\n", "\ufffd") for line in chunk]
        _write(("\n".join(chunk) + "\n").encode("utf-8", "replace"))


def write_jsonl(items: Iterable[object]) -> None:
    import msgspec

    encoder = msgspec.json.Encoder(enc_hook=str)
    for chunk in _chunks(items):
        _write(encoder.encode_lines(chunk))


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    _write(as_csv([header]))
    for chunk in _chunks(rows):
        _write(as_csv(chunk))


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8. None is an empty cell; text that a spreadsheet would run gets a leading quote."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return plain(text.getvalue()).encode("utf-8", "replace")


def _cell(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip(" \n").startswith(_FORMULA)
    return f"'{value}" if is_formula else value


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    """Lists of items. Those that came before an error are not lost with it."""
    remaining = iter(items)
    while True:
        chunk: list[T] = []
        try:
            chunk.extend(islice(remaining, 2_000))
        except Exception:
            if chunk:
                yield chunk
            raise
        if not chunk:
            return
        yield chunk


def _write(data: bytes) -> None:
    try:
        click.echo(data, nl=False)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(0) from None
