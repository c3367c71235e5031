"""Priority and changefreq, computed on request from what has been observed."""

from collections import Counter
from math import log

from sitemill.inventory import history
from sitemill.inventory.judge import Decision
from sitemill.inventory.pages import Pages
from sitemill.inventory.state import State
from sitemill.model.link_keys import keys_of, unpack_links
from sitemill.model.settings import Settings

MIN_EDITS = 2  # one edit shows no rhythm
_DAYS_APART = {"hourly": 0.25, "daily": 3, "weekly": 15, "monthly": 120}


def computed_hints(state: State, settings: Settings) -> dict[str, Decision]:
    priorities = _priorities(state) if settings.auto_priority else {}
    rhythms = _rhythms(state) if settings.auto_changefreq else {}
    return {
        loc: Decision(changefreq=rhythms.get(loc), priority=priorities.get(loc))
        for loc in priorities.keys() | rhythms.keys()
    }


def _priorities(state: State) -> dict[str, str]:
    """Half from nearness to the start page, half from links in. The start page has 1.0."""
    depths: dict[str, int] = {}
    links_in: Counter[int] = Counter()
    for (source,) in state.db.execute("SELECT id FROM source").fetchall():
        for page in Pages(state, source).observations():
            depths[page.loc] = page.depth
            links_in.update(set(unpack_links(page.links)).difference(keys_of([page.loc])))
    keys = dict(zip(depths, keys_of(depths), strict=True))
    most = log(2 + max(links_in.values(), default=0))
    start = min(depths, key=lambda loc: (depths[loc], len(loc)), default=None)

    def priority(loc: str) -> float:
        nearness, weight = 1 / max(depths[loc], 1), log(1 + links_in[keys[loc]]) / most
        return 1.0 if loc == start else 0.1 + 0.4 * nearness + 0.4 * weight

    return {loc: f"{priority(loc):.1f}" for loc in depths}


def _rhythms(state: State) -> dict[str, str]:
    return {
        loc: next((name for name, most in _DAYS_APART.items() if days / edits <= most), "yearly")
        for loc, edits, days in history.edit_counts(state)
        if edits >= MIN_EDITS
    }
