"""Brings the table `url` in line with the claims, and notes what that changed."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from sitemill.inventory import hreflang
from sitemill.inventory.judge import Decision, Judge
from sitemill.inventory.state import State
from sitemill.model.entry import Extras, decode_extras, encode_extras
from sitemill.model.notes import Notes

_FIELDS = "reason, detail, lastmod, changefreq, priority, extras"
_HAS = """extras IS NOT NULL AND instr(extras, '"{}":')"""

# Most URLs have one claim that nothing overrules. `verdict` holds the decisions on the others.
_AS_CLAIMED = f"SELECT loc, {_FIELDS}, '' AS section FROM claim"
_AS_JUDGED = f"""{_AS_CLAIMED} WHERE loc NOT IN (SELECT loc FROM verdict)
    UNION ALL SELECT loc, {_FIELDS}, coalesce(section, '') FROM verdict"""
_REMEMBER = """
    CREATE TEMP TRIGGER remember_{0} AFTER {0} ON main.url BEGIN
        INSERT INTO former VALUES (old.id, old.loc, old.reason IS NULL, old.lastmod, old.section);
    END
"""
_COLUMNS = ", ".join(Decision._fields)
_UPSERT = f"""
    INSERT INTO url (loc, {_COLUMNS}) SELECT * FROM ({{}}) AS wanted WHERE {{}} ORDER BY loc
    ON CONFLICT (loc) DO UPDATE SET {", ".join(f"{n} = excluded.{n}" for n in Decision._fields)}
"""
_DIFFERS = f"""NOT EXISTS (SELECT 1 FROM url WHERE url.loc = wanted.loc
    AND {" AND ".join(f"url.{name} IS wanted.{name}" for name in Decision._fields)})"""

# Each added, changed and removed URL of the update that `former` and :top describe.
CHANGES = """
    SELECT loc, 'added' AS kind, lastmod FROM url
    WHERE id > :top AND reason IS NULL AND loc NOT IN (SELECT loc FROM former WHERE listed)
    UNION ALL
    SELECT former.loc, iif(url.id IS NULL, 'removed', 'changed'), url.lastmod
    FROM former LEFT JOIN url ON url.loc = former.loc AND url.reason IS NULL
    WHERE listed AND (url.id IS NULL OR url.lastmod IS NOT former.lastmod)
