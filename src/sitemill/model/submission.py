"""What `submit` and `verify` report."""

from typing import Literal

from msgspec import Struct


class SitemapStatus(Struct):
    """What an engine says of one sitemap file."""

    url: str
    status: str
    urls: int | None = None
    errors: int = 0
    warnings: int = 0
    downloaded: str | None = None


class Delivery(Struct):
    """What one engine was told. `planned` is a dry run's, `unchanged` means nothing was due."""

    engine: str
    outcome: Literal["sent", "unchanged", "planned", "failed"]
    message: str
    sent: int = 0  # URLs that IndexNow accepted
    waiting: int = 0  # URLs still in its outbox
    urls: list[str] = []  # on a dry run, the first of those
    sitemaps: list[SitemapStatus] = []


class Submission(Struct):
    """After a build of several hosts, `hosts` has one for each, and this one sums them up."""

    sitemap: str
    deliveries: list[Delivery]
    warnings: list[str] = []
    hosts: list["Submission"] = []

    @property
    def ok(self) -> bool:
        return all(delivery.outcome != "failed" for delivery in self.deliveries)


Method = Literal["file", "meta", "dns"]


class Proof(Struct):
    """What an engine wants to find: a file, a meta tag or a DNS record."""

    method: Method
    name: str  # the file's or the tag's name, or the record's name and type
    content: str


class Verification(Struct):
    engine: str
    site: str
    verified: bool
    message: str  # what was done, or what to do next
    proof: Proof | None = None
