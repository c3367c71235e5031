"""The dashboard's index of a state, for searching, sorting and the tree.

It is a file of its own, made after a build, so that builds neither pay for it nor wait for it.
For each order it holds the URLs as blocks of lines. A search skips each block that lacks its
words, which is many times quicker than asking every row.
"""

import glob
import os
import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, pairwise
from pathlib import Path
from urllib.parse import unquote

from sitemill.inventory import browse
from sitemill.inventory.state import State
from sitemill.model.dashboard import LEFT_OUT, LISTED, Branch, Found, Order, Run, Search
from sitemill.model.reason import Reason

BLOCK = 1_000
MAX_DEPTH = 12
PAGES_OF_A_FOLDER = 12  # that the tree can name

_ORDERS: dict[Order, str] = {"url": "rowid", "lastmod": "lastmod", "priority": "priority"}
_PATH = "iif(instr(loc, :base) = 1, substr(loc, length(:base)), loc)"
# A line is \1 path, space, title, and then \2 if it is listed, or else \3 and a reason's letter.
_MARKS = {reason.value: f"\3{chr(0x100 + n)}" for n, reason in enumerate(Reason)}
_MARKS |= {LISTED: "\2", LEFT_OUT: "\3"}
_SCHEMA = """
    PRAGMA page_size = 65536; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE block (ordering, number, ids, lines, UNIQUE (ordering, number));
    CREATE TABLE branch (parent, urls, path, PRIMARY KEY (parent, urls DESC, path)) WITHOUT ROWID;
"""


def current(path: Path, run: Run) -> Path:
    """Where the catalog of this run of the state at `path` belongs."""
    return Path(f"{path}-catalog-{run.id}-{''.join(filter(str.isdigit, run.at))}")


def make(state: State) -> None:
    """Catalogs the last publication, and drops the catalogs of earlier ones."""
    db = state.db
    db.execute("BEGIN")  # one view of the state, whatever a build does meanwhile
    if (run := browse.last_good_run(state)) is None or (done := current(state.path, run)).exists():
        db.rollback()
        return
    draft = Path(f"{done}.{os.urandom(4).hex()}.tmp")
    draft.touch(mode=0o600)
    try:
        db.execute(
            f"""CREATE TEMP TABLE entry AS SELECT id, {_PATH} AS path, {browse.TITLE} AS title,
                    reason, lastmod, priority FROM url ORDER BY loc""",
            {"base": state.get("base_url")},
        )
        with closing(sqlite3.connect(draft)) as catalog, catalog:
            catalog.executescript(_SCHEMA)
            catalog.executemany("INSERT INTO block VALUES (?, ?, ?, ?)", _blocks(db))
            listed = db.execute("SELECT path FROM entry WHERE reason IS NULL")
            branches = _branches(path for (path,) in listed)
            catalog.executemany("INSERT OR IGNORE INTO branch VALUES (?, ?, ?)", branches)
        draft.replace(done)
    finally:
        db.rollback()
        draft.unlink(missing_ok=True)
    for old in set(_catalogs(state.path, "*")) - {done}:
        with suppress(OSError):  # Windows keeps a file that is being read
            old.unlink()


def find(state: State, search: Search, limit: int, is_late: Callable[[], bool]) -> Found | None:
    """Up to `limit` matches, if there is a catalog. Once it `is_late` it says where it stopped."""
    if (catalog := _open_latest(state.path)) is None:
        return None
    backward = search.before is not None
    start = search.before if backward else search.after
    places: list[int] = []
    ids: list[int] = []
    stop, cut_short = None, False
    with closing(catalog):
        for place, number in _matches(
            catalog, search, start, falling=search.descending != backward
        ):
            if number is None:
                if cut_short := is_late() and place != start:
                    stop = place
                    break
            elif len(ids) == limit:
                stop = places[-1]
                break
            else:
                places.append(place)
                ids.append(number)
    back = None if start is None else places[0] if places else start
    if backward:
        return Found(browse.rows(state, ids[::-1]), stop, back, cut_short)
    return Found(browse.rows(state, ids), back, stop, cut_short)


