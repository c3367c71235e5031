"""Is the site kept up, and are its dates honest?"""

from collections import Counter
from datetime import date
from heapq import nlargest
from itertools import pairwise
from statistics import median

from sitemill.checks.audit.group import Cases, Group
from sitemill.checks.audit.site import Site
from sitemill.model.dates import instant

GROUP = Group("Freshness")
STALE_YEARS = 2
_FOREMOST = 10  # pages
_RHYTHM = 20  # the latest days of publishing that set it
_QUIET = 90  # days
_MONTHS = 24


def _dated(site: Site) -> bool:
    return any(page.changed for page in site.indexable)


@GROUP.rule(
    "stalled-publishing",
    "info",
    "Publishing has stalled",
    f"Nothing has been added or changed for {_QUIET} days, and for twice as long as in any recent "
    "pause. Crawlers come less often to a quiet site.",
    "Publish or revise something, at a pace that you can keep.",
    applies=_dated,
)
def stalled_publishing(site: Site) -> Cases:
    stated = {page.changed[:10] for page in site.indexable if page.changed}
    days = sorted(instant(day).date() for day in stated.union(site.days_of_change))[-_RHYTHM:]
    pauses = [(later - earlier).days for earlier, later in pairwise(days)]
    quiet = (site.now.date() - days[-1]).days
    if len(pauses) >= 4 and quiet > max(_QUIET, 2 * max(pauses)):
        rhythm = "day" if (usual := round(median(pauses))) == 1 else f"{usual} days"
        yield (
            site.home or site.indexable[0],
            f"The last change was {quiet:,} days ago, on {days[-1]}. "
            f"Before, one came every {rhythm}.",
        )


@GROUP.rule(
    "stale-page",
    "info",
    "Prominent pages that are old",
    f"One of the {_FOREMOST} pages that the site links to most has not changed for "
    f"{STALE_YEARS} years.",
    "See whether it is still right, and bring it up to date.",
    applies=_dated,
)
def stale_page(site: Site) -> Cases:
    for page in nlargest(_FOREMOST, site.indexable, key=lambda page: page.rank):
        is_old = page.changed and (site.now - instant(page.changed)).days > 365 * STALE_YEARS
        if page.changed and is_old and page.rank > 1.5:
            yield page, f"It last changed on {page.changed[:10]}."


@GROUP.rule(
    "moving-date",
    "warning",
    "Dates that move without an edit",
    "The date that the page declares has moved since the last build or audit, but its content "
    "has not. Search engines learn to distrust such dates.",
    "Let the template print the time of the last edit, not that of the build or the request.",
    applies=lambda site: bool(site.earlier_dates),
)
def moving_date(site: Site) -> Cases:
    for page in site.indexable:
        before, now = site.earlier_dates.get(page.loc), page.facts.modified
        if before and now and before != now and instant(before) < instant(now):
            yield page, f"Its date went from {before} to {now}, with the same content."


def changes_by_month(site: Site) -> dict[str, int]:
    """How many pages were last changed in each recent month. Empty if none is dated."""
    counts = Counter(page.changed[:7] for page in site.indexable if page.changed)
    last = site.now.year * 12 + site.now.month - 1
    months = (
        date(n // 12, n % 12 + 1, 1).isoformat()[:7] for n in range(last - _MONTHS + 1, last + 1)
    )
    return {month: counts[month] for month in months} if counts else {}
