"""A sitemap entry, alone and in batches."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any, Literal, Self, get_args

from msgspec import Struct, json

from sitemill.model.reason import Reason

Changefreq = Literal["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"]
CHANGEFREQS: tuple[str, ...] = get_args(Changefreq)
BATCH_SIZE = 5_000
MAX_IMAGES = 1_000


class Image(Struct, frozen=True, omit_defaults=True, gc=False):
    """An image on a page. Google reads only `loc`; the rest is carried over when given."""

    loc: str
    caption: str | None = None
    geo_location: str | None = None
    title: str | None = None
    license: str | None = None


class Video(Struct, frozen=True, omit_defaults=True, gc=False):
    """A video on a page. It needs `content_loc` or `player_loc`."""

    thumbnail_loc: str
    title: str
    description: str
    content_loc: str | None = None
    player_loc: str | None = None
    duration: int | None = None
    expiration_date: Any = None
    rating: float | None = None
    view_count: int | None = None
    publication_date: Any = None
    tags: tuple[str, ...] = ()
    category: str | None = None
    family_friendly: bool | None = None
    restriction: str | None = None  # the relationship, then countries: "allow US CA"
    requires_subscription: bool | None = None
    uploader: str | None = None
    uploader_info: str | None = None
    platform: str | None = None  # the relationship, then platforms: "deny tv"
    live: bool | None = None


class News(Struct, frozen=True, omit_defaults=True, gc=False):
    """A news article. `name` and `language` are the publication's."""

    name: str
    language: str
    publication_date: Any
    title: str
    access: str | None = None
    genres: str | None = None
    keywords: str | None = None
    stock_tickers: str | None = None


class Alternate(Struct, frozen=True, gc=False):
    """A version of a page in another language."""

    hreflang: str
    href: str


class Extras(Struct, frozen=True, omit_defaults=True, gc=False):
    """All that an entry holds beyond the four fields of the protocol."""

    images: tuple[Image, ...] = ()
    videos: tuple[Video, ...] = ()
    news: News | None = None
    alternates: tuple[Alternate, ...] = ()


decode_extras = json.Decoder(Extras).decode


def encode_extras(extras: Extras | None) -> str | None:
    """As JSON, or None if there are none."""
    return None if extras is None or (text := json.encode(extras)) == b"{}" else text.decode()


def united_extras(one: str | None, other: str | None) -> str | None:
    """All that two rows of one URL hold, as JSON, whichever of them came first."""
    if not (one and other) or one == other:
        return one or other
    a, b = decode_extras(one), decode_extras(other)
    return encode_extras(
        Extras(
            _union(a.images, b.images)[:MAX_IMAGES],
            _union(a.videos, b.videos),
            max(filter(None, (a.news, b.news)), key=json.encode, default=None),
            _union(a.alternates, b.alternates),
        )
    )


def _union(one: tuple[Any, ...], other: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(sorted({*one, *other}, key=json.encode))


class Entry(Struct, omit_defaults=True, gc=False):
    """One page. `lastmod` is a date, a datetime (UTC if naive) or a W3C string."""

    loc: str
    lastmod: date | str | None = None
    changefreq: str | None = None
    priority: float | None = None
    images: Sequence[Image | str] = ()
    videos: Sequence[Video] = ()
    news: News | None = None
    alternates: Sequence[Alternate] = ()

    def extras(self) -> Extras:
        """Raises TypeError if they are given in another shape, such as dicts."""
        if not (
            _holds_only(self.images, {Image, str})
            and _holds_only(self.videos, {Video})
            and _holds_only(self.alternates, {Alternate})
            and (self.news is None or type(self.news) is News)
        ):
            raise TypeError("not a sequence of Image, Video or Alternate")
        images = tuple(Image(image) if isinstance(image, str) else image for image in self.images)
        return Extras(images, tuple(self.videos), self.news, tuple(self.alternates))


def _holds_only(items: Any, kinds: set[type]) -> bool:
    return type(items) in (tuple, list) and (not items or kinds.issuperset(map(type, items)))


def by_row(columns: Sequence[Sequence[Any]]) -> list[Any]:
    """The cells of equally long columns, a row after another."""
    cells = [None] * sum(map(len, columns))
    for at, column in enumerate(columns):
        cells[at :: len(columns)] = column
    return cells


class Batch(Struct):
    """Entries by column, so that loops over them run in C. An absent column is empty.

    A source fills it with the values as it found them. After `tidy` the first four
    columns hold the very text that a sitemap shows, or None.
    """

    loc: Sequence[Any]
    lastmod: Sequence[Any] = ()
    changefreq: Sequence[Any] = ()
    priority: Sequence[Any] = ()
    extras: Sequence[Extras | None] = ()
    title: Sequence[str | None] = ()
    line: Sequence[int] = ()
    origin: str = ""  # the file or address that `line` counts in; free of secrets
    reason: Reason | None = None  # why these URLs are not to be listed

    @classmethod
    def of(cls, items: Iterable[Entry | str], origin: str = "") -> Self:
        entries = [item if isinstance(item, Entry) else Entry(item) for item in items]
        return cls(
            [e.loc for e in entries],
            [e.lastmod for e in entries],
            [e.changefreq for e in entries],
            [e.priority for e in entries],
            [
                e.extras() if e.images or e.alternates or e.videos or e.news else None
                for e in entries
            ],
            origin=origin,
        )

    def __len__(self) -> int:
        return len(self.loc)

    def filled(self, column: Sequence[Any]) -> Sequence[Any]:
        """The column, or one of Nones where it is absent."""
        return column or [None] * len(self.loc)

    def take(self, rows: Sequence[int]) -> Self:
        """A batch of just these rows."""
        columns = self.loc, self.lastmod, self.changefreq, self.priority, self.extras, self.title
        picked: list[Any] = [c and [c[row] for row in rows] for c in (*columns, self.line)]
        return type(self)(*picked, *(self.origin, self.reason))  # type: ignore[call-arg]

    def entries(self) -> Iterator[Entry]:
        """The rows, with their values as they stand."""
        fields = map(self.filled, (self.lastmod, self.changefreq, self.priority))
        entries = list(map(Entry, self.loc, *fields))
        if any(self.extras):
            for entry, extras in zip(entries, self.extras, strict=True):
                if extras:
                    entry.images, entry.videos = extras.images, extras.videos
                    entry.news, entry.alternates = extras.news, extras.alternates
        return iter(entries)
