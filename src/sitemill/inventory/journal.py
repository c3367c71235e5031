"""The visits of a crawl that has not ended. A new run replays them and goes on.

They lie in a file beside the state, a batch after another. Inside it they would be written twice,
and leave it twice as large as it need be.
"""

import glob
import os
import struct
import time
from collections import deque

from msgspec import msgpack
from msgspec.structs import replace
from xxhash import xxh3_64_intdigest

from sitemill.inventory.state import State
from sitemill.model.errors import SitemillError
from sitemill.model.observation import Observation

_RESUMABLE = 86_400  # seconds since its last visit
_SHOWN = 10  # visits, for whoever watches the crawl
_NOTED_EVERY = 0.05  # seconds
_HEAD = struct.Struct("<IQ")  # a batch's length and checksum
_decode = msgpack.Decoder(list[Observation]).decode


class Journal:
    """Its file counts only while the state has a row for it."""

    def __init__(self, state: State, source_id: int, crawl: str, now: float) -> None:
        self._db, self._source, self._crawl = state.db, source_id, crawl
        self._folder, self._prefix = state.path.parent, f"{state.path.name}-visits-"
        self._path = self._folder / f"{self._prefix}{source_id}"
        self._latest: deque[Observation] = deque(maxlen=_SHOWN)
        self._note_at = 0.0
        self._db.execute(
            "DELETE FROM journal WHERE source = ? AND (crawl != ? OR at < ?)",
            (source_id, crawl, now - _RESUMABLE),
        )
        self.sweep()
        self._path.touch(mode=0o600)  # it names private URLs

    def append(self, visits: list[Observation]) -> None:
        packed = msgpack.encode(visits)
        try:
            with self._path.open("ab") as file:
                file.writelines([_HEAD.pack(len(packed), xxh3_64_intdigest(packed)), packed])
        except OSError as error:
            raise SitemillError(
                f"Cannot write {self._path}: {error.strerror}. "
                "Check that its disk has space and run again; nothing was lost."
            ) from error
        self._latest.extend(visits)
        if time.monotonic() >= self._note_at:
            self._note_at = time.monotonic() + _NOTED_EVERY
            self._note()

    def _note(self) -> None:
        """Tells the state that the crawl is under way, and what it saw last."""
        latest = [
            replace(seen, links=b"", nofollow=b"", spelled=(), spelled_nofollow=())
            for seen in self._latest
        ]
        self._db.execute(
            """INSERT INTO journal VALUES (NULL, ?1, ?2, ?3, ?4)
               ON CONFLICT (source) DO UPDATE SET at = ?3, visits = ?4""",
            (self._source, self._crawl, time.time(), msgpack.encode(latest)),
        )

    def read(self, at: int) -> tuple[list[Observation], int] | None:
        """The batch that begins here and where it ends, unless a crash has torn it."""
        with self._path.open("rb") as file:
            file.seek(at)
            length, checksum = _HEAD.unpack(file.read(_HEAD.size).ljust(_HEAD.size, b"\0"))
            packed = file.read(length)
            return (_decode(packed), file.tell()) if xxh3_64_intdigest(packed) == checksum else None

    def cut(self, at: int) -> None:
        os.truncate(self._path, at)

    def end(self) -> None:
        """Belongs in the transaction that stores the crawl's result."""
        self._db.execute("DELETE FROM journal WHERE source = ?", (self._source,))

    def sweep(self) -> None:
        """Deletes the files of crawls that have ended."""
        rows = self._db.execute("SELECT ? || source FROM journal", (self._prefix,))
        live = {name for (name,) in rows}
        for path in self._folder.glob(f"{glob.escape(self._prefix)}*"):
            if path.name not in live and path.name.removeprefix(self._prefix).isdigit():
                path.unlink()
