"""What class names and ids say: which parts are a forum's posts, and which are no content."""

import re
from functools import lru_cache
from typing import NamedTuple

# On a forum the posts alone count: all around them are post counts, likes and who is online.
# Each selector here and below is tried only on a page that has the class before it.
_FORUM_POSTS = {
    "postbody": ".postbody .content",  # phpBB, vBulletin 4
    "js-post__content-text": ".js-post__content-text",  # vBulletin 5
    "bbWrapper": ".message-body .bbWrapper, .message-fields",  # XenForo 2
    "messageText": ".messageContent .messageText",  # XenForo 1
    "crawler-post": ".crawler-post .post",  # Discourse
    "cooked": ".topic-body .cooked",
    "post_body": ".post_body[id^=pid_]",  # MyBB
    "inner": ".post > .inner[id^=msg_]",  # Simple Machines
    "bbp-reply-content": ".bbp-reply-content",  # bbPress
    "postmsg": ".postmsg",  # FluxBB
    "ipsType_richText": "[data-role=commentContent]",  # Invision
    "Post-body": ".Post-body",  # Flarum
}
# What counts views or tells the time, mostly on a list of threads, under a name that hides it.
_IN_FORUM_LISTS = {
    "fa-eye": ":is(span, small):has(> .fa-eye)",  # a number beside an icon
    "topiclist": "p.time, #page-body > p.right",  # phpBB
    "structItem-cell--meta": ".structItem-cell--meta",  # XenForo 2
    "discussionListItem": ".discussionListItem .stats",  # XenForo 1
    "alt2": "td[id^=td_threadtitle_] ~ td.alt2:last-child",  # vBulletin 3
    "threadstats": ".threadstats",  # vBulletin 4
    "cell-count": ".cell-count",  # vBulletin 5
    "inline_row": ".inline_row > td[class^=trow][align=center]",  # MyBB
    "board_stats": ".board_stats",  # Simple Machines
}
_STOCK = frozenset({"stock", "product__inventory", "product-inventory", "product-quantities"})
# Comments below one of these are not content. Elsewhere they may be all that a page has.
_ARTICLE_CLASSES = frozenset({"entry-content", "post-content", "post-body", "e-content"})
ARTICLE_BODY = ",".join(["[itemprop=articleBody]", *(f".{name}" for name in _ARTICLE_CLASSES)])
_OTHERWISE_TELLING = {*_FORUM_POSTS, *_IN_FORUM_LISTS, *_STOCK, *_ARTICLE_CLASSES}
_OTHERWISE_TELLING |= {"comments", "secondary"}

_LANDMARKS = """[role]:is([role=navigation], [role=complementary], [role=banner],
    [role=contentinfo], [role=search], [role=dialog], [role=timer])"""
# An id that a generator made from a heading, as for a section on "Navigation", names content.
_NOT_A_SECTION = ":not(h1, h2, h3, h4, h5, h6, dt, span, .section, section:not([class]))"
_MOST_NAMES = 200
_MODULE_HASH = re.compile(r"(?<=[a-z])__(?=.*[A-Z\d])[\w-]{5}$")  # as in Related_box__x1Y2z
_NAME = re.compile(r"[A-Za-z][\w-]{1,60}", re.ASCII)

