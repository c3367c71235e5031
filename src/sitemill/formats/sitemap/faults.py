"""What is wrong with one file, and on which line."""

from collections.abc import Callable

from msgspec import Struct

from sitemill.model.urls import redact

KEPT_OF_A_RULE = 10
MAX_FAULTS = 250_000  # met while reading one file; five for each entry of a full one

Where = int | Callable[[], int] | None  # a function is called only for a fault that is kept


class Fault(Struct):
    rule: str  # the name of the rule under which `check` reports it
    message: str
    line: int | None
    lost: bool = False  # entries or fields may be missing because of it
    count: int = 1


class Faults:
    """Keeps the first few faults of each rule. The last one kept counts the others."""

    def __init__(self, limit: int | None = KEPT_OF_A_RULE) -> None:
        self.total = 0
        self.gave_up = False
        self._limit = limit
        self._kept: dict[tuple[str, bool], list[Fault]] = {}

    def add(self, rule: str, message: str, where: Where = None, *, lost: bool = False) -> None:
        self.total += 1
        kept = self._kept.setdefault((rule, lost), [])
        if len(kept) == self._limit:
            kept[-1].count += 1
        else:
            kept.append(Fault(rule, message, where() if callable(where) else where, lost))

    def give_up(self, excess: str, where: Where = None) -> None:
        """Notes that the file is past a limit, with what it has too much of."""
        if not self.gave_up:
            message = f"The file has {excess}. The rest was not read."
            self.add("too-large", message, where, lost=True)
        self.gave_up = True

    def break_off(self, cause: str) -> None:
        """Notes that the download failed halfway, for which the file is not to blame."""
        self.add("unreachable", f"Only a part could be fetched: {cause}.", lost=True)
        self.gave_up = True

    def cut_short(self, message: str, where: Where = None) -> None:
        """Notes that the content ends too soon, unless the reading is known to have."""
        if not self.gave_up:
            self.add("cut-short", message, where, lost=True)

    @property
    def lost(self) -> bool:
        return any(lost for _, lost in self._kept)

    def all(self) -> list[Fault]:
        faults = (fault for kept in self._kept.values() for fault in kept)
        return sorted(faults, key=lambda fault: fault.line or 0)


class LineCounter:
    """Turns offsets into line numbers, counting only from the last offset asked for."""

    def __init__(self, raw: bytes) -> None:
        self._raw, self._offset, self._line = raw, 0, 1

    def at(self, offset: int) -> int:
        ahead = self._raw.count(b"\n", self._offset, offset)
        self._line += ahead - self._raw.count(b"\n", offset, self._offset)
        self._offset = offset
        return self._line


def quoted(value: str | bytes, most: int = 100) -> str:
    """A value from the file, fit to stand in a message."""
    text = value[: 4 * most].decode(errors="replace") if isinstance(value, bytes) else value
    text = redact(text[: 20 * most])
    return repr(text if len(text) <= most else f"{text[:most]}...")
