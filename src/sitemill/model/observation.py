"""What one look at a page found, whether over HTTP or in a folder."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from sitemill.model.entry import Extras
from sitemill.model.reason import Reason


# Both are stored as arrays, without the fields' names. So a new field goes at the end.
class Facts(Struct, array_like=True, omit_defaults=True, gc=False):
    """What a page says of itself. Its URLs are absolute and normalized."""

    title: str = ""
    fingerprint: int = 0  # of the title and main content; fits a signed 64-bit integer
    extractor: int = 0  # names the code and the options that gave these facts: see `method_of`
    wording: int = 0  # of the title's and content's words and images, less numbers and dates
    words: int = 0  # in the main content; the count stops at about a hundred
    noindex: bool = False
    expires: str | None = None  # W3C date from which the page counts as noindex
    canonical: str | None = None
    refresh: str | None = None  # where a meta refresh leads
    modified: str | None = None  # the page's own date, as W3C text
    shell: bool = False  # empty until its scripts run
    protected: bool = False  # shows a password form in place of its content
    extras: Extras | None = None
    detail: bytes = b""  # what only the audit needs, gathered on request


class Observation(Struct, array_like=True, omit_defaults=True, gc=False):
    """One URL in one pass. `reason` is what the source alone can tell against listing it."""

    loc: str  # the public address, also when a staging site was fetched
    reason: Reason | None = None
    detail: str = ""  # the status, the redirect's target, the failure, the pattern
    status: int = 0
    found_on: str = ""  # the page or sitemap that links here, or the file's path
    depth: int = 0
    unchanged: bool = False  # a 304 or an untouched file: the stored facts and links hold
    facts: Facts | None = None
    links: bytes = b""  # followable links on this site: see link_keys.py
    nofollow: bytes = b""  # links on this site that are only ever nofollow, packed alike
    etag: str = ""  # for a file, its size, times and hash
    last_modified: str = ""  # the header as sent, for the next conditional request
    committed: str | None = None  # W3C date from git
    stamped: str | None = None  # W3C date from Last-Modified, an mtime or a discovered sitemap
    # The addresses behind the keys, as far as whoever reads this may not know them yet.
    spelled: Sequence[str] = ()
    spelled_nofollow: Sequence[str] = ()


class Details(dict[str, bytes]):
    """What only the audit needs of each page. Set aside here, it need not be stored."""

    def take_from(self, observations: Iterable[Observation]) -> None:
        for seen in observations:
            if seen.facts and seen.facts.detail:
                self[seen.loc] = seen.facts.detail
                seen.facts = replace(seen.facts, detail=b"")


class Memory(Protocol):
    """The last good observations of one source."""

    def recall(self, locs: Iterable[str]) -> dict[str, Observation]: ...

    def locs(self) -> Iterable[str]:
        """Every page that was listable when last seen."""

    def locs_of(self, keys: Iterable[int]) -> dict[int, str]:
        """The addresses for which these links' keys stand, as far as they are known."""


def method_of(extractor: int) -> int:
    """Fingerprints compare only within one method. The low byte says what else was gathered."""
    return extractor >> 8
