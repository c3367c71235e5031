"""Why a URL is not listed."""

from enum import StrEnum
from typing import Self


class Reason(StrEnum):
    """A permanent name, its meaning, and whether it outweighs a source that lists the URL."""

    text: str
    vetoes: bool

    def __new__(cls, name: str, text: str = "", vetoes: bool = True) -> Self:
        member = str.__new__(cls, name)
        member._value_, member.text, member.vetoes = name, text, vetoes
        return member

    NOINDEX = "noindex", "marked noindex"
    ROBOTS = "robots", "blocked by robots.txt"
    REDIRECT = "redirect", "redirects to another address"
    CANONICAL = "canonical", "names another page as its canonical"
    NOT_FOUND = "not-found", "not found"
    SOFT_404 = "soft-404", 'answers 200 with the "not found" page'
    REFUSED = "refused", "refused by the server"
    PROTECTED = "protected", "behind a password"
    ERROR_PAGE = "error-page", "an error page"
    DRAFT = "draft", "a draft"
    DELETED = "deleted", "marked as deleted by its source"
    NOT_INDEXABLE = "not-indexable", "not indexable according to its source"
    EXCLUDED = "excluded", "excluded by your settings"
    OUT_OF_SCOPE = "out-of-scope", "outside the sitemap's address"
    TOO_LONG = "too-long", "longer than the protocol allows"
    WITHDRAWN = "withdrawn", "no longer in any source"
    TWIN = "twin", "the same page as a plainer address", False
    HIDDEN = "hidden", "in a hidden or third-party folder", False
    NOT_A_PAGE = "not-a-page", "neither a page nor a PDF", False
    UTILITY = "utility", "a search, login or other page with no content of its own", False
    ACTION = "action", "an action link, never fetched", False
    NOFOLLOW = "nofollow", "linked only with nofollow, never fetched", False
    TRAP = "trap", "part of an endless pattern", False
    TOO_DEEP = "too-deep", "beyond --max-depth", False
    NOT_REACHED = "not-reached", "not fetched before the crawl stopped", False
    UNKNOWN = "unknown", "gave no usable answer", False
    UNPROVEN = "unproven", "in the log, but not known to be public", False
