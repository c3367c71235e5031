"""What the owner set for single URLs in the dashboard."""

from sitemill.inventory import desk
from sitemill.inventory.judge import Decision
from sitemill.inventory.state import State
from sitemill.model.reason import Reason

_EXCLUDED = Decision(Reason.EXCLUDED.value, "excluded in the dashboard")


def edits(state: State) -> dict[str, Decision]:
    rows = state.db.execute("SELECT loc, exclude, changefreq, priority FROM edit")
    return {
        loc: _EXCLUDED if exclude else Decision(changefreq=changefreq, priority=priority)
        for loc, exclude, changefreq, priority in (*rows, *desk.undelivered(state.path))
    }
