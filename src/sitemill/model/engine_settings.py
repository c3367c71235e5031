"""Settings of the search engines. Their secrets come from the environment."""

from msgspec import Struct


class IndexNow(Struct, forbid_unknown_fields=True):
    endpoint: str | None = None


class Google(Struct, forbid_unknown_fields=True):
    endpoint: str | None = None


class Bing(Struct, forbid_unknown_fields=True):
    endpoint: str | None = None


class WebSub(Struct, forbid_unknown_fields=True):
    hub: str | None = None