# A class or an id that names furniture. It must match whole, with its dashes and underscores
# dropped: "has-sidebar" wraps the content, and "tag-ads" is on an article about advertising.
_FURNITURE = re.compile(
    r"""(?:wpblock(?:woocommerce)?|site|page|post|entry|article|blog|product|main|primary|secondary
        |top|bottom|left|right|global|js|md|mw|bd|gh|sphinx|theme(?:doc)?|user|thread|topic|forum
        |jp|sd|pbody)?
    (?:sidebar|sidenav|nav(?:bar|igation|links?|header|footer)?|breadcrumbs?|pagination|pager
        |prevnext|toc|masthead|colophon|copyright|printfooter|editsection|headerlink|skiplink
        |signature|avatar|postprofile|userinfo|authorbio|authorbox|version(?:banner|badge)
        |share|sharing|sharedaddy|social|newsletter|cookie(?:consent|notice|law|banner|bar)
        |ads?|advert(?:isement)?s?|adsbygoogle|sponsored|upsells|crosssells|readnext
        |(?:related|recent|latest|popular|random|trending|similar|recommended)
            (?:posts?|articles?|products?|comments|threads|topics|stories)
        |most(?:read|popular|viewed)|morestories|(?:breaking)?newsticker|announcementbar
        |deliveryestimate|estimateddelivery
        |recentlyviewed|recommendations|tagcloud|widgetarea|calendarwrap|minicart
        |views|hits|likes|visitors|(?:view|hit|visit|visitor|like|comment|share|download|read)s?
            count(?:er)?|pageviews|online(?:list|users)|whosonline|statblock|countdown
        |timeago|reltime|lastupdated?|lastmod(?:ified)?|sourcefile|respond
        |comments?(?:area|list|link|title|form|respond|number|queryloop|template))
    (?:s|wrap|wrapper|container|area|box|bar|block|section|links?|buttons?|icons|list|menu|widget
        |banner|slot|left|right|primary|secondary|\d+)?
    |related|(?:yarpp|crp)related|counter|foot(?:er)?|(?:site|page)footer|siteheader|wgo
    |wpblock(?:post)?comments|wpblock(?:calendar|archives|rss)
    |widget(?:recent\w+|calendar|archive|categories)""",
    re.VERBOSE,
)
TEASERS = re.compile(
    r"""\s*(?:(?:related|similar|recommended|popular|trending|more)
        \ (?:products|posts|articles|stories)
      |you\ m(?:ay|ight)\ also\ like|customers\ also\ \w+|recently\ viewed|most\ (?:read|viewed)
      |read\ next)\W*""",
    re.VERBOSE | re.IGNORECASE,
)


class Selectors(NamedTuple):
    posts: str  # empty where this is no forum thread
    furniture: str
    stock: str  # the lines that tell how many are left


def selectors(classes: list[str], ids: list[str], *, is_body: bool) -> Selectors:
    """For a page with these class attributes and ids. Pages of one template share them."""
    return _selectors(
        frozenset(filter(_tells, set(classes))), frozenset(filter(_tells, ids)), is_body
    )


@lru_cache(256)
def _selectors(attributes: frozenset[str], ids: frozenset[str], is_body: bool) -> Selectors:
    classes = set(" ".join(attributes).split())
    posts = [selector for name, selector in _FORUM_POSTS.items() if name in classes]
    if any(name.startswith("post_message_") for name in ids):
        posts.append("[id^=post_message_]")  # vBulletin 3 and 4
    parts = [_LANDMARKS, *(found for name, found in _IN_FORUM_LISTS.items() if name in classes)]
    for name in sorted(filter(_is_furniture, classes))[:_MOST_NAMES]:
        parts.append(":not(span).signature" if name == "signature" else f".{name}")  # a function's
    for name in sorted(filter(_is_furniture, ids))[:_MOST_NAMES]:
        parts.append(f"#{name}{_NOT_A_SECTION}")
    if "secondary" in ids:
        parts.append(f"#secondary{_NOT_A_SECTION}")
    if "comments" in classes and not _ARTICLE_CLASSES.isdisjoint(classes):
        parts.append(".comments")
    if "comments" in ids:
        parts.append(f"body:has({ARTICLE_BODY}) #comments{_NOT_A_SECTION}")
    if is_body:
        parts.append("#header, #menu, body > .header")
    stock = ",".join(f".{name}:is(p, span, div)" for name in _STOCK & classes)
    return Selectors(",".join(posts), ",".join(parts), stock)


@lru_cache(20_000)
def _tells(attribute: str) -> bool:
    return attribute.startswith("post_message_") or any(
        name in _OTHERWISE_TELLING or _is_furniture(name) for name in attribute.split()
    )


def _is_furniture(name: str) -> bool:
    bare = _MODULE_HASH.sub("", name).lower().replace("-", "").replace("_", "")
    return bool(_NAME.fullmatch(name) and _FURNITURE.fullmatch(bare))
