"""Makes image, video, news and hreflang values fit their schemas."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, TypeVar

from msgspec.structs import replace

from sitemill.model import urls
from sitemill.model.cells import as_text
from sitemill.model.dates import instant, is_placeholder, w3c
from sitemill.model.entry import MAX_IMAGES, Alternate, Extras, Image, News, Video
from sitemill.model.languages import is_hreflang
from sitemill.model.notes import Notes
from sitemill.model.tracking import without_tracking

T = TypeVar("T")

MAX_TAGS = 32
NEWS_AGE = timedelta(days=2)
_UNFIT = ValueError, TypeError, OverflowError
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_RESTRICTION = re.compile(r"(allow|deny)( [A-Z]{2})+")
_PLATFORM = re.compile(r"(allow|deny)( (web|mobile|tv))+")
_GENRE = "(PressRelease|Satire|Blog|OpEd|Opinion|UserGenerated)"
_GENRES = re.compile(f"{_GENRE}(, *{_GENRE})*")
_TICKERS = re.compile(r"\w+:\w+(, *\w+:\w+){0,4}")
_FLAGS = dict.fromkeys(["yes", "true", "1"], True) | dict.fromkeys(["no", "false", "0"], False)
_ACCESS = re.compile("Subscription|Registration")


def tidy_extras(extras: Extras, loc: str, base_url: str | None, notes: Notes) -> Extras | None:
    """A bad optional field is dropped; so is an item that lacks a required one."""
    page = _Page(loc, base_url, notes)
    images = page.each(extras.images, page.image, "an image")
    if len(images) > MAX_IMAGES:
        page.warn(f"only the first {MAX_IMAGES:,} images are listed")
    videos = page.each(extras.videos, page.video, "a video")
    news = page.each([extras.news], page.news, "the news entry") if extras.news else ()
    alternates = page.each(extras.alternates, page.alternate, "an alternate")
    if not (images or videos or news or alternates):
        return None
    return Extras(images[:MAX_IMAGES], videos, news[0] if news else None, alternates)


def without_old_news(extras: Extras, now: datetime) -> Extras:
    is_old = extras.news and now - instant(extras.news.publication_date) > NEWS_AGE
    return replace(extras, news=None) if is_old else extras


class _Page:
    def __init__(self, loc: str, base_url: str | None, notes: Notes) -> None:
        self.loc, self.base_url, self.notes = loc, base_url, notes

    def warn(self, problem: str) -> None:
        self.notes.warn(f"{self.loc}: {problem}.", "faults in images, videos, news or alternates")

    def each(self, items: Iterable[T], fix: Callable[[T], T], what: str) -> tuple[T, ...]:
        fixed = {}
        for item in items:
            try:
                fixed[fix(item)] = True
            except _UNFIT as error:
                self.warn(f"{what} is left out: {error}")
        return tuple(fixed)

    def optional(self, value: Any, fix: Callable[..., T], *args: Any) -> T | None:
        try:
            return None if value is None or value == "" else fix(value, *args)
        except _UNFIT as error:
            self.warn(f"a field is left out: {error}")
            return None

    def image(self, image: Image) -> Image:
        loc = self.url(image.loc)
        if not (image.caption or image.geo_location or image.title or image.license):
            return Image(loc)
        texts = image.caption, image.geo_location, image.title
        caption, place, title = (self.optional(text, self.text) for text in texts)
        return Image(loc, caption, place, title, self.optional(image.license, self.url))

    def video(self, video: Video) -> Video:
        optional = self.optional
        content, player = (
            optional(video.content_loc, self.url),
            optional(video.player_loc, self.url),
        )
        content, player = (None if url == self.loc else url for url in (content, player))
        if not (content or player):
            raise ValueError("it needs a content_loc or player_loc other than the page")
        tags = optional(video.tags, _several) or ()
        return Video(
            thumbnail_loc=self.url(video.thumbnail_loc),
            title=self.text(video.title, 100),
            description=self.text(video.description, 2_048),
            content_loc=content,
            player_loc=player,
            duration=optional(video.duration, lambda n: int(_within(n, 1, 28_800))),
            expiration_date=optional(video.expiration_date, _date),
            rating=optional(video.rating, _within, 0, 5),
            view_count=optional(video.view_count, lambda n: int(_within(n, 0, 2**53))),
            publication_date=optional(video.publication_date, _date),
            tags=tuple(filter(None, (optional(tag, self.text) for tag in tags)))[:MAX_TAGS],
            category=optional(video.category, self.text, 256),
            family_friendly=optional(video.family_friendly, _flag),
            requires_subscription=optional(video.requires_subscription, _flag),
            live=optional(video.live, _flag),
            restriction=optional(video.restriction, _matching, _RESTRICTION),
            uploader=optional(video.uploader, self.text, 255),
            uploader_info=optional(video.uploader_info, self.url),
            platform=optional(video.platform, _matching, _PLATFORM),
        )

    def news(self, news: News) -> News:
        return News(
            self.text(news.name),
            _news_language(str(news.language)),
            w3c(news.publication_date),
            self.text(news.title),
            self.optional(news.access, _matching, _ACCESS),
            self.optional(news.genres, _matching, _GENRES),
            self.optional(news.keywords, self.text),
            self.optional(news.stock_tickers, _matching, _TICKERS),
        )

    def alternate(self, alternate: Alternate) -> Alternate:
        """An alternate is a page, so its path counts as a `loc` does."""
        base = self.base_url or urls.origin(self.loc) + "/"
        return Alternate(_hreflang(alternate.hreflang), _url(urls.under, base, alternate.href))

    def url(self, link: str) -> str:
        return _url(_file_from, self.loc, link)

    def text(self, text: object, limit: int | None = None) -> str:
        legal, removed = _NOT_XML.subn("", as_text(text) or str(text or ""))
        if removed:
            self.warn("characters that XML forbids were removed")
        if not (legal := legal.strip()):
            raise ValueError("a required text is empty")
        return legal if limit is None or len(legal) <= limit else legal[: limit - 1] + "…"


@lru_cache(maxsize=4_096)  # the versions of a page name the same addresses
def _whole(link: str) -> str | None:
    return urls.normalize(link) if "://" in link else None


def _url(join: Callable[[str, str], str | None], base: str, link: object) -> str:
    text = link if type(link) is str else as_text(link)
    url = text and (_whole(text) or join(base, text))
    if not url or len(url) > urls.MAX_LENGTH:
        raise ValueError(f"{urls.redact(str(link))[:80]!r} is not a web address")
    return without_tracking(url) if "=" in url else url


def _file_from(page: str, link: str) -> str | None:
    """A lone word, such as "none" or "#REF!", names no file."""
    return urls.resolve(page, link) if "/" in link or "." in link else None


def _several(value: Any) -> list[Any]:
    return [value] if isinstance(value, str) else list(value)


def _date(value: object) -> str:
    if is_placeholder(text := w3c(value)):
        raise ValueError(f"{text} is what software writes when it has no date")
    return text


def _within(number: float, low: int, high: int) -> float:
    if not low <= float(number) <= high:
        raise ValueError(f"{number} is not between {low} and {high:,}")
    return float(number)


def _flag(value: object) -> bool:
    if (flag := _FLAGS.get(str(value).strip().lower())) is None:
        raise ValueError(f"{value!r} is neither yes nor no")
    return flag


def _matching(text: str, pattern: re.Pattern[str]) -> str:
    if not pattern.fullmatch(text := " ".join(str(text).split())):
        raise ValueError(f"{text!r} is not a value that the schema allows")
    return text


@lru_cache(maxsize=1_024)
def _hreflang(code: str) -> str:
    code = str(code).strip().replace("_", "-")
    if not is_hreflang(code):
        raise ValueError(f"{code!r} is not a code that Google knows, such as de or en-GB")
    return code


def _news_language(code: str) -> str:
    """Google News takes a bare language, except for the two scripts of Chinese."""
    language, _, rest = code.strip().lower().replace("_", "-").partition("-")
    if language == "zh":
        return "zh-tw" if rest.startswith(("tw", "hk", "mo", "hant")) else "zh-cn"
    if not re.fullmatch("[a-z]{2,3}", language):
        raise ValueError(f"{code!r} is not a language code")
    return language
