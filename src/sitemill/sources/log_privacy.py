"""What in a log shows that an address is public, and what shows that it is a secret."""

import re
from functools import lru_cache
from urllib.parse import unquote

from sitemill.formats.access_log import crawler_of

# Whole hosts only: mail.google.com and google.evil.example are no search engines. Google's /url
# also forwards clicks in Gmail and Docs; `sa=t` marks those on a search result.
_SEARCH_PAGE = re.compile(
    r"https?://(?:(?:www\.)?(?:google\.(?:com|(?:com?\.)?[a-z]{2})|yandex\.(?:com|(?:com\.)?[a-z]{2})"
    r"|ya\.ru|ecosia\.org|qwant\.com|startpage\.com|kagi\.com|mojeek\.com)"
    r"|(?:www\.|cn\.)?bing\.com|(?:html\.|lite\.)?duckduckgo\.com|(?:www|m)\.baidu\.com"
    r"|(?:[a-z]{1,2}\.)?search\.(?:yahoo\.com|yahoo\.co\.jp|naver\.com|brave\.com|seznam\.cz))"
    r"(?:/?$|/(?:search|s|link|search\.naver)?[/?;]|/url\?(?:.*&)?sa=t&)"
    r"|android-app://com\.google\.android\.googlequicksearchbox(?:/|$)"
)
# The next four are for text in lower case.
_SECRET_PARAMETER = re.compile(
    r"[?&;](?:[\w.\[\]-]*(?:token|key|secret|passw(?:or)?d|pwd|signature|nonce|auth|hash|e-?mail)"
    r"|(?:[\w.-]*[_.-])?(?:sig|jwt|otp|pass|code|ticket|invite|invitation|share|preview|preview_id"
    r"|unsubscribe|confirm|verify|reset|activation|expires|credential))="
)
_SECRET_PATH = re.compile(
    r"/(?:(?:re)?set[_-]?password|password[_/-]?reset|reset|unsubscribe|invit(?:e|ation)s?"
    r"|confirm(?:ation)?|verify|activate|magic[_-]?link)(?:\.\w+)?[/?]."
)
_PERSONAL = re.compile(
    r"/(?:order-(?:received|pay)|orders?|invoices?|previews?|shared?|private)(?:\.\w+)?[/?]."
)
_FROM_MAIL = re.compile(r"utm_(?:medium|source)=(?:e-?mail|newsletter)|mc_eid=")
_MAIL_ADDRESS = re.compile(r"@(?<=\w@)[\w-]+\.[A-Za-z]{2}")
_UUID = re.compile(r"-(?:[0-9a-f]{4}-){3}[0-9a-f]{12}")
_HEX = re.compile(r"[0-9A-Fa-f]{20}")
_RUN = re.compile(r"[a-z0-9]{12,}+")
_MIXED_RUN = re.compile(r"[A-Za-z0-9_-]{12,}+")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")


def proves_public(path: str, user: str, referrer: str, agent: str) -> bool:
    """Whether a search engine fetched the page or sent this visitor, who had not logged in."""
    searched = crawler_of(agent) or (
        _is_search_page(referrer) and not _FROM_MAIL.search(path.lower())
    )
    return bool(searched and user == "-" and not _PERSONAL.search(path.lower()))


def looks_secret(path: str) -> bool:
    """Whether a path and query look like a link that was sent to one person."""
    text = unquote(path)
    lower = text.lower()
    return bool(
        ("=" in text and _SECRET_PARAMETER.search(lower))
        or _SECRET_PATH.search(lower)
        or _MAIL_ADDRESS.search(text)
        or _UUID.search(lower)
        or any(map(_is_random, (_RUN if text == lower else _MIXED_RUN).findall(text)))
    )


@lru_cache(maxsize=4_096)
def _is_search_page(referrer: str) -> bool:
    return _SEARCH_PAGE.match(referrer) is not None


def _is_random(run: str) -> bool:
    """In a slug, letters and digits stand in words. In a token they change every few places."""
    changes = len(_WORD.findall(run)) - run.count("-") - run.count("_") - 1
    unbroken = len(run) >= 20 and run.isalnum() and not run.isalpha()
    return (changes >= 4 and (unbroken or changes * 4 > len(run))) or bool(_HEX.search(run))
