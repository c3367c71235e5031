"""What a page's article markup lacks: schema.org as JSON-LD or microdata, hNews and hAtom."""

import json

from turbohtml import Document, Element

from sitemill.model.detail import Detail
from sitemill.page.declared import Declared, types_of

_ARTICLES = ("Article", "BlogPosting")  # also as endings: NewsArticle, TechArticle
_MARKED = ".hentry, .hnews, [itemtype$=Article], [itemtype$=BlogPosting], script[type*='ld+json' i]"
_PROPERTIES = {
    "headline": ("headline", "name"),
    "author": ("author",),
    "datePublished": ("datePublished", "dateModified"),
}
_CLASSES = {
    "entry-title": ".entry-title",
    "author": ".author",
    "updated": ".updated, .published",
}


def read_markup(detail: Detail, document: Document, declared: Declared) -> None:
    marked = document.select(_MARKED)
    if marked or declared.things:
        detail.bad_json = next(filter(None, map(_json_fault, marked)), "")
        detail.markup, detail.lacking = _schema(declared, marked) or _hatom(marked) or ("", ())
    detail.is_article = bool(detail.markup) or "article:published_time" in declared.metas


def _json_fault(element: Element) -> str:
    if element.tag != "script" or not element.text.strip():
        return ""
    try:
        json.loads(element.text, strict=False)
    except (ValueError, RecursionError) as error:
        return str(error)
    return ""


def _schema(declared: Declared, marked: list[Element]) -> tuple[str, tuple[str, ...]] | None:
    """The type of the page's article and what it lacks. A list of several is no article."""
    articles = [
        (kind, {name for name, value in thing.items() if value})
        for thing in declared.things
        for kind in types_of(thing)
        if kind.endswith(_ARTICLES)
    ]
    items = [(item, (item.attr("itemtype") or "").rpartition("/")[2]) for item in marked]
    items = [(item, kind) for item, kind in items if kind.endswith(_ARTICLES)]
    # Documentation themes wrap every page in an Article that has a body and nothing else.
    if len(items) == 1 and (names := _item_properties(items[0][0])) - {"articleBody"}:
        articles.append((items[0][1], names))
    if not articles:
        return None
    kind, present = articles[0][0], set().union(*(names for _, names in articles))
    needed = _PROPERTIES | ({"publisher": ("publisher",)} if "News" in kind else {})
    return kind[:60], tuple(name for name, any_of in needed.items() if present.isdisjoint(any_of))


def _item_properties(item: Element) -> set[str]:
    parts = item.select("[itemprop]")
    return {name for part in parts for name in (part.attr("itemprop") or "").split()}


def _hatom(marked: list[Element]) -> tuple[str, tuple[str, ...]] | None:
    stories = [element for element in marked if element.has_class("hnews")]
    entries = stories or [element for element in marked if element.has_class("hentry")]
    if len(entries) != 1:
        return None
    entry = entries[0]
    needed = _CLASSES | ({"source-org": ".source-org"} if stories else {})
    lacking = tuple(name for name, selector in needed.items() if not entry.select_one(selector))
    # WordPress calls everything an hentry, also where the theme knows nothing of hAtom.
    if not stories and (len(lacking) == len(needed) or entry.matches("li, .page, .product")):
        return None
    return "hNews" if stories else "hAtom", lacking
