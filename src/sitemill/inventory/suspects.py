"""What our own record holds against a page that is not indexed."""

from msgspec import msgpack

from sitemill.inventory.state import State
from sitemill.model.observation import Observation

THIN = 50  # words
DEEP = 5  # clicks

_decode = msgpack.Decoder(Observation).decode


class Suspects:
    def __init__(self, state: State) -> None:
        self._db = state.db
        # The first two addresses of each content that a page which is not indexed shares.
        self._copies = {
            fingerprint: (first, last)
            for fingerprint, first, last in self._db.execute(
                """
                SELECT fingerprint, min(loc), max(loc) FROM page
                WHERE fingerprint IN (SELECT fingerprint FROM evidence CROSS JOIN source
                    CROSS JOIN page ON page.source = source.id AND page.loc = evidence.loc
                    WHERE is_indexed = 0)
                AND loc IN (SELECT loc FROM url WHERE reason IS NULL)
                GROUP BY fingerprint HAVING min(loc) != max(loc)
                """
            )
        }

    def findings(self, loc: str) -> list[str]:
        """Empty where no source looked at the page itself."""
        row = self._db.execute(
            "SELECT depth, observation FROM page"
            " WHERE source IN (SELECT id FROM source) AND loc = ?",
            (loc,),
        ).fetchone()
        if row is None or (facts := _decode(row[1]).facts) is None or not facts.extractor:
            return []
        twin = next((url for url in self._copies.get(facts.fingerprint, ()) if url != loc), None)
        signs = {
            "is empty until its scripts run": facts.shell,
            f"has only {facts.words} words of its own": facts.words < THIN and not facts.shell,
            f"has the same content as {twin}": twin,
            "has no title": not facts.title,
            f"is {row[0]} clicks from the home page": row[0] >= DEEP,
        }
        return [finding for finding, holds in signs.items() if holds]
