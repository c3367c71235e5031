"""Finds a page's main content, and takes out of it what changes without an edit."""

import re
from functools import lru_cache

from turbohtml import Document, Element, XPath

# On a forum the posts alone count: all around them are post counts, likes and who is online.
_FORUM_POSTS = """:is([class], [id], [data-role]):is(
    .postbody .content, [id^=post_message_], .js-post__content-text, .message-body .bbWrapper,
    .crawler-post .post, .topic-body .cooked, .post_body[id^=pid_], .post > .inner[id^=msg_],
    .bbp-reply-content, .postmsg, [data-role=commentContent])"""

# Where the content is, the surest sign first.
_CONTAINERS = (
    "#mw-content-text",
    "main:not([hidden])",
    "[role=main]",
    "#page-body, .p-body-main, #main-outlet, #dokuwiki__content",
    "#main-content, #maincontent, #MainContent",
    "#content, #main",
    "body",
    "html",
)

_NEVER_CONTENT = "script style nav button select textarea input dialog svg".split()
_MAYBE_CONTENT = "aside header footer form time".split()
_LANDMARKS = """[role]:is([role=navigation], [role=complementary], [role=banner],
    [role=contentinfo], [role=search], [role=dialog], [role=timer])"""
_ARTICLE_BODY = ".entry-content, .post-content, .post-body, .e-content, [itemprop=articleBody]"
_NOTE = re.compile("note|admonition|callout|warning|tip|caution|alert|topic|aside--")
_PRICE = re.compile(r"[$€£¥₹]|\d[.,]\d\d\b")

# A class or an id that names furniture. It must match whole, with its dashes and underscores
# dropped: "has-sidebar" wraps the content, and "tag-ads" is on an article about advertising.
_FURNITURE = re.compile(
    r"""(?:wpblock|site|page|post|entry|article|blog|product|main|primary|secondary|top|bottom
        |left|right|global|js|md|mw|bd|sphinx|theme(?:doc)?|user|thread|topic|forum|jp|sd)?
    (?:sidebar|sidenav|nav(?:bar|igation|links?|header|footer)?|breadcrumbs?|pagination|pager
        |prevnext|toc|masthead|colophon|copyright|printfooter|editsection|headerlink|skiplink
        |signature|sig(?=$)(?<!^sig)|avatar|postprofile|userinfo|authorbio|authorbox
        |share|sharing|sharedaddy|social|newsletter|cookie(?:consent|notice|law)?
        |ads?|advert(?:isement)?s?|adsbygoogle|sponsored|upsells|crosssells
        |(?:related|recent|latest|popular|random|trending|similar|recommended)
            (?:posts?|articles?|products?|comments|threads|topics|stories)
        |recentlyviewed|recommendations|tagcloud|widgetarea|calendarwrap|minicart
        |views|hits|likes|visitors|(?:view|hit|visit|visitor|like|comment|share|download|read)s?
            count(?:er)?|pageviews|online(?:list|users)|whosonline|statblock|countdown
        |timeago|reltime|lastupdated?|lastmod(?:ified)?|sourcefile|respond
        |comments?(?:area|list|link|title|form|respond|number|queryloop|template))
    (?:s|wrap|wrapper|container|area|box|bar|block|section|links?|buttons?|icons|list|menu|widget
        |banner|slot|left|right|primary|secondary|\d+)?
    |related|counter|secondary|footer|(?:site|page)footer|siteheader|wpblock(?:post)?comments
    |wpblock(?:calendar|archives|rss)|widget(?:recent\w+|calendar|archive|categories)""",
    re.VERBOSE,
)
_NAME = re.compile(r"[A-Za-z][\w-]{1,40}", re.ASCII)
_CLASSES, _IDS = XPath("descendant::*/@class"), XPath("descendant::*/@id")
# An id that a generator made from a heading, as for a section on "Navigation", names content.
_NOT_A_SECTION = ":not(h1, h2, h3, h4, h5, h6, dt, span, .section, section:not([class]))"


def forum_posts(document: Document) -> list[Element]:
    return document.select(_FORUM_POSTS)


def container(document: Document) -> Element:
    return next(filter(None, map(document.select_one, _CONTAINERS)))


def strip_furniture(root: Element) -> None:
    """Removes navigation, sidebars, signatures, counters, comments and forms."""
    classes = set(" ".join(set(_CLASSES(root))).split())  # type: ignore[arg-type]
    ids = set(_IDS(root))  # type: ignore[arg-type]
    named = [f".{name}" for name in filter(_is_furniture, classes)]
    named += [f"#{name}{_NOT_A_SECTION}" for name in filter(_is_furniture, ids)]
    if ("comments" in ids or "comments" in classes) and root.select_one(_ARTICLE_BODY):
        named.append(f":is(#comments, .comments){_NOT_A_SECTION}")
    if root.tag == "body":
        named.append("#header, #menu, body > .header")
    for element in root.select(",".join([_LANDMARKS, *named])):
        if not _wraps_content(element):
            element.extract()
    for element in list(root.iter_elements(_NEVER_CONTENT + _MAYBE_CONTENT)):
        if element.tag == "time":  # its text may be relative, in any language
            element.text = element.attr("datetime") or element.text
        elif element.tag in _NEVER_CONTENT or not _is_content(element, root):
            element.extract()


@lru_cache(20_000)
def _is_furniture(name: str) -> bool:
    bare = name.lower().replace("-", "").replace("_", "")
    return bool(_NAME.fullmatch(name) and _FURNITURE.fullmatch(bare))


def _wraps_content(element: Element) -> bool:
    """Layouts are named for their sidebar, as in <div class="page sidebar-left">."""
    if element.select_one(_ARTICLE_BODY):
        return "sidebar" in (element.attr("class") or "") and bool(element.select_one("h1"))
    return element.select_one("h1") is not None and len(element.select("p")) > 1


def _is_content(element: Element, root: Element) -> bool:
    if element.tag == "form":  # a price, or a whole page, may stand inside one
        text = "".join(element.stripped_strings)
        return len(text) > 600 or bool(_PRICE.search(text) or element.select_one("h1"))
    if element.tag == "aside":
        return bool(_NOTE.search(element.attr("class") or ""))
    if element.tag == "header":
        return root.tag != "body" or element.closest("article, section") is not None
    return element.closest("blockquote, figure") is not None
