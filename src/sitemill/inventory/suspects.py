"""What our own record holds against a page that is not indexed."""

from msgspec import msgpack

from sitemill.inventory.state import State
from sitemill.model.observation import Observation

THIN = 50  # words
DEEP = 5  # clicks

_decode = msgpack.Decoder(Observation).decode
_PAGE_OF = "source IN (SELECT id FROM source) AND page.loc ="  # lets the index be used


def find_copies(state: State) -> None:
    """For each page that is not indexed, notes another listed page with the same content."""
    state.db.execute("DELETE FROM copy")
    state.db.execute(
        f"""
        WITH suspect AS MATERIALIZED (
            SELECT loc, (SELECT fingerprint FROM page WHERE {_PAGE_OF} evidence.loc) AS fingerprint
            FROM evidence WHERE is_indexed = 0
        ), shared AS MATERIALIZED (
            SELECT fingerprint, min(loc) AS first, max(loc) AS last FROM page
            WHERE fingerprint IN (SELECT fingerprint FROM suspect)
                AND EXISTS (SELECT 1 FROM url WHERE url.loc = page.loc AND url.reason IS NULL)
            GROUP BY fingerprint HAVING first != last
        )
        INSERT INTO copy
        SELECT loc, iif(loc = first, last, first) FROM suspect JOIN shared USING (fingerprint)
        """
    )


def findings(state: State, loc: str) -> list[str]:
    """Empty where no source looked at the page itself."""
    row = state.db.execute(
        "SELECT depth, observation, (SELECT original FROM copy WHERE loc = ?1) FROM page"
        f" WHERE {_PAGE_OF} ?1",
        (loc,),
    ).fetchone()
    if row is None or (facts := _decode(row[1]).facts) is None:
        return []
    is_html = facts.title or facts.words or facts.shell  # a PDF has only a fingerprint
    depth, _, original = row
    signs = {
        "is empty until its scripts run": facts.shell,
        f"has only {facts.words} words of its own": is_html
        and facts.words < THIN
        and not facts.shell,
        f"has the same content as {original}": original,
        "has no title": is_html and not facts.title,
        f"is {depth} clicks from the home page": depth >= DEEP,
    }
    return [finding for finding, holds in signs.items() if holds]
