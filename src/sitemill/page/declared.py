"""What a page declares about itself: meta tags, link elements, JSON-LD and microformats."""

from collections.abc import Iterable, Iterator
from typing import Any
from unicodedata import normalize

from turbohtml import Document, Element

from sitemill.model import urls
from sitemill.model.dates import instant, w3c
from sitemill.page.directives import AGENTS
from sitemill.page.links import resolve_all

_TAGS = ("title", "base", "meta", "link", "script", "area", "frame", "template")
_DATE_METAS = frozenset(
    """article:modified_time og:updated_time article:published_time dcterms.modified
    dc.date.modified last-modified""".split()
)
_NOT_THE_PAGE = frozenset(
    "Comment Review Person Organization WebSite ImageObject VideoObject".split()
)
_DATE_MARKS = (
    ":is(.updated, .dt-updated, [itemprop~=dateModified])",
    ":is(.published, .dt-published, [itemprop~=datePublished], .wp-block-post-date > time)",
)
_ANY_DATE_MARK = f":is(time, abbr, meta, span):is({','.join(_DATE_MARKS)})"
_OF_OTHERS = "#comments, .comments, .comment, aside, nav, li, .related, .related-posts"
_POST_TIMES = """.postbody .author time, .message-attribution-main time, time.post-time,
    .b-post__timestamp time"""


class Declared:
    """One walk over the elements that speak of the page as a whole."""

    def __init__(self, document: Document, url: str) -> None:
        self.title = self.robots = ""
        self.base = url
        self.metas: dict[str, str] = {}
        self.canonicals: list[str] = []
        self.alternates: list[tuple[str, str]] = []  # language and address
        self.links: list[str] = []  # to other pages, from elements other than <a>
        self.has_scripts = False
        has_data = False
        for element in list(document.iter_elements(_TAGS)):
            match element.tag:
                case "meta":
                    self._meta(element)
                case "link":
                    self._link(element)
                case "script":
                    is_data = "json" in (element.attr("type") or "").lower()
                    has_data |= is_data
                    self.has_scripts |= not is_data
                case "title" if not self.title and not element.closest("svg"):
                    self.title = normalize("NFC", " ".join(element.text.split()))
                case "base" if self.base is url and (href := element.attr("href")):
                    self.base = urls.resolve(url, href) or url
                case "area" | "frame":
                    self.links.append(element.attr("href") or element.attr("src") or "")
                case "template":
                    element.extract()
        self.things = list(_things(document.json_ld())) if has_data else []

    def _meta(self, element: Element) -> None:
        name = element.attr("name") or element.attr("property") or element.attr("http-equiv")
        if not name or not (content := element.attr("content")):
            return
        name = name.strip().lower()
        if name in AGENTS:
            self.robots += f",{content}"
        elif name != "refresh" or not element.closest("noscript, template"):
            self.metas.setdefault(name, content)

    def _link(self, element: Element) -> None:
        relations = (element.attr("rel") or "").lower().split()
        if "stylesheet" in relations or not (href := (element.attr("href") or "").strip()):
            return
        if "canonical" in relations:
            self.canonicals.append(href)
        elif "next" in relations or "prev" in relations:
            self.links.append(href)
        elif (language := element.attr("hreflang")) and "html" in (element.attr("type") or "html"):
            self.alternates.append((language.strip(), href))
            self.links.append(href)

    def canonical(self) -> str | None:
        """The canonical address, unless there are two that disagree."""
        named = list(resolve_all(self.base, self.canonicals)) if self.canonicals else []
        return named[0] if len(named) == 1 else None

    def prices(self) -> list[str]:
        """Those of the page's products, with their availability. A variant's may not be shown."""
        return sorted(price for thing in self.things for price in _prices(thing))

    def modified(self, root: Element, *, is_forum: bool) -> str | None:
        """The newest date that the page gives for itself, not for what it lists or quotes."""
        dates: list[Any] = [self.metas[name] for name in _DATE_METAS.intersection(self.metas)]
        for thing in self.things:
            if _NOT_THE_PAGE.isdisjoint(types_of(thing)):
                dates += thing.get("dateModified"), thing.get("datePublished")
        if is_forum:
            dates += map(date_in, root.select(_POST_TIMES))
        elif not any(dates) and (marked := root.select(_ANY_DATE_MARK)):
            own = [element for element in marked if not element.closest(_OF_OTHERS)]
            for mark in _DATE_MARKS:
                found = {date_in(element) for element in own if element.matches(mark)}
                if len(found) > 1:
                    return None  # a listing
                dates += found
        return newest(dates) if dates else None


def date_in(element: Element) -> str:
    """The value of a microformat's or microdata's date, which may come as a day and a time."""
    return "T".join(
        part.attr("datetime") or part.attr("content") or part.attr("title") or part.text
        for part in element.select(".value, .value-title")[:2] or [element]
    )


def newest(values: Iterable[object]) -> str | None:
    """The latest of the values that are dates, as W3C text."""
    dates = []
    for value in values:
        try:
            # Generators write year 1 or 1970 where they know no date.
            if isinstance(value, str) and "1990" < (text := w3c(value)) < "3000":
                dates.append(text)
        except (ValueError, OverflowError):
            continue
    return max(dates, key=instant, default=None)


def types_of(thing: dict[str, Any]) -> list[str]:
    stated = thing.get("@type")
    return [str(name) for name in (stated if isinstance(stated, list) else [stated])]


def _things(value: Any) -> Iterator[dict[str, Any]]:
    """The JSON-LD nodes at the top, in a graph, or named as the main entity."""
    if isinstance(value, list):
        for item in value:
            yield from _things(item)
    elif isinstance(value, dict):
        yield value
        yield from _things(value.get("@graph"))
        yield from _things(value.get("mainEntity"))


def _prices(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _prices(item)
    elif isinstance(value, dict):
        terms = "price", "lowPrice", "highPrice", "availability"
        yield from (str(value[name]) for name in terms if name in value)
        for name in ("offers", "hasVariant", "priceSpecification"):
            yield from _prices(value.get(name))
