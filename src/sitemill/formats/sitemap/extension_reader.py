"""Reads an entry's images, videos, news and alternates."""

from collections.abc import Callable
from math import isfinite
from typing import TypeVar
from xml.etree.ElementTree import Element

from sitemill.formats.sitemap.faults import quoted
from sitemill.model.entry import Alternate, Extras, Image, News, Video

T = TypeVar("T")
Warn = Callable[[str], None]
_NOT_KEPT = "price", "tvshow", "gallery_loc", "content_segment_loc", "id"


def read_extras(entry: Element, warn: Warn) -> Extras | None:
    """Text stays as it is written. A number or a yes/no that cannot be read is dropped."""
    images, videos, alternates, news = [], [], [], None
    for element in entry:
        if element.tag == "xhtml:link":
            hreflang, href = element.get("hreflang"), element.get("href")
            if hreflang and href and element.get("rel", "alternate").lower() == "alternate":
                alternates.append(Alternate(hreflang.strip(), href.strip()))
        elif element.tag == "image:image":
            get = _texts(element).get
            if loc := get("loc"):
                images.append(
                    Image(loc, get("caption"), get("geo_location"), get("title"), get("license"))
                )
            else:
                warn("An image has no <image:loc>, and was skipped.")
        elif element.tag == "video:video":
            videos.append(_video(element, warn))
        elif element.tag == "news:news":
            news = news or _news(element)
    if images or videos or news or alternates:
        return Extras(tuple(images), tuple(videos), news, tuple(alternates))
    return None


def urls_in(extension: Element) -> list[str]:
    """The addresses that an image, a video or an alternate names."""
    named = (e.text for e in extension.iter() if ":" in e.tag and e.tag.endswith("loc"))
    return [url.strip() for url in (extension.get("href"), *named) if url]


def _texts(parent: Element) -> dict[str, str]:
    """The text of each element below, by its name less the prefix. The first of a name wins."""
    texts: dict[str, str] = {}
    for element in parent.iter():
        if element.text and (text := element.text.strip()):
            texts.setdefault(element.tag.rpartition(":")[2], text)
    return texts


def _news(element: Element) -> News:
    get = _texts(element).get
    optional = map(get, ("access", "genres", "keywords", "stock_tickers"))
    required = get("name", ""), get("language", ""), get("publication_date"), get("title", "")
    return News(*required, *optional)


def _video(element: Element, warn: Warn) -> Video:
    get = _texts(element).get
    children = {child.tag.removeprefix("video:"): child for child in reversed(element)}

    if dropped := [f"<video:{name}>" for name in _NOT_KEPT if name in children]:
        warn(f"Dropped {', '.join(dropped)}, which Google no longer reads.")

    def typed(name: str, convert: Callable[[str], T]) -> T | None:
        try:
            return convert(text) if (text := get(name)) else None
        except (ValueError, KeyError):
            warn(f"<video:{name}> {quoted(get(name, ''))} cannot be read, and was dropped.")
            return None

    def related(name: str) -> str | None:
        if name not in children:
            return None
        return f"{children[name].get('relationship', '')} {get(name, '')}".strip()

    return Video(
        get("thumbnail_loc", ""),
        get("title", ""),
        get("description", ""),
        content_loc=get("content_loc"),
        player_loc=get("player_loc"),
        duration=typed("duration", int),
        expiration_date=get("expiration_date"),
        rating=typed("rating", _number),
        view_count=typed("view_count", int),
        publication_date=get("publication_date"),
        tags=tuple(tag.text.strip() for tag in element if tag.tag == "video:tag" and tag.text),
        category=get("category"),
        family_friendly=typed("family_friendly", _yes),
        restriction=related("restriction"),
        requires_subscription=typed("requires_subscription", _yes),
        uploader=get("uploader"),
        uploader_info=children["uploader"].get("info") if "uploader" in children else None,
        platform=related("platform"),
        live=typed("live", _yes),
    )


def _number(text: str) -> float:
    if not isfinite(number := float(text.replace(",", "."))):
        raise ValueError(text)
    return number


def _yes(text: str) -> bool:
    return {"yes": True, "true": True, "no": False, "false": False}[text.lower()]
