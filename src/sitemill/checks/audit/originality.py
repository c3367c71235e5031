"""Has each page a text of its own that a search engine can read?"""

import re

from sitemill.checks.audit.copies import near_copies, prominence, sharing
from sitemill.checks.audit.group import Cases, Group, quoted
from sitemill.checks.audit.site import Page, Site
from sitemill.model.notes import counted
from sitemill.model.reason import Reason

GROUP = Group("Original text")
THIN = 30  # words
_COMPARED = 40  # words; shorter texts agree by chance
_NOT_FOUND = re.compile(
    r"(?:(?:error )?404\W*)?(?:(?:page|file|nothing) (?:not )?found|not found)\W*|404"
)


@GROUP.rule(
    "thin-content",
    "info",
    "Thin pages",
    f"The main content has fewer than {THIN} words and no picture or video, and is no list of "
    "links. Search engines often leave such pages out.",
    "Say more, merge the page into another, or mark it noindex.",
)
def thin_content(site: Site) -> Cases:
    for page in site.written:
        detail = page.detail
        if detail.words < THIN and not (detail.has_media or detail.is_list or page is site.home):
            yield page, f"The main content has {counted(detail.words, 'word')}."


@GROUP.rule(
    "duplicate-content",
    "warning",
    "Duplicate pages",
    "Several pages have the same text. A search engine shows one of them, of its own choosing.",
    "Keep one, and redirect the others to it or name it in their rel=canonical link.",
)
def duplicate_content(site: Site) -> Cases:
    for original, *copies in sharing(_with_own_text(site), lambda page: page.detail.text_hash):
        for page in copies:
            yield page, f"Its text is the same as that of {site.short(original.loc)}."


@GROUP.rule(
    "near-duplicate",
    "info",
    "Nearly duplicate pages",
    "Four fifths or more of the text also stands on another page, so the two compete.",
    "Merge the pages, or rewrite one around what sets it apart.",
)
def near_duplicate(site: Site) -> Cases:
    distinct: dict[int, Page] = {}
    for page in sorted(_with_own_text(site), key=prominence):
        if page.detail.words >= _COMPARED:
            distinct.setdefault(page.detail.text_hash, page)
    for page, other, share in near_copies(distinct.values()):
        rounded = min(round(share * 20) * 5, 95)
        yield page, f"About {rounded}% of its text is also on {site.short(other.loc)}."


@GROUP.rule(
    "duplicate-address",
    "info",
    "One page at several addresses",
    "Links lead to a second address of a page, which has no canonical link to settle the matter.",
    "Link to the plain address, and name it in a rel=canonical link on the page.",
)
def duplicate_address(site: Site) -> Cases:
    for page in site.read:
        if page.reason == Reason.TWIN and page.direct:
            links = counted(len(page.direct), "page")
            yield (
                page,
                f"It is the same page as {site.short(page.why)}, and is linked from {links}.",
            )


@GROUP.rule(
    "missing-alt",
    "warning",
    "Images without alt text",
    "An image in the content has no alt attribute, so it says nothing to a search engine or to "
    "a screen reader.",
    'Describe the image in its alt attribute, or write alt="" if it is decoration.',
    folds=True,
)
def missing_alt(site: Site) -> Cases:
    for page in site.indexable:
        if images := page.detail.bare_images:
            first = site.short(site.public(images[0]))
            more = f" and {len(images) - 1} more have" if len(images) > 1 else " has"
            yield page, f"The image {first}{more} no alt attribute."


@GROUP.rule(
    "script-link",
    "warning",
    "Links that only a script can follow",
    "A page is reached by a click handler and by no ordinary link. Crawlers do not click.",
    'Use <a href="..."> for it.',
    folds=True,
)
def script_link(site: Site) -> Cases:
    for page in site.indexable:
        for url in map(site.public, page.detail.script_links):
            target = site.by_loc.get(url)
            if url.startswith(site.base) and not (target and (target.sources or target.reason)):
                yield page, f"Only a script leads to {site.short(url)}."


@GROUP.rule(
    "script-content",
    "warning",
    "Pages that are empty without JavaScript",
    "The HTML holds no content until its scripts run. Google renders such pages late, and many "
    "other crawlers never do.",
    "Render the page on the server or when the site is built. To audit it as it is, use --render.",
)
def script_content(site: Site) -> Cases:
    for page in site.indexable:
        if page.facts.shell:
            yield page, f"It has scripts, no links and {counted(page.detail.words, 'word')}."


@GROUP.rule(
    "soft-404",
    "warning",
    "Missing pages that answer 200",
    'The server says "200 OK" and shows a "not found" page, so crawlers keep coming back.',
    "Answer 404 or 410 for pages that do not exist.",
)
def soft_404(site: Site) -> Cases:
    for page in site.pages:
        if page.reason == Reason.SOFT_404:
            yield page, f'It shows a "not found" page, titled {quoted(page.facts.title)}.'
    for page, title in site.own_titles.items():
        if page.detail.words < 150 and _NOT_FOUND.fullmatch(title.lower()):
            yield page, f"It answers as a page, but its title is {quoted(title)}."


def _with_own_text(site: Site) -> list[Page]:
    """Lists of posts are left out: a tag, a month and an author often list the same ones."""
    return [p for p in site.written if p.detail.words >= 10 and not p.detail.is_list]
