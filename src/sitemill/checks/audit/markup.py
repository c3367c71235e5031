"""What the site tells machines: structured data, canonical and hreflang links, the sitemap."""

import re

from sitemill.checks.audit.group import Cases, Group, listed, quoted
from sitemill.checks.audit.site import DEAD, Page, Site
from sitemill.model.reason import Reason

GROUP = Group("Markup and sitemap")
_LANGUAGE = re.compile(r"x-default|[a-z]{2}(?:-[a-z]{4})?(?:-(?!uk|eu)[a-z]{2})?", re.I)
_UNINDEXED = (
    *DEAD,
    Reason.REDIRECT,
    Reason.NOINDEX,
    Reason.ROBOTS,
    Reason.REFUSED,
    Reason.CANONICAL,
)
_NOT_FOR_SITEMAPS = (*_UNINDEXED, Reason.PROTECTED, Reason.ERROR_PAGE, Reason.DRAFT)


@GROUP.rule(
    "incomplete-article",
    "info",
    "Incomplete article markup",
    "The page's Article, hNews or hAtom markup lacks its title, author or date, or for news its "
    "source.",
    "Add what is missing to the template.",
)
def incomplete_article(site: Site) -> Cases:
    for page in site.indexable:
        if page.detail.lacking and not page.detail.is_list:
            yield page, f"Its {page.detail.markup} markup has no {listed(page.detail.lacking)}."


@GROUP.rule(
    "invalid-structured-data",
    "warning",
    "Structured data that cannot be read",
    "A JSON-LD block is not valid JSON, so search engines ignore all of it.",
    "Let a JSON encoder write the block. A stray comma or an unescaped quote is the usual cause.",
)
def invalid_structured_data(site: Site) -> Cases:
    for page in site.indexable:
        if page.detail.bad_json:
            yield page, f"Its JSON-LD is broken: {page.detail.bad_json}."


@GROUP.rule(
    "canonical-conflict",
    "warning",
    "Conflicting canonical links",
    "The page names several canonical addresses, or one that cannot be indexed, or the home page "
    "in place of itself. Search engines then ignore the link or drop the page.",
    "Name one address: the page's own, or that of an indexable page with the same content.",
)
def canonical_conflict(site: Site) -> Cases:
    for page in site.read:
        if page.reason in (None, Reason.CANONICAL) and (fault := _canonical_fault(site, page)):
            yield page, fault


def _canonical_fault(site: Site, page: Page) -> str:
    named, canonical = page.detail.canonicals, page.facts.canonical
    if len(named) > 1:
        return f"It names {len(named)} canonicals, such as {named[0]} and {named[1]}."
    if named and not canonical:
        return f"Its canonical is a {named[0].partition(':')[0]}: address, not a web address."
    if not canonical or canonical == page.loc or not (target := site.by_loc.get(canonical)):
        return ""
    if target.reason in _UNINDEXED:
        return f"Its canonical {site.short(canonical)} {_state(site, target)}."
    is_other = page.detail.text_hash != target.detail.text_hash and "?" not in page.loc
    if (
        target is site.home
        and is_other
        and page.facts.title != target.facts.title
        and not page.is_later_page
    ):
        return "It names the home page as its canonical, but has a content of its own."
    return ""


@GROUP.rule(
    "hreflang-conflict",
    "warning",
    "Conflicting language links",
    "An hreflang link has a wrong code, shares its language with another, leads to no indexable "
    "page, or is not returned. Search engines ignore such links.",
    "Let each version list all versions, itself included, with codes such as de or en-GB.",
)
def hreflang_conflict(site: Site) -> Cases:
    for page in site.indexable:
        if page.detail.alternates and (fault := _hreflang_fault(site, page)):
            yield page, fault


def _hreflang_fault(site: Site, page: Page) -> str:
    versions: dict[str, str] = {}
    for language, url in page.detail.alternates:
        loc = site.public(url)
        if not _LANGUAGE.fullmatch(language):
            return f"{quoted(language)} is not a code that search engines accept."
        if versions.setdefault(language.lower(), loc) != loc:
            return f"It names two pages for {language}."
    for language, loc in versions.items():
        if (target := site.by_loc.get(loc)) is None or target is page:
            continue
        if target.reason in _UNINDEXED:
            if language != "x-default" or target.reason != Reason.REDIRECT:
                return f"Its {language} version {site.short(loc)} {_state(site, target)}."
        elif not (target.reason or language == "x-default" or _names(site, target, page)):
            return f"Its {language} version {site.short(loc)} does not link back."
    return "" if page.loc in versions.values() else "Its hreflang links leave out the page itself."


def _names(site: Site, page: Page, version: Page) -> bool:
    return any(site.public(url) == version.loc for _, url in page.detail.alternates)


@GROUP.rule(
    "no-sitemap",
    "info",
    "Missing sitemap",
    "The site has no sitemap in robots.txt or under a usual name.",
    "Make one with `sitemill build`.",
    applies=lambda site: site.sitemap is not None,
)
def no_sitemap(site: Site) -> Cases:
    if not site.sitemap:
        yield site.home or site.pages[0], "No sitemap was found."


@GROUP.rule(
    "missing-from-sitemap",
    "warning",
    "Pages missing from the sitemap",
    "An indexable page is not in the site's sitemap, so its changes are noticed later.",
    "Rebuild the sitemap, or mark the page noindex if it is not meant to be found.",
    applies=lambda site: bool(site.sitemap),
)
def missing_from_sitemap(site: Site) -> Cases:
    known = (site.by_loc[loc] for loc in site.sitemap or () if loc in site.by_loc)
    covered = {site.route(page)[-1] if page.reason else page for page in known}
    for page in site.proper:  # generators leave out archives on purpose
        if page not in covered:
            yield page, "The sitemap does not list it."


@GROUP.rule(
    "wrongly-in-sitemap",
    "warning",
    "Sitemap entries that cannot be indexed",
    "The sitemap lists an address that is missing, redirected, blocked, protected or not meant to "
    "be indexed. Search Console reports each as an error.",
    "Take it out of the sitemap. `sitemill build` lists only what can be indexed.",
    applies=lambda site: bool(site.sitemap),
)
def wrongly_in_sitemap(site: Site) -> Cases:
    for page in site.pages:
        if page.reason in _NOT_FOR_SITEMAPS and page.loc in (site.sitemap or ()):
            yield page, f"The sitemap lists it, but it {_state(site, page)}."


def _state(site: Site, page: Page) -> str:
    """What is wrong with an address, to follow it in a sentence."""
    if page.reason == Reason.REDIRECT:
        return f"redirects to {site.short(page.why)}"
    if page.reason == Reason.CANONICAL:
        return f"names {site.short(page.why)} as its canonical"
    text = Reason(page.reason or "").text
    return text if page.reason == Reason.SOFT_404 else f"is {text}"
