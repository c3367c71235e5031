"""Links are kept as keys: 64-bit hashes of their addresses, which are stored once, as pages."""

from array import array
from collections.abc import Iterable, Sequence

from xxhash import xxh3_64_digest

_REMEMBERED = 50_000


def pack_links(locs: Iterable[str]) -> bytes:
    return b"".join(map(xxh3_64_digest, map(str.encode, locs)))


def unpack_links(packed: bytes) -> Sequence[int]:
    return array("q", packed)


def keys_of(locs: Iterable[str]) -> Sequence[int]:
    return unpack_links(pack_links(locs))


class Speller(dict[str, bytes]):
    """Packs links for one reader, who gets the pages in order and needs each address only once."""

    def __init__(self) -> None:
        self._new: list[str] = []

    def pack(self, locs: list[str]) -> tuple[bytes, list[str]]:
        """The keys, and the addresses that have not come up before."""
        if len(self) > _REMEMBERED:
            self.clear()
        self._new = []
        return b"".join(map(self.__getitem__, locs)), self._new

    def __missing__(self, loc: str) -> bytes:
        self._new.append(loc)
        return self.setdefault(loc, pack_links([loc]))
