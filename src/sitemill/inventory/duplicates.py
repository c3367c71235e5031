"""Which of several addresses for one page is listed: canonicals, then twins."""

import re
import sqlite3
from collections import Counter
from itertools import groupby
from operator import itemgetter

from xxhash import xxh3_64_intdigest

from sitemill.model import urls
from sitemill.model.notes import Notes
from sitemill.model.observation import Facts
from sitemill.model.reason import Reason

_INDEX_NAME = re.compile(r"/(?:index|default)\.(?:[sx]?html?|php|aspx?|jsp|cfm|cgi)$", re.I)
_DEAD = (Reason.NOT_FOUND, Reason.SOFT_404, Reason.REFUSED, Reason.NOT_A_PAGE)
_LONGEST_CHAIN = 8
_LEAVE_OUT = "UPDATE claim SET reason = ?, detail = ? WHERE loc = ? AND source = ?"


def twin_key(loc: str, facts: Facts) -> int:
    """Equal for one content under addresses that differ in query, index name or last slash."""
    path, _, query = loc.partition("?")
    path = _INDEX_NAME.sub("", path).rstrip("/")
    if facts.shell:  # its scripts may show something else for each query
        path += query
    return xxh3_64_intdigest(path.encode(), facts.fingerprint % 2**64) >> 1


def decide_canonicals(db: sqlite3.Connection, source: int, notes: Notes, *, complete: bool) -> None:
    """Leaves out each page that names another as its canonical, if that other can be used."""
    named: Counter[str] = Counter()  # home pages and other sites
    for loc, canonical in db.execute(
        "SELECT loc, canonical FROM page WHERE +source = ? AND canonical IS NOT NULL", (source,)
    ):
        if flaw := _flaw(db, source, loc, canonical, complete=complete):
            notes.warn(
                f"{loc} is listed although it names {canonical} as its canonical, which {flaw}. "
                "Correct its canonical link.",
                "canonicals that cannot be used",
            )
            continue
        db.execute(_LEAVE_OUT, (Reason.CANONICAL, canonical, loc, source))
        if (site := urls.origin(canonical)) != urls.origin(loc):
            named[site] += 1
        elif (
            canonical.endswith("/")
            and loc.partition("?")[0].removesuffix("index.html") != canonical
        ):
            named[canonical] += 1
    if named:
        _warn_of_a_template(db, source, notes, *named.most_common(1)[0])


def _flaw(db: sqlite3.Connection, source: int, loc: str, target: str, *, complete: bool) -> str:
    """Why a canonical is to be ignored, after following it to its end; "" if it holds."""
    chain = [loc]
    while target not in chain and len(chain) < _LONGEST_CHAIN:
        row = db.execute(
            "SELECT reason, detail, canonical FROM page WHERE source = ? AND loc = ?",
            (source, target),
        ).fetchone()
        if row is None:
            inside = complete and urls.origin(target) == urls.origin(loc)
            return "was not found on the site" if inside else ""
        reason, detail, canonical = row
        if reason in _DEAD:
            return f"is no page ({Reason(reason).text})"
        if reason != Reason.REDIRECT and canonical is None:
            return ""
        if canonical and (len(target), target) < (len(loc), loc):
            loc = target  # of pages that name each other, the shortest address is listed
        chain.append(target)
        target = canonical or detail
    return "leads back to it" if target == chain[0] == loc else ""


def _warn_of_a_template(
    db: sqlite3.Connection, source: int, notes: Notes, target: str, pages: int
) -> None:
    (listed,) = db.execute(
        "SELECT count(*) FROM claim WHERE source = ? AND reason IS NULL", (source,)
    ).fetchone()
    if pages <= listed:
        return
    if target.endswith("/"):
        notes.warn(
            f"{pages:,} pages name the home page {target} as their canonical, and so are left "
            "out. This is usually a mistake in the template: each page should name itself."
        )
    else:
        notes.warn(
            f"{pages:,} of the pages name a canonical on {target}, and so are left out. "
            f"If that is the site's public address, run again with --base-url {target}"
        )


def decide_twins(db: sqlite3.Connection, source: int) -> None:
    """Of each set of twins the plainest stays; among equals, the one that is published."""
    rows = db.execute(
        """SELECT twin_key, page.loc, url.id IS NULL OR url.reason IS NOT NULL
           FROM page JOIN claim USING (loc, source) LEFT JOIN url USING (loc)
           WHERE +page.source = ?1 AND claim.reason IS NULL AND twin_key IN (
               SELECT twin_key FROM page WHERE +source = ?1 GROUP BY twin_key HAVING count(*) > 1)
           ORDER BY twin_key""",
        (source,),
    )
    for _, twins in groupby(rows, itemgetter(0)):
        plain, *others = (loc for _, loc, _ in sorted(twins, key=_plainness))
        db.executemany(_LEAVE_OUT, [(Reason.TWIN, plain, loc, source) for loc in others])


def _plainness(twin: tuple[int, str, bool]) -> tuple[object, ...]:
    _, loc, unpublished = twin
    path, mark, query = loc.partition("?")
    extras = len(mark) + query.count("&"), bool(_INDEX_NAME.search(path))
    return *extras, unpublished, not path.endswith("/"), len(loc), loc
