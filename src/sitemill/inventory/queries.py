"""Questions that reports and side outputs ask of the inventory."""

from collections.abc import Iterator

from sitemill.inventory.judge import Decision
from sitemill.inventory.state import State
from sitemill.model.reason import Reason
from sitemill.model.report import EXAMPLES, Example, LeftOut, Sighting, tally

BROKEN_LINKS = 100
_OF_CLAIM = "(SELECT max({}) FROM claim WHERE claim.loc = url.loc)"
_TITLE = _OF_CLAIM.format("nullif(title, '')")
_LINKED_FROM = _OF_CLAIM.format("iif(typeof(found_on) = 'text', found_on, '')")


def left_out(state: State) -> list[LeftOut]:
    counts = "SELECT reason, count(*) FROM url WHERE reason IS NOT NULL GROUP BY 1 ORDER BY 2 DESC"
    return [
        LeftOut(reason, Reason(reason).text, count, examples(state, reason, EXAMPLES))
        for reason, count in state.db.execute(counts).fetchall()
    ]


def examples(state: State, reason: str, limit: int) -> list[Example]:
    query = f"""SELECT loc, coalesce(detail, ''), coalesce({_LINKED_FROM}, '') FROM url
                WHERE reason = ? LIMIT ?"""
    return [Example(*row) for row in state.db.execute(query, (reason, limit))]


def exclusions_used(state: State) -> set[str]:
    query = "SELECT DISTINCT detail FROM url WHERE reason = ?"
    return {detail for (detail,) in state.db.execute(query, (Reason.EXCLUDED,))}


def is_excluded(state: State, loc: str) -> bool:
    query = "SELECT 1 FROM url WHERE loc = ? AND reason = ?"
    return state.db.execute(query, (loc, Reason.EXCLUDED)).fetchone() is not None


def own_sitemaps(state: State) -> set[str]:
    """The public addresses of the published files."""
    names = ["sitemap.xml", *(name for (name,) in state.db.execute("SELECT name FROM file"))]
    return {f"{state.get('sitemap_url')}{name}" for name in names}


def broken_links(state: State) -> list[Example]:
    """Less what only our own sitemap names, which this very build mends."""
    ours = {"", *own_sitemaps(state)}
    gone = examples(state, Reason.NOT_FOUND, -1)
    return [link for link in gone if link.found_on not in ours][:BROKEN_LINKS]


def lost(state: State) -> list[LeftOut]:
    """Why the published URLs that the current update removes are to go."""
    groups: list[LeftOut] = []
    for loc, reason, detail in state.db.execute(
        """SELECT former.loc, reason, detail FROM former LEFT JOIN url USING (loc)
           WHERE listed AND (url.id IS NULL OR reason IS NOT NULL)"""
    ):
        tally(groups, Reason(reason or Reason.WITHDRAWN), Example(loc, detail or ""))
    return sorted(groups, key=lambda group: -group.count)


def decision_on(state: State, loc: str) -> tuple[Decision, str | None] | None:
    """The published decision on a URL, and the file that lists it."""
    row = state.db.execute(
        f"""SELECT {", ".join(Decision._fields)},
                (SELECT name FROM file WHERE file.section = url.section AND first_id <= url.id
                 AND url.reason IS NULL ORDER BY first_id DESC)
            FROM url WHERE loc = ?""",
        (loc,),
    ).fetchone()
    return row and (Decision(*row[:-1]), row[-1])


def sightings(state: State, loc: str) -> list[Sighting]:
    query = """SELECT name, kind, found_on, reason, detail, lastmod, dated_by, title
               FROM claim JOIN source ON source.id = source WHERE loc = ? ORDER BY source"""
    return [Sighting(*row) for row in state.db.execute(query, (loc,))]


def listed_locs(state: State) -> Iterator[str]:
    rows = state.db.execute("SELECT loc FROM url WHERE reason IS NULL ORDER BY id")
    return (loc for (loc,) in rows)


def titles(state: State) -> Iterator[tuple[str, str | None]]:
    return state.db.execute(f"SELECT loc, {_TITLE} FROM url WHERE reason IS NULL ORDER BY loc")


def latest(
    state: State, limit: int, since: str = "0001-01-01"
) -> list[tuple[str, str | None, str]]:
    """The listed URLs with the newest dates, each with its title and date."""
    return state.db.execute(
        f"""SELECT loc, {_TITLE}, lastmod FROM (
                SELECT loc, lastmod FROM url
                WHERE reason IS NULL AND julianday(lastmod) >= julianday(?)
                ORDER BY julianday(lastmod) DESC, loc LIMIT ?) AS url""",
        (since, limit),
    ).fetchall()
