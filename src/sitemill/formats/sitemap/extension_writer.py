"""The XML of Google's extensions, in the order that their schemas ask for."""

from sitemill.model.entry import Extras, Image, News, Video

NAMESPACES = {
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "xhtml": "http://www.w3.org/1999/xhtml",
}


def escape(text: str) -> str:
    """The five entities that the protocol asks for, and line breaks, to keep an entry one line."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = text.replace('"', "&quot;").replace("'", "&apos;")
    return text.replace("\n", "&#10;").replace("\r", "&#13;")


def extensions(extras: Extras) -> str:
    parts = [
        f'<xhtml:link rel="alternate" hreflang="{link.hreflang}" href="{escape(link.href)}"/>'
        for link in extras.alternates
    ]
    parts += map(_image, extras.images)
    parts += map(_video, extras.videos)
    if extras.news:
        parts.append(_news(extras.news))
    return "".join(parts)


def _image(image: Image) -> str:
    described = image.caption or image.geo_location or image.title or image.license
    rest = described and _fields("image", image, "caption", "geo_location", "title", "license")
    return f"<image:image><image:loc>{escape(image.loc)}</image:loc>{rest or ''}</image:image>"


def _video(video: Video) -> str:
    def fields(names: str) -> str:
        return _fields("video", video, *names.split())

    def limited(name: str) -> str:
        relationship, _, values = (getattr(video, name) or "").partition(" ")
        return _element(f"video:{name}", values or None, f' relationship="{relationship}"')

    info = f' info="{escape(video.uploader_info)}"' if video.uploader_info else ""
    parts = [
        fields("thumbnail_loc title description content_loc player_loc duration"),
        fields("expiration_date rating view_count publication_date"),
        *(_element("video:tag", tag) for tag in video.tags),
        fields("category family_friendly"),
        limited("restriction"),
        fields("requires_subscription"),
        _element("video:uploader", video.uploader, info),
        limited("platform"),
        fields("live"),
    ]
    return f"<video:video>{''.join(parts)}</video:video>"


def _news(news: News) -> str:
    publication = _fields("news", news, "name", "language")
    rest = "access genres publication_date title keywords stock_tickers".split()
    return (
        f"<news:news><news:publication>{publication}</news:publication>"
        f"{_fields('news', news, *rest)}</news:news>"
    )


def _fields(prefix: str, item: object, *names: str) -> str:
    xml = ""
    for name in names:
        if (value := getattr(item, name)) is not None:
            xml += _element(f"{prefix}:{name}", value)
    return xml


def _element(tag: str, value: object, attributes: str = "") -> str:
    if value is None:
        return ""
    text = ("yes" if value else "no") if isinstance(value, bool) else escape(str(value))
    return f"<{tag}{attributes}>{text}</{tag}>"
