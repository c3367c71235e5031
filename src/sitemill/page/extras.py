"""Gathers a page's images, videos, news entry and alternates, for the sitemap's extensions."""

import re
from collections.abc import Iterator
from typing import Any

from turbohtml import Document, Element

from sitemill.model import urls
from sitemill.model.entry import Alternate, Image, News, Video
from sitemill.page.declared import Declared, date_in, newest, types_of
from sitemill.page.media import image_of

_ICON = 48  # pixels
_DECORATION = "[role=presentation], [class*=emoji], [class*=smilie], .icon, .logo, .math"
_YOUTUBE = re.compile(r"https?://(?:www\.)?youtube(?:-nocookie)?\.com/embed/([\w-]{11})(?:\?|$)")
_PLAYER = re.compile(
    r"https?://(?:player\.vimeo\.com/video/|(?:www|geo)\.dailymotion\.com/(?:embed|player)"
    r"|fast\.wistia\.(?:net|com)/embed/|videopress\.com/embed/|[^/]+/videos/embed/)"
)
_DURATION = re.compile(r"P(?:0+D)?T(?:(\d{1,5})H)?(?:(\d{1,5})M)?(?:(\d{1,6})(?:\.\d+)?S)?")


def images(roots: list[Element], declared: Declared) -> tuple[Image, ...]:
    """The pictures in the content, less icons and tracking pixels."""
    if "noimageindex" in declared.robots.lower():
        return ()
    shown = (img for root in roots for img in root.iter_elements("img") if _is_picture(img))
    locs = dict.fromkeys(_url(declared, image_of(img)) for img in shown)
    return tuple(Image(loc) for loc in locs if loc)


def _is_picture(img: Element) -> bool:
    sides = [img.attr("width") or "", img.attr("height") or ""]
    tiny = any(side.isdecimal() and int(side[:9]) <= _ICON for side in sides)
    return not tiny and not img.matches(_DECORATION)


def alternates(declared: Declared) -> tuple[Alternate, ...]:
    resolved = ((language, _url(declared, href)) for language, href in declared.alternates)
    return tuple(Alternate(language, href) for language, href in resolved if href)


def videos(document: Document, roots: list[Element], declared: Declared) -> tuple[Video, ...]:
    """Those that structured data describes, then other players in the content."""
    things = declared.things + list(_microdata(document, "VideoObject"))
    nested = [video for thing in things for video in _all(thing.get("video"))]
    described = [
        _described_video(thing, declared)
        for thing in things + nested
        if isinstance(thing, dict) and "VideoObject" in types_of(thing)
    ]
    players = (player for root in roots for player in root.iter_elements(("video", "iframe")))
    distinct, met = [], set[str]()
    for video in filter(None, described + [_shown_video(each, declared) for each in players]):
        names = {_identity(url) for url in (video.content_loc, video.player_loc) if url}
        if met.isdisjoint(names):
            distinct.append(video)
        met |= names
    return tuple(distinct)


def _identity(url: str) -> str:
    if youtube := _YOUTUBE.match(url):
        return youtube[1]
    return url.partition("?")[0] if _PLAYER.match(url) else url


def _described_video(thing: dict[str, Any], declared: Declared) -> Video | None:
    title = _text(thing.get("name")) or declared.title
    length = _DURATION.fullmatch(_text(thing.get("duration")))
    hours, minutes, seconds = map(int, length.groups("0")) if length else (0, 0, 0)
    content, player, thumbnail = (
        _url(declared, _text(thing.get(key), "url"))
        for key in ("contentUrl", "embedUrl", "thumbnailUrl")
    )
    if not (content or player):
        return None
    return Video(
        thumbnail
        or _url(declared, _text(thing.get("thumbnail"), "url"))
        or _still(player, declared),
        title,
        _text(thing.get("description")) or title,
        content,
        player,
        duration=hours * 3_600 + minutes * 60 + seconds or None,
        expiration_date=newest([thing.get("expires")]),
        publication_date=newest([thing.get("uploadDate")]),
    )