"""


class Update(Struct):
    top: int  # URLs with a higher id are new in their section
    added: int = 0
    changed: int = 0
    removed: int = 0


def update(state: State, judge: Judge, notes: Notes) -> Update:
    """Call it inside a transaction. The temporary table `former` keeps the rows that it alters."""
    db = state.db
    db.execute(f"CREATE TEMP TABLE verdict (loc PRIMARY KEY, {_FIELDS}, section) WITHOUT ROWID")
    db.execute("CREATE TEMP TABLE former (id, loc, listed, lastmod, section)")
    db.execute(f"CREATE TEMP VIEW wanted AS {_AS_JUDGED}")
    db.executemany("INSERT INTO verdict VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _verdicts(state, judge))
    _repair_hreflang(state, judge, notes)

    (top,) = db.execute("SELECT coalesce(max(id), 0) FROM url").fetchone()
    db.execute(_REMEMBER.format("UPDATE"))
    db.execute(_REMEMBER.format("DELETE"))
    judged = db.execute("SELECT 1 FROM verdict").fetchone()
    db.execute(_UPSERT.format(_AS_JUDGED if judged else _AS_CLAIMED, _DIFFERS if top else "true"))
    if top:
        gone = "SELECT loc FROM url EXCEPT SELECT loc FROM claim ORDER BY loc"
        db.execute(f"DELETE FROM url WHERE loc IN ({gone})")
    db.execute("DROP TRIGGER remember_UPDATE")
    db.execute("DROP TRIGGER remember_DELETE")
    # A URL that enters a section joins its last file, like a new one.
    db.execute(
        """UPDATE url SET id = ? + former.rowid FROM former
           WHERE url.id = former.id AND reason IS NULL
           AND (NOT listed OR former.section != url.section)""",
        db.execute("SELECT max(?, coalesce(max(id), 0)) FROM url", (top,)).fetchone(),
    )
    if not top:
        return Update(top, added=listed_count(state))
    counts = ", ".join(
        f"count(*) FILTER (WHERE kind = '{k}')" for k in Update.__struct_fields__[1:]
    )
    return Update(top, *db.execute(f"SELECT {counts} FROM ({CHANGES})", {"top": top}).fetchone())


def listed_count(state: State) -> int:
    (count,) = state.db.execute(
        "SELECT (SELECT count(*) FROM url) - (SELECT count(*) FROM url WHERE reason IS NOT NULL)"
    ).fetchone()
    return int(count)


def _verdicts(state: State, judge: Judge) -> Iterator[tuple[Any, ...]]:
    for loc, rows in groupby(_doubtful_claims(state, judge), itemgetter(0)):
        claims = [Decision(*row[1:]) for row in rows]
        decision = judge.decide(loc, claims)
        if [decision] != claims:
            yield loc, *decision


def _doubtful_claims(state: State, judge: Judge) -> Iterator[tuple[Any, ...]]:
    """The claims that the judge might not take as they are, by URL, the weightiest first."""
    db = state.db
    db.execute("CREATE TEMP TABLE doubtful (loc PRIMARY KEY) WITHOUT ROWID")
    add = "INSERT OR IGNORE INTO doubtful"
    db.executemany(f"{add} VALUES (?)", zip(judge.by_hand))
    db.execute(f"{add} SELECT loc FROM claim WHERE loc < ?", (judge.base_url,))
    db.execute(
        f"{add} SELECT loc FROM claim WHERE loc >= ?", (judge.base_url[:-1] + "0",)
    )  # "/" + 1
    db.execute(f"{add} SELECT loc FROM claim WHERE {_HAS.format('news')}")
    if db.execute("SELECT count(*) > 1 FROM source").fetchone()[0]:
        db.execute(f"{add} SELECT loc FROM claim GROUP BY loc HAVING count(*) > 1")
    if judge.has_rules:
        locs = map(itemgetter(0), db.execute("SELECT loc FROM claim"))
        db.executemany(f"{add} VALUES (?)", zip(filter(judge.has_a_say, locs)))
    return db.execute(
        f"""SELECT loc, {_FIELDS} FROM claim WHERE loc IN doubtful
            ORDER BY loc, dated_by IS NOT NULL, julianday(lastmod) DESC, source"""
    )


def _repair_hreflang(state: State, judge: Judge, notes: Notes) -> None:
    db = state.db

    def pages() -> Iterator[tuple[str, hreflang.Links]]:
        query = (
            f"SELECT loc, extras FROM wanted WHERE {_HAS.format('alternates')} AND reason IS NULL"
        )
        return ((loc, decode_extras(extras).alternates) for loc, extras in db.execute(query))

    def decision_on(loc: str) -> Decision | None:
        row = db.execute("SELECT * FROM wanted WHERE loc = ?", (loc,)).fetchone()
        return row and Decision(*row[1:])

    def links_of(loc: str) -> hreflang.Links | None:
        decision = decision_on(loc)
        return None if not decision or decision.reason else _extras(decision).alternates

    def may_name(loc: str) -> bool:
        """Of another site we know nothing; of this one, all if we have seen its pages."""
        if not loc.startswith(judge.base_url):
            return True
        return not (seen_all or decision_on(loc) or judge.objection(loc))

    seen_all = db.execute("SELECT 1 FROM source WHERE kind IN ('site', 'folder')").fetchone()
    for loc, links in hreflang.repairs(pages, links_of, may_name, judge.base_url, notes).items():
        if decision := decision_on(loc):
            extras = encode_extras(replace(_extras(decision), alternates=links))
            row = loc, *decision._replace(extras=extras)
            db.execute("REPLACE INTO verdict VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def _extras(decision: Decision) -> Extras:
    return decode_extras(decision.extras or "{}")
