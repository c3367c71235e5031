"""Does a page lead its reader on?"""

from sitemill.checks.audit.group import Cases, Group
from sitemill.checks.audit.site import Site

GROUP = Group("Links out")
LONG_ARTICLE = 1_000  # words


@GROUP.rule(
    "dead-end",
    "warning",
    "Dead ends",
    "The page has no link that a crawler may follow to another page of the site.",
    "Add the site's navigation, or at least a link to the home page.",
)
def dead_end(site: Site) -> Cases:
    for page in site.written if len(site.indexable) > 1 else ():
        if not page.links:
            yield page, "It links to no other page of the site."


@GROUP.rule(
    "no-citations",
    "info",
    "Long articles without sources",
    f"An article of {LONG_ARTICLE:,} words or more quotes nothing and links to no other site.",
    "Link to the sources on which it rests.",
)
def no_citations(site: Site) -> Cases:
    for page in site.written:
        detail = page.detail
        if detail.is_article and detail.words >= LONG_ARTICLE and not detail.cites:
            yield page, f"It has some {round(detail.words, -2):,} words, and cites nothing."


@GROUP.rule(
    "broken-outside-link",
    "warning",
    "Broken links to other sites",
    "A link to another site answers 404 or 410, or its server cannot be reached. Checked only "
    "with --external.",
    "Link to the page's new address or to an archived copy, or remove the link.",
    folds=True,
    applies=lambda site: site.outside_faults is not None,
)
def broken_outside_link(site: Site) -> Cases:
    faults = site.outside_faults or {}
    for page in site.indexable:
        for url in page.detail.outside:
            if url in faults:
                yield page, f"The link to {url} fails: {faults[url]}."
