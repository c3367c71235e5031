"""Opening, locking and versioning the SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sitemill.model.errors import SitemillError

VERSION = 1
APPLICATION_ID = int.from_bytes(b"smll")


class State:
    """One open state. `db` commits each statement, except inside `transaction`."""

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path, self.db = path, db

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Transactions may nest."""
        outermost = not self.db.in_transaction
        self.db.execute("BEGIN IMMEDIATE" if outermost else "SAVEPOINT nested")
        try:
            yield
        except BaseException:
            if self.db.in_transaction:  # a full disk has rolled back already
                self.db.execute("ROLLBACK" if outermost else "ROLLBACK TO nested")
            raise
        finally:
            if self.db.in_transaction:
                self.db.execute("COMMIT" if outermost else "RELEASE nested")

    def get(self, key: str) -> str | None:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return None if row is None else str(row[0])

    def set(self, key: str, value: str) -> None:
        self.db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))


@contextmanager
def open_state(path: Path) -> Iterator[State]:
    """Opens the state, making it if need be. Readers never wait for a writer."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        if not path.exists():
            path.touch(mode=0o600)  # it names private URLs
    except OSError as error:
        raise SitemillError(
            f"Cannot make the state {path}: {error.strerror}. Choose another place with --state."
        ) from error
    try:
        with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as db:
            state = State(path, db)
            _prepare(state)
            yield state
    except sqlite3.DatabaseError as error:
        if (remedy := _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)) is None:
            raise
        raise SitemillError(f"Cannot use the state {path}: {error}. {remedy}") from error


@contextmanager
def lock_state(path: Path) -> Iterator[State]:
    """Opens the state for a run that must be alone. The lock dies with the process."""
    with (
        open_state(path) as state,
        closing(sqlite3.connect(f"{path}-lock", timeout=0, isolation_level=None)) as lock,
    ):
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise SitemillError(
                f"Another sitemill run is using the state {path}. Wait for it to end."
            ) from None
        yield state


@contextmanager
def copy_of_state(path: Path) -> Iterator[State]:
    """A throw-away copy, for a dry run."""
    with TemporaryDirectory() as folder, open_state(Path(folder, path.name)) as copy:
        if path.exists():
            with open_state(path) as original:
                original.db.backup(copy.db)
        yield copy


_DAMAGED = "Move it away and build again: the dates in the published sitemap are taken over."
_NO_SPACE = "Check that it and the temporary folder (TMPDIR) have space. Nothing was lost."
_REMEDIES = {
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: _NO_SPACE,
    sqlite3.SQLITE_IOERR: _NO_SPACE,
    sqlite3.SQLITE_READONLY: "Make it writable, or choose another place with --state.",
    sqlite3.SQLITE_CANTOPEN: "Make it writable, or choose another place with --state.",
    sqlite3.SQLITE_BUSY: "Another sitemill run is writing to it. Try again in a moment.",
}


def _prepare(state: State) -> None:
    db = state.db
    db.execute("PRAGMA page_size = 16384")
    if _is_empty(db):
        db.execute("PRAGMA journal_mode = WAL")
        with state.transaction():
            if _is_empty(db):  # another run may have come first
                _create(db)
    (owner,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if owner != APPLICATION_ID:
        raise SitemillError(f"{state.path} is not a sitemill state. Name another with --state.")
    if version > VERSION:
        raise SitemillError(f"A newer sitemill wrote the state {state.path}. Upgrade sitemill.")
    db.executescript(
        "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA cache_size = -8000;"
        "PRAGMA secure_delete = FAST; PRAGMA threads = 2; PRAGMA temp.page_size = 16384;"
    )


def _is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_schema").fetchone() is None


def _create(db: sqlite3.Connection) -> None:
    for script in sorted(Path(__file__).with_name("schema").glob("*.sql")):
        for statement in script.read_text("utf-8").split(";\n"):
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {VERSION}")
