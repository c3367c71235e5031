"""What an entry may hold: the schemas' fields in their order, with Google's own demands."""

import re
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from sitemill.checks.locations import url_fault
from sitemill.checks.values import DECIMAL, SPACE, Verdict, date_fault

Test = Callable[[str], Verdict]
MANY = 1 << 30


class Field(Struct):
    test: Test | None = None
    required: bool = False
    most: int = 1
    deprecated: bool = False
    attributes: dict[str, "Field"] = {}
    children: dict[str, "Field"] = {}


def _matching(pattern: str, expected: str) -> Test:
    def test(value: str) -> Verdict:
        return None if re.fullmatch(pattern, value) else ("extension-value", f"is not {expected}")

    return test


def _one_of(*words: str) -> Test:
    fault = "extension-value", f"is not {' or '.join(words)}"
    return lambda value: None if value in words else fault


def _number(low: int, high: int | None = None, *, whole: bool = True) -> Test:
    span = f"from {low} to {high:,}" if high else f"from {low} up"
    fault = "extension-value", f"is not a {'whole ' * whole}number {span}"

    def test(value: str) -> Verdict:
        is_number = DECIMAL.fullmatch(value.strip(SPACE)) and not (whole and "." in value)
        return None if is_number and low <= float(value) <= (high or float(value)) else fault

    return test


def _text(most: int, rule: str = "extension-value") -> Test:
    return lambda value: (rule, f"has over {most:,} characters") if len(value) > most else None


@lru_cache(maxsize=4_096)  # alternates repeat
def _url(value: str) -> Verdict:
    if "://" not in value:
        return "relative-url", "is not absolute"
    return url_fault(value.strip(SPACE))


def _video_url(value: str) -> Verdict:
    """Google also fetches video over FTP, and a player's address may have a fragment."""
    return _url(re.sub(r"^\s*ftp:", "http:", value).replace("#", "/", 1))


def _prefixed(prefix: str, /, **fields: Field) -> dict[str, Field]:
    return {f"{prefix}:{name}": field for name, field in fields.items()}


_YES_NO = Field(_matching("yes|Yes|YES|no|No|NO", "yes or no"))
_RELATIONSHIP = {"relationship": Field(_one_of("allow", "deny"), required=True)}
_GENRE = "(PressRelease|Satire|Blog|OpEd|Opinion|UserGenerated)"
_ID_TYPES = "tms:series", "tms:program", "rovi:series", "rovi:program", "freebase", "url"

_IMAGE = _prefixed(
    "image",
    loc=Field(_url, required=True),
    caption=Field(deprecated=True),
    geo_location=Field(deprecated=True),
    title=Field(deprecated=True),
    license=Field(_url, deprecated=True),
)
_TV_SHOW = _prefixed(
    "video",
    show_title=Field(required=True),
    video_type=Field(_one_of(*"full preview clip interview news other".split()), required=True),
    episode_title=Field(),
    season_number=Field(_number(1)),
    episode_number=Field(_number(1)),
    premier_date=Field(date_fault),
)
_PRICE = {
    "currency": Field(_matching("[A-Z]{3}", "a currency code such as EUR")),
    "type": Field(_matching("purchase|PURCHASE|rent|RENT", "purchase or rent")),
    "resolution": Field(_matching("sd|SD|hd|HD", "sd or hd")),
}
_VIDEO = _prefixed(
    "video",
    thumbnail_loc=Field(_url, required=True),
    title=Field(_text(100, "extension-schema"), required=True),
    description=Field(_text(2_048), required=True),
    content_loc=Field(_video_url),
    player_loc=Field(_video_url, attributes={"allow_embed": _YES_NO, "autoplay": Field()}),
    duration=Field(_number(1, 28_800)),
    expiration_date=Field(date_fault),
    rating=Field(_number(0, 5, whole=False)),
    content_segment_loc=Field(_url, most=MANY, attributes={"duration": Field(_number(0, 28_800))}),
    view_count=Field(_number(0)),
    publication_date=Field(date_fault),
    tag=Field(most=32),
    category=Field(_text(256), deprecated=True),
    family_friendly=_YES_NO,
    restriction=Field(
        _matching("([A-Z]{2}( +[A-Z]{2})*)?", "a list of countries such as US CA"),
        attributes=_RELATIONSHIP,
    ),
    gallery_loc=Field(_url, deprecated=True, attributes={"title": Field()}),
    price=Field(most=MANY, deprecated=True, attributes=_PRICE),
    requires_subscription=_YES_NO,
    uploader=Field(_text(255), attributes={"info": Field(_url)}),
    tvshow=Field(deprecated=True, children=_TV_SHOW),
    platform=Field(
        _matching("((web|mobile|tv)( (web|mobile|tv))*)?", "a list of web, mobile and tv"),
        attributes=_RELATIONSHIP,
    ),
    live=_YES_NO,
    id=Field(most=MANY, attributes={"type": Field(_one_of(*_ID_TYPES), required=True)}),
)
_LANGUAGE = _matching("zh-cn|zh-tw|[a-z]{2,3}", "a bare language such as en, or zh-cn or zh-tw")
_NEWS = _prefixed(
    "news",
    publication=Field(
        required=True,
        children=_prefixed("news", name=Field(required=True), language=Field(_LANGUAGE, True)),
    ),
    access=Field(_one_of("Subscription", "Registration"), deprecated=True),
    genres=Field(_matching(f"{_GENRE}(, *{_GENRE})*", "a list of known genres"), deprecated=True),
    publication_date=Field(date_fault, required=True),
    title=Field(required=True),
    keywords=Field(deprecated=True),
    stock_tickers=Field(
        _matching(r"(\w+:\w+(, *\w+:\w+){0,4})?", "up to five tickers such as NASDAQ:AMAT"),
        deprecated=True,
    ),
)
_LINK = {
    "rel": Field(_one_of("alternate"), required=True),
    "href": Field(_url, required=True),
    **dict.fromkeys(("hreflang", "media", "type", "title"), Field()),
}

# The parser has taken the values of the protocol's own fields, and judged their order.
SITEMAP = dict.fromkeys(("loc", "lastmod"), Field(most=MANY))
URL = {
    **SITEMAP,
    **dict.fromkeys(("changefreq", "priority"), Field(most=MANY)),
    "image:image": Field(most=1_000, children=_IMAGE),
    "video:video": Field(most=MANY, children=_VIDEO),
    "news:news": Field(children=_NEWS),
    "xhtml:link": Field(most=MANY, attributes=_LINK),
}