def _shown_video(element: Element, declared: Declared) -> Video | None:
    sources = [element, *element.iter_elements("source")]
    written = (each.attr("data-src") or each.attr("src") or "" for each in sources)
    source = next(filter(None, (_url(declared, each) for each in written)), None)
    is_file = element.tag == "video"
    if not source or not (is_file or _YOUTUBE.match(source) or _PLAYER.match(source)):
        return None
    if element.matches("[autoplay][muted][loop]:not([controls])"):
        return None  # a moving background
    title = element.attr("title") or element.attr("aria-label") or declared.title
    if title == "YouTube video player":
        title = declared.title
    metas = declared.metas
    return Video(
        _url(declared, element.attr("poster") or "") or _still(source, declared),
        title,
        metas.get("description") or metas.get("og:description") or title,
        source if is_file else None,
        None if is_file else source,
    )


def _still(player: str | None, declared: Declared) -> str:
    """A thumbnail for a video that names none. Without one it is dropped later, with a warning."""
    if youtube := _YOUTUBE.match(player or ""):
        return f"https://i.ytimg.com/vi/{youtube[1]}/hqdefault.jpg"
    return _url(declared, declared.metas.get("og:image", "")) or ""


def news(document: Document, declared: Declared, url: str) -> News | None:
    """The entry of a page that is one NewsArticle or one hNews story."""
    things = declared.things + list(_microdata(document, "NewsArticle"))
    articles = [t for t in things if any(name.endswith("NewsArticle") for name in types_of(t))]
    stories = document.select(".hnews")
    if len({_text(article.get("headline")) for article in articles}) == 1:
        article = articles[0]
    elif len(stories) == 1:
        article = _story(stories[0])
    else:
        return None
    metas = declared.metas
    stated = article.get("datePublished") or metas.get("article:published_time")
    if not (published := newest([stated])):
        return None
    publisher = next(iter(_all(article.get("publisher"))), None)
    if isinstance(publisher, dict) and (reference := publisher.get("@id")):
        publisher = next((thing for thing in things if thing.get("@id") == reference), publisher)
    return News(
        _text(publisher) or metas.get("og:site_name") or urls.host(url),
        _text(article.get("inLanguage"), "alternateName") or _language(document, declared),
        published,
        _text(article.get("headline")) or metas.get("og:title") or declared.title,
    )


def _story(story: Element) -> dict[str, Any]:
    """An hNews story in the terms of NewsArticle."""

    def first(*selectors: str) -> Element | None:
        return next(filter(None, map(story.select_one, selectors)), None)

    title, date = first(".entry-title"), first(".published", ".updated")
    publisher = first(".source-org .org", ".source-org .fn", ".source-org")
    return {
        "headline": title and title.text,
        "datePublished": date and date_in(date),
        "publisher": publisher and publisher.text,
    }


def _language(document: Document, declared: Declared) -> str:
    marked = document.select_one("html[lang], body[lang], .hnews[lang], article[lang]")
    metas = declared.metas
    stated = (marked and marked.attr("lang")) or metas.get("content-language")
    if stated := stated or metas.get("og:locale"):
        return stated
    from turbohtml.detect import detect_language

    return detect_language(document.main_text() or document.text).language or ""


def _microdata(document: Document, kind: str) -> Iterator[dict[str, Any]]:
    """Items of one kind, in the shape of JSON-LD."""
    for item in document.select(f"[itemtype$={kind}]"):
        thing: dict[str, Any] = {"@type": kind}
        for part in item.select("[itemprop]"):
            if part.parent and part.parent.closest("[itemscope], [itemtype]") == item:
                holder = part.select_one("[itemprop=name]") or part
                stated = map(holder.attr, ("content", "datetime", "href", "src"))
                value = next(filter(None, stated), None) or holder.text
                for name in (part.attr("itemprop") or "").split():
                    thing.setdefault(name, value)
        yield thing


def _all(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(value: Any, key: str = "name") -> str:
    """A JSON-LD value may be text, an object that holds it under `key`, or a list of either."""
    value = next(iter(_all(value)), None)
    if isinstance(value, dict):
        value = value.get(key)
    # A lone surrogate, which JSON can spell, could be neither stored nor written.
    return (
        " ".join(value.encode(errors="ignore").decode().split()) if isinstance(value, str) else ""
    )


def _url(declared: Declared, link: str) -> str | None:
    return urls.resolve(declared.base, link) if link.strip() else None
