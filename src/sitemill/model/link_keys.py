"""Links are kept as keys: 64-bit hashes of their addresses, which are stored once, as pages."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from xxhash import xxh3_64_digest

_REMEMBERED = 50_000


def pack_links(locs: Iterable[str]) -> bytes:
    return b"".join(map(xxh3_64_digest, map(str.encode, locs)))


def unpack_links(packed: bytes) -> Sequence[int]:
    return array("q", packed)


def keys_of(locs: Iterable[str]) -> Sequence[int]:
    return unpack_links(pack_links(locs))


class Speller:
    """Serves one reader, who gets the pages in order and needs each address only once."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def untold(self, locs: list[str]) -> list[str]:
        if len(self._told) > _REMEMBERED:
            self._told.clear()
        new = list(filterfalse(self._told.__contains__, locs))
        self._told.update(new)
        return new
