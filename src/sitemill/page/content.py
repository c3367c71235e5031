"""Finds a page's main content, and takes out of it what changes without an edit."""

import re
from functools import lru_cache
from itertools import filterfalse
from typing import cast

from turbohtml import Document, Element, XPath

from sitemill.page import furniture

# Where the content is, the surest sign first. Those with ids are tried where one is present.
_CONTAINERS: tuple[tuple[list[str], str], ...] = (
    (["mw-content-text"], ""),
    ([], "main:not([hidden])"),
    ([], "[role=main]"),
    (["page-body", "main-outlet", "dokuwiki__content"], ""),
    ([], "div.p-body-main"),
    (["main-content", "maincontent", "MainContent"], ":is(div, section, article, td)"),
    (["content", "main"], ":is(div, section, article, td)"),
    ([], "body"),
    ([], "html"),
)
_CONTAINER_IDS = frozenset(name for names, _ in _CONTAINERS for name in names)

_NEVER_CONTENT = "script style nav textarea input dialog svg".split()
_BY_TAG = (*_NEVER_CONTENT, "aside", "header", "footer", "form", "button", "select", "time")
_NOTE = re.compile("note|admonition|callout|warning|tip|caution|alert|topic|aside--|product.?info")
_PRICE = re.compile(
    r"[$€£¥₹₽₩₺₪₫₴]|\d(?:[.,]\d\d\b|[,:]-|\s?(?:kr|zł|Kč|Ft|руб|円|元|원))|CHF|EUR|USD"
    r"|[Ss]old [Oo]ut|[Oo]ut of [Ss]tock"  # stands in its place
)
_STOCK_LINE = 60  # characters
_DIGITS = re.compile(r"\d+")
_CLASSES, _IDS = XPath("descendant::*/@class"), XPath("//@id")
_OWN_CONTENTS = ":is(p, .titlepage, :is(main, article) h1) + .toc"  # follows the page's text
_BOX_IN_A_SECTION = ":is(section, .section, .sect1) > :has(> p.sidebar-title, > .titlepage)"
_COMMENT_LINKS = "a:is([href$='#comments'], [href$='#respond'], [href$='#disqus_thread'])"


class Layout:
    """What a page's class names and ids tell of its parts. `chosen` are the owner's own roots."""

    def __init__(self, document: Document, chosen: list[Element]) -> None:
        ids = cast("list[str]", _IDS(document))
        candidates = map(document.select_one, _containers(_CONTAINER_IDS.intersection(ids)))
        # An empty one is only the target of a "skip to content" link.
        self.container = next(c for c in candidates if c and (len(c) or c.tag == "html"))
        classes = cast("list[str]", _CLASSES(document if chosen else self.container))
        self._selectors = furniture.selectors(classes, ids, is_body=self.container.tag == "body")
        self.posts = document.select(self._selectors.posts) if self._selectors.posts else []
        self._links_to_comments = document.select_one(_COMMENT_LINKS) is not None
        self._roots = chosen or self.posts or [self.container]

    def content(self) -> list[Element]:
        """The parts that count, less navigation, sidebars, counters, comments and forms."""
        roots = self._roots
        removed = [element for root in roots for element in self._strip(root)]
        if removed and all(map(_is_bare, roots)):  # the "latest posts" are all that this page is
            roots = roots + [element for element in removed if element.select_one("a")]
        for root in roots:
            _strip_by_tag(root)
        if self.container.attr("id") == "mw-content-text":
            _name_wiki_links(self.container)
        return roots

    def _strip(self, root: Element) -> list[Element]:
        for stock in root.select(self._selectors.stock) if self._selectors.stock else ():
            line = " ".join(stock.text.split())
            if len(line) < _STOCK_LINE and not _PRICE.search(line):
                stock.text = _DIGITS.sub("", line)  # each sale changes it, but "sold out" counts
        found = root.select(self._selectors.furniture)
        if self._links_to_comments:
            found += root.select(_COMMENT_LINKS)
        found += filter(None, map(_box_of_teasers, root.iter_elements(("h2", "h3"))))
        # Each change to the tree makes the next search index it anew, so all searches come first.
        found = list(filterfalse(_is_misnamed, found))
        return [element.extract() for element in found]


@lru_cache(64)
def _containers(ids: frozenset[str]) -> list[str]:
    return [
        ",".join(f"#{name}{selector}" for name in names) or selector
        for names, selector in _CONTAINERS
        if not names or ids.intersection(names)
    ]


def _box_of_teasers(heading: Element) -> Element | None:
    """Where classes only name styles, a box of other pages is known by its heading."""
    if not furniture.TEASERS.fullmatch(heading.text):
        return None
    box = heading.closest(":is(div, section):not(:has(h1))")
    is_its_own = box and box.select(heading.tag) == [heading]
    return (
        box if box and is_its_own and box.text.lstrip().startswith(heading.text.strip()) else None
    )


def _is_bare(root: Element) -> bool:
    """Whether nothing but a heading is left."""
    if next(root.iter_elements(("p", "img", "td")), None):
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


def _is_misnamed(element: Element) -> bool:
    if element.select_one("h1"):  # layouts are named for their sidebar, as in "page sidebar-left"
        return bool(element.select_one(f"p ~ p, article, {furniture.ARTICLE_BODY}"))
    return _is_part_of_the_text(element)


def _is_part_of_the_text(element: Element) -> bool:
    if element.has_class("toc"):
        return element.closest(_OWN_CONTENTS) is not None
    return element.has_class("sidebar") and element.matches(_BOX_IN_A_SECTION)


def _is_content(element: Element, root: Element) -> bool:
    if element.tag == "form":  # a price, or a whole page, may stand inside one
        text = "".join(element.stripped_strings)
        return len(text) > 600 or bool(_PRICE.search(text) or element.select_one("h1"))
    if element.tag == "aside":
        is_note = _NOTE.search(element.attr("class") or "") or _is_part_of_the_text(element)
        return bool(is_note or element.select_one("h1, [itemprop=price]"))
    if element.tag in ("button", "select"):  # may hold an accordion's question, a price or a photo
        is_question = element.closest("h2, h3, h4, h5, dt")
        return bool(is_question or _PRICE.search(element.text) or element.select_one("img"))
    if element.tag == "header":
        return root.tag != "body" or element.closest("article, section") is not None
    return element.closest("blockquote, figure") is not None
