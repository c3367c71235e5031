"""Decides for a whole column whether 01/02/2024 is in January or in February."""

import pickle
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile

from sitemill.model.context import Context
from sitemill.model.dates import AmbiguousDateError, w3c
from sitemill.model.entry import Batch
from sitemill.model.errors import IncompleteError

_ANY = re.compile(r"\n[ ']*\d\d?[-/.]")
_NUMBERS = re.compile(r"[ ']*(\d\d?)[-/.] ?(\d\d?)[-/.] ?\d\d")


def with_date_order(batches: Iterable[Batch], context: Context) -> Iterator[Batch]:
    """The batches with their two-way dates settled, or left out if nothing settles them.

    The last row may be the one that tells, so from the first such date on they wait on disk.
    """
    order = _Order(context)
    incomplete, waiting = None, 0
    with ExitStack() as stack:
        try:
            for batch in batches:
                unsettled = order.learn(batch)
                if context.settings.date_order or not (unsettled or waiting):
                    yield order.settle(batch) if unsettled else batch
                    continue
                if not waiting:
                    spool = stack.enter_context(TemporaryFile())
                pickle.dump(batch, spool)
                waiting += 1
        except IncompleteError as error:
            incomplete = error
        if waiting:
            spool.seek(0)
            for _ in range(waiting):
                yield order.settle(pickle.load(spool))
    order.report()
    if incomplete:
        raise incomplete


def _numeric(batch: Batch) -> Iterator[tuple[str, int, int]]:
    """Each distinct date that ends in its year, with its first two numbers."""
    try:
        text = "\n".join(batch.lastmod)
    except TypeError:
        text = "\n".join([value for value in batch.lastmod if isinstance(value, str)])
    if _ANY.search("\n" + text):
        for value in dict.fromkeys(batch.lastmod):
            if isinstance(value, str) and (match := _NUMBERS.match(value)):
                yield value, int(match[1]), int(match[2])


def _quote(batch: Batch, value: str) -> str:
    row = batch.lastmod.index(value)
    where = f"on line {batch.line[row]}" if batch.line else f"for {batch.loc[row]}"
    return f"{value.strip()!r} {where}"


class _Order:
    """What the dates seen so far prove."""

    def __init__(self, context: Context) -> None:
        self.given, self.notes = context.settings.date_order, context.notes
        self.proofs: dict[str, str] = {}  # an order, and the first date that fits only that
        self.origin = self.example = ""
        self.left_out = 0

    def learn(self, batch: Batch) -> bool:
        """Takes note of proofs. Returns whether any date can be read in two ways."""
        self.origin, unsettled = batch.origin, False
        for value, first, second in _numeric(batch):
            if first <= 12 and second <= 12:
                unsettled |= first != second
            elif (order := "dmy" if first > 12 else "mdy") not in self.proofs:
                with suppress(ValueError):
                    w3c(value)
                    self.proofs[order] = _quote(batch, value)
        return unsettled

    def settle(self, batch: Batch) -> Batch:
        orders = {self.given} if self.given else set(self.proofs)
        day_first = "dmy" in orders if len(orders) == 1 else None
        settled: dict[str, str | None] = {}
        for value, _, _ in _numeric(batch):
            try:
                settled[value] = w3c(value, day_first)
            except AmbiguousDateError:
                self.example = self.example or _quote(batch, value)
                settled[value] = None
            except ValueError:
                pass  # reported with every other bad value
        dates = list(map(settled.get, batch.lastmod, batch.lastmod))
        self.left_out += dates.count(None) - batch.lastmod.count(None)
        batch.lastmod = dates
        return batch

    def report(self) -> None:
        if self.given and (against := self.proofs.get("mdy" if self.given == "dmy" else "dmy")):
            self.notes.warn(
                f"{self.origin}: The date {against} does not fit --date-order {self.given}. "
                "Check the order."
            )
        if not self.left_out:
            return
        why = "no other date in the column tells"
        if self.proofs:
            why = f"the column has both {self.proofs['dmy']} and {self.proofs['mdy']}"
        self.notes.fail(
            f"{self.origin}: Either number in {self.example} could be the day, and {why}. "
            f"Left out {self.left_out:,} such date{'s' * (self.left_out > 1)}. "
            "Give --date-order dmy (day first) or --date-order mdy (month first)."
        )
