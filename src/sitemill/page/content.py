"""Finds a page's main content, and takes out of it what changes without an edit."""

import re
from functools import lru_cache

from turbohtml import Document, Element, XPath

# On a forum the posts alone count: all around them are post counts, likes and who is online.
# Each selector is tried only on a page that has the class before it.
_FORUM_POSTS = {
    "postbody": ".postbody .content",  # phpBB, vBulletin 4
    "js-post__content-text": ".js-post__content-text",  # vBulletin 5
    "bbWrapper": ".message-body .bbWrapper",  # XenForo
    "crawler-post": ".crawler-post .post",  # Discourse
    "cooked": ".topic-body .cooked",
    "post_body": ".post_body[id^=pid_]",  # MyBB
    "inner": ".post > .inner[id^=msg_]",  # Simple Machines
    "bbp-reply-content": ".bbp-reply-content",  # bbPress
    "postmsg": ".postmsg",  # FluxBB
    "ipsType_richText": "[data-role=commentContent]",  # Invision
}

# Where the content is, the surest sign first.
_CONTAINERS = (
    "#mw-content-text",
    "main:not([hidden])",
    "[role=main]",
    "#page-body, .p-body-main, #main-outlet, #dokuwiki__content",
    ":is(#main-content, #maincontent, #MainContent):is(div, section, article, td)",
    ":is(#content, #main):is(div, section, article, td)",
    "body",
    "html",
)

_NEVER_CONTENT = "script style nav button select textarea input dialog svg".split()
_BY_TAG = (*_NEVER_CONTENT, "aside", "header", "footer", "form", "time")
_LANDMARKS = """[role]:is([role=navigation], [role=complementary], [role=banner],
    [role=contentinfo], [role=search], [role=dialog], [role=timer])"""
# Comments below one of these are not content. Elsewhere they may be all that a page has.
_ARTICLE_CLASSES = frozenset({"entry-content", "post-content", "post-body", "e-content"})
_ARTICLE_BODY = ",".join(["[itemprop=articleBody]", *(f".{name}" for name in _ARTICLE_CLASSES)])
_NOTE = re.compile("note|admonition|callout|warning|tip|caution|alert|topic|aside--")
_PRICE = re.compile(r"[$€£¥₹]|\d[.,]\d\d\b")

# A class or an id that names furniture. It must match whole, with its dashes and underscores
# dropped: "has-sidebar" wraps the content, and "tag-ads" is on an article about advertising.
_FURNITURE = re.compile(
    r"""(?:wpblock|site|page|post|entry|article|blog|product|main|primary|secondary|top|bottom
        |left|right|global|js|md|mw|bd|sphinx|theme(?:doc)?|user|thread|topic|forum|jp|sd)?
    (?:sidebar|sidenav|nav(?:bar|igation|links?|header|footer)?|breadcrumbs?|pagination|pager
        |prevnext|toc|masthead|colophon|copyright|printfooter|editsection|headerlink|skiplink
        |signature|avatar|postprofile|userinfo|authorbio|authorbox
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
    |related|counter|footer|(?:site|page)footer|siteheader|wpblock(?:post)?comments
    |wpblock(?:calendar|archives|rss)|widget(?:recent\w+|calendar|archive|categories)""",
    re.VERBOSE,
)
_MOST_NAMES = 200
_NAME = re.compile(r"[A-Za-z][\w-]{1,40}", re.ASCII)
_CLASSES, _IDS = XPath("descendant::*/@class"), XPath("descendant::*/@id")
# An id that a generator made from a heading, as for a section on "Navigation", names content.
_NOT_A_SECTION = ":not(h1, h2, h3, h4, h5, h6, dt, span, .section, section:not([class]))"


class Layout:
    """What a page's class names and ids tell of its parts."""

    def __init__(self, document: Document) -> None:
        forum, furniture = _by_classes(frozenset(_CLASSES(document)))  # type: ignore[arg-type]
        candidates = filter(None, map(document.select_one, _CONTAINERS))
        # An empty one is only the target of a "skip to content" link.
        self.container = next(each for each in candidates if len(each) or each.tag == "html")
        self._furniture = furniture
        self.posts = document.select(f"[id^=post_message_]{forum}")  # that id is vBulletin's

    def content(self, chosen: list[Element]) -> list[Element]:
        """The parts that count, less navigation, sidebars, counters, comments and forms."""
        roots = chosen or self.posts or [self.container]
        removed = [element for root in roots for element in self._strip(root)]
        if removed and all(map(_is_bare, roots)):  # the "latest posts" are all that this page is
            roots = roots + [element for element in removed if element.select_one("a")]
        for root in roots:
            _strip_by_tag(root)
        if self.container.attr("id") == "mw-content-text":
            _name_wiki_links(self.container)
        return roots

    def _strip(self, root: Element) -> list[Element]:
        ids: list[str] = _IDS(root)  # type: ignore[assignment]
        named = [f"#{name}{_NOT_A_SECTION}" for name in filter(_is_furniture, ids)][:_MOST_NAMES]
        if "comments" in ids and root.select_one(_ARTICLE_BODY):
            named.append(f"#comments{_NOT_A_SECTION}")
        if root.tag == "body":
            named.append("#header, #menu, body > .header")
        if "secondary" in ids:
            named.append(f"#secondary{_NOT_A_SECTION}")
        found = root.select(",".join([self._furniture, *named]))
        return [element.extract() for element in found if not _wraps_content(element)]


@lru_cache(256)
def _by_classes(attributes: frozenset[str]) -> tuple[str, str]:
    """The selectors of forum posts and of furniture. Pages of one template share them."""
    classes = set(" ".join(attributes).split())
    forum = "".join(f",{posts}" for name, posts in _FORUM_POSTS.items() if name in classes)
    names = sorted(filter(_is_furniture, classes))[:_MOST_NAMES]
    if "comments" in classes and not _ARTICLE_CLASSES.isdisjoint(classes):
        names.append("comments")
    furniture = ",".join([_LANDMARKS, *(f".{name}" for name in names)])
    return forum, furniture.replace(".signature", ":not(span).signature")  # as of a function


def _is_bare(root: Element) -> bool:
    """Whether nothing but a heading is left."""
    if root.select_one("p, img, td"):
        return False
    heading = root.select_one("h1, h2")
    return root.text.strip() == (heading.text.strip() if heading else "")


def _name_wiki_links(root: Element) -> None:
    """A link's address changes when its target is made or deleted, but its title holds."""
    for link in root.select("a[title]"):
        title = link.attr("title") or ""
        link.attrs["href"] = title.rpartition(" (")[0] if link.has_class("new") else title


def _strip_by_tag(root: Element) -> None:
    for element in list(root.iter_elements(_BY_TAG)):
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
    return bool(element.select_one("h1") and element.select_one(f"p ~ p, article, {_ARTICLE_BODY}"))


def _is_content(element: Element, root: Element) -> bool:
    if element.tag == "form":  # a price, or a whole page, may stand inside one
        text = "".join(element.stripped_strings)
        return len(text) > 600 or bool(_PRICE.search(text) or element.select_one("h1"))
    if element.tag == "aside":
        return bool(_NOTE.search(element.attr("class") or ""))
    if element.tag == "header":
        return root.tag != "body" or element.closest("article, section") is not None
    return element.closest("blockquote, figure") is not None
