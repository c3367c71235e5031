"""Settings of the search engines. An address left out is the real service's.

Their secrets come from the environment.
"""

from typing import Annotated

from msgspec import Meta, Struct

Address = Annotated[str, Meta(pattern=r"^https?://[^/\s]\S*\Z")]


class IndexNow(Struct, forbid_unknown_fields=True):
    endpoint: Address | None = None


class Google(Struct, forbid_unknown_fields=True):
    endpoint: Address | None = None  # Search Console
    verification_endpoint: Address | None = None  # Site Verification; follows `endpoint`
    token_endpoint: Address | None = None  # outranks the one in the credentials
    crawler_list: Address | None = None  # Googlebot's addresses
    property: str | None = None  # where several cover the site
    inspections: Annotated[int, Meta(ge=0)] = 2_000  # a day


class Bing(Struct, forbid_unknown_fields=True):
    endpoint: Address | None = None
    crawler_list: Address | None = None  # Bingbot's addresses


class WebSub(Struct, forbid_unknown_fields=True):
    hub: Address | None = None  # outranks the hub that a feed names
    feeds: list[str] = []  # addresses, or paths below `base_url`