def tree(state_path: Path, folder: str, widths: tuple[int, ...]) -> Branch | None:
    """A folder and its largest branches: `widths` says how many at each level."""
    if (catalog := _open_latest(state_path)) is None:
        return None
    with closing(catalog):

        def grow(path: str, urls: int, widths: tuple[int, ...]) -> Branch:
            query = (
                "SELECT path, urls FROM branch WHERE parent = ? ORDER BY urls DESC, path LIMIT ?"
            )
            below = catalog.execute(query, (path, widths[0])).fetchall() if widths else []
            return Branch(path, urls, [grow(child, n, widths[1:]) for child, n in below])

        query = "SELECT urls FROM branch WHERE parent = ? AND path = ?"
        row = catalog.execute(query, (_folder_of(folder[:-1]), folder)).fetchone()
        return grow(folder, row[0], widths) if row else None


def _matches(
    catalog: sqlite3.Connection, search: Search, start: int | None, *, falling: bool
) -> Iterator[tuple[int, int | None]]:
    """The place and id of each match beyond `start`, and after each block its last place alone."""
    words = [_plain(word) for word in search.words.split()]
    words += [f"\1{_plain(search.folder)}"] if search.folder else []
    words.append(_MARKS.get(search.status, ""))
    needles = [word.encode() for word in dict.fromkeys(words) if word]
    origin = start if start is not None else 1 << 60 if falling else -1
    blocks = catalog.execute(
        f"""SELECT number, ids, lines FROM block WHERE ordering = ?
            AND number {"<=" if falling else ">="} ? ORDER BY number {"DESC" if falling else ""}""",
        (search.order, origin // BLOCK),
    )
    for number, packed, text in blocks:
        first, ids = number * BLOCK, array("q", packed)
        if all(needle in text for needle in needles):
            lines = text.split(b"\n")
            hits: Sequence[int] = range(len(ids))
            for needle in needles:
                hits = [hit for hit in hits if needle in lines[hit]]
            for place in (first + hit for hit in (hits[::-1] if falling else hits)):
                if place < origin if falling else place > origin:
                    yield place, ids[place - first]
        yield first if falling else first + len(ids) - 1, None


def _blocks(db: sqlite3.Connection) -> Iterator[tuple[str, int, bytes, bytes]]:
    for order, column in _ORDERS.items():
        rows = db.execute(f"SELECT id, path, title, reason FROM entry ORDER BY {column}, rowid")
        number = 0
        while block := rows.fetchmany(BLOCK):
            lines = "".join(
                f"\1{_plain(f'{path} {title}' if title else path)}{_MARKS[reason or LISTED]}\n"
                for _, path, title, reason in block
            )
            yield order, number, array("q", [row[0] for row in block]).tobytes(), lines.encode()
            number += 1


def _plain(text: str) -> str:
    """As a person would type it, and free of the characters that structure a line."""
    text = (unquote(text) if "%" in text else text).casefold()
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _branches(paths: Iterator[str]) -> Iterator[tuple[str, int, str]]:
    """Each folder with its count, and the first pages of each, from paths in order."""
    inside = Counter[str]()  # the folders around the current path, the outermost first
    previous, named = "", Counter[str]()

    def leave(folder: str) -> tuple[str, int, str]:
        urls, parent = inside.pop(folder), _folder_of(folder[:-1])
        del named[folder]
        if parent:
            inside[parent] += urls
        return parent, urls, folder

    for path, following in pairwise(chain(paths, [""])):
        is_folder = path == "/" or (path[-1] == "/" and following.startswith(path))
        folder = _folder_of(path if is_folder else path.removesuffix("/"))
        if folder != previous:
            yield from (leave(f) for f in list(inside)[::-1] if not folder.startswith(f))
            for end, character in enumerate(folder, 1):
                if character == "/":
                    inside[folder[:end]] += 0
            previous = folder
        inside[folder] += 1
        if path != folder and named[folder] < PAGES_OF_A_FOLDER:
            named[folder] += 1
            yield folder, 1, path
    yield from map(leave, list(inside)[::-1])


def _folder_of(path: str) -> str:
    parts = path.partition("?")[0].split("/", MAX_DEPTH + 1)[:-1]
    return "/".join(parts) + "/" if parts else ""


def _open_latest(path: Path) -> sqlite3.Connection | None:
    """The newest finished catalog, which may lag behind the state."""
    for _ in range(2):  # a newer one may replace it at this moment
        for file in sorted(_catalogs(path, "*[0-9]"), key=lambda f: -int(f.name.split("-")[-2])):
            with suppress(sqlite3.OperationalError):
                return sqlite3.connect(f"{file.absolute().as_uri()}?immutable=1&mode=ro", uri=True)
    return None


def _catalogs(path: Path, pattern: str) -> Iterator[Path]:
    return path.parent.glob(f"{glob.escape(path.name)}-catalog-{pattern}")
