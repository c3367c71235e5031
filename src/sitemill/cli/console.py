"""Talking to the terminal: data on stdout, all else on stderr."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from sitemill.model.notes import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """Text from a page or a file, unable to drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def show(text: str = "", color: str | None = None, *, err: bool = False) -> None:
    """Prints a result."""
    colored = color and not os.environ.get("NO_COLOR")
    click.echo(click.style(plain(text), fg=color) if colored else plain(text), err=err)


def say(text: str = "", color: str | None = None) -> None:
    """Prints a remark, apart from the results."""
    show(text, color, err=True)


def show_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value, enc_hook=str)))


def warn(warnings: Iterable[str], failures: Iterable[str] = ()) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", "yellow")
    for failure in failures:
        say(f"Error: {failure}", "red")


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar on a terminal; nothing in cron or a pipe."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("Starting", total=None, count="")

        def advance(stage: str, done: int, total: int | None) -> None:
            count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
            bar.tasks[0].total = total and total + 1  # a full bar would stop the clock
            bar.update(task, description=stage.capitalize(), count=count, completed=done)

        yield advance
