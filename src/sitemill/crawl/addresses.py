"""What an address alone tells: that it changes something, holds no content, or never ends."""

import re
from collections import Counter

from sitemill.model.reason import Reason
from sitemill.model.urls import MAX_LENGTH

_LEAVE = r"log[-_]?(?:out|off)|sign[-_]?(?:out|off)"
_CHANGE = (
    rf"{_LEAVE}|edit|delete|destroy|remove|(?:new)?reply|unsubscribe|(?:up|down)?vote"
    r"|add[-_]?to[-_]?(?:cart|basket|wishlist|compare)|new-?(?:thread|topic)|editpost"
)
_COMMAND = r"action|act|do|mode|op|task|cmd|func|route"
_SCRIPT = r"(?:\.(?:php|aspx?|cgi|jsp|do))?"

_ACTION_QUERY = re.compile(
    rf"""[?&;](?:(?:{_COMMAND})=(?:[\w.%/]*(?:[./]|%2F))?
        (?:{_CHANGE}|(?:delete|remove|edit)[_-]?(?:item|post|comment|topic|user|entry)
          |add|del|trash|save|submit|purge|rollback|revert|unwatch|(?:un)?protect
          |subscribe|mark_?(?:read|patrolled)|buy_now|add_product)(?:[&;]|$)
      |(?:{_LEAVE}|add[-_]?to[-_]?\w+|delete|remove(?:_item)?|replytocom|veaction|_wpnonce
          |(?:csrf|xsrf)[\w-]*|sesskey|unsubscribe)(?:[=&;]|$))""",
    re.I | re.X,
)
# On other sites, these same words choose a page.
_WIKI_OR_FORUM = re.compile(r"[?&;](?:title|board|topic|f)=")
_ITS_ACTION = re.compile(rf"[?&;](?:{_COMMAND})=(?:post|quote|watch)(?:[&;]|$)", re.I)
_ITS_UTILITY = re.compile(rf"[?&;](?:{_COMMAND})=(?:history|info|credits)(?:[&;]|$)", re.I)
_ACTION_PATH = re.compile(
    rf"/(?:{_CHANGE}|(?:cart|basket|wishlist)/(?:add|change|clear|update)|customer-logout|posting)"
    rf"{_SCRIPT}(?:/?$|/[\w-]*\d[^/]*(?:/|$))",
    re.I,
)
_UTILITY_QUERY = re.compile(
    rf"""[?&;](?:(?:{_COMMAND})=(?:raw|render|diff|revisions|backlink|recent
          |login|register|lostpassword|search|print(?:page)?|export_\w+)(?:[&;]|$)
      |(?:oldid|printable|returnto|redirect_to|mobileaction)=|diff=(?:\d|prev|next|cur)
      |redirect=no\b|title=Special(?::|%3A))
      |/search(?:\.\w+|/)?\?""",
    re.I | re.X,
)
_UTILITY_SCRIPT = re.compile(r"/(?:wp-login\.php|wp-admin/|xmlrpc\.php|cdn-cgi/|Special(?::|%3A))")
_UTILITY_PATH = re.compile(
    rf"(?:/(?:log-?in|sign[-_]?in|ucp)|^/(?:cart|basket|checkout|search)){_SCRIPT}/?$", re.I
)
# Below these, "delete" or "login" is a subject, not a command.
_READING = re.compile(
    r"/(?:docs?|documentation|reference|ref|api|manual|guides?|help|tutorials?|learn|commands?|cli"
    r"|wiki|tags?|category|topics?|glossary|dictionary|features?|v?\d+\.\d[\d.]*|latest|stable"
    r"|(?:19|20)\d\d/\d\d)(?=/)",
    re.I,
)
# So it is at the top or right in one of these sections, where it names nothing to act on.
_SECTION = (
    r"/(?:blog|news|articles?|stories|posts|pages|collections|products?|services|projects"
    r"|books|films|movies|songs|albums|games)"
)
_SLUG = re.compile(
    rf"""(?:/[a-z][a-z](?:-[a-z][a-z])?)?
      (?:(?:{_SECTION})?/(?:edit|delete|destroy|remove|reply|vote|posting)
        |{_SECTION}/(?:log-?in|sign[-_]?in))/?""",
    re.I | re.X,
)
_FILES = frozenset(
    "7z apk avi avif bmp bz2 deb dmg doc docx eot epub exe flac gif gz ico iso jar jpeg jpg m4a"
    " mkv mov mp3 mp4 msi odt ogg otf png ppt pptx rar rpm svg tar tgz tif tiff ttf wav webm webp"
    " whl woff woff2 xls xlsx xz zip".split()
)
_ANY_WORD = re.compile(
    r"log|sign|edit|de[ls]|re[mp]|uns|vote|add|new|cart|bask|wish|post|wp-|xml|cdn|spec|check|sear"
    r"|ucp"
)
_REPEATS = re.compile(r"((?:/[^/]*[^/\d][^/]*){1,3}?)\1{3}(?=/|$)")
_MAX_REPEATS = 4


def against(path: str, *, vouched: bool = False) -> tuple[Reason, str] | None:
    """Why a path with its query is not to be fetched.

    A page that is `vouched` for, as by the site's own sitemap, is spared the mere guesses.
    """
    bare, _, query = path.partition("?")
    if len(path) > MAX_LENGTH:
        return Reason.TOO_LONG, ""
    if query and (verdict := _by_query(path, vouched)):
        return verdict
    if _ANY_WORD.search(bare.lower()) and (verdict := _by_name(bare, query, vouched)):
        return verdict
    name = bare.rpartition("/")[2]
    # A wiki's "File:Rose.jpg" is a page about a file.
    if name.rpartition(".")[2].lower() in _FILES and "." in name and not (query or ":" in name):
        return None if "%3A" in name else (Reason.NOT_A_PAGE, "")
    if not vouched and (pattern := _repetition(bare, query)):
        return Reason.TRAP, pattern
    return None


def _by_query(path: str, vouched: bool) -> tuple[Reason, str] | None:
    is_software = _WIKI_OR_FORUM.search(path)
    if found := _ACTION_QUERY.search(path) or (is_software and _ITS_ACTION.search(path)):
        return Reason.ACTION, found[0].strip("?&;=")
    found = _UTILITY_QUERY.search(path) or (is_software and _ITS_UTILITY.search(path))
    return (Reason.UTILITY, found[0].strip("?&;=")) if found and not vouched else None


def _by_name(bare: str, query: str, vouched: bool) -> tuple[Reason, str] | None:
    if not query and _SLUG.fullmatch(bare):
        return None
    if found := _UTILITY_SCRIPT.search(bare):
        return Reason.UTILITY, found[0]
    for pattern, reason in (_ACTION_PATH, Reason.ACTION), (_UTILITY_PATH, Reason.UTILITY):
        if found := pattern.search(bare):
            before = bare[: found.start() + 1]
            has_object = bool(query) or any(map(str.isdigit, bare.split("/")))
            is_subject = vouched or _READING.search(before) is not None
            is_dated = re.search(r"/(?:19|20)\d\d/\d\d/", before) is not None
            if not is_subject or (has_object and reason is Reason.ACTION and not is_dated):
                return reason, found[0]
    return None


def _repetition(bare: str, query: str) -> str | None:
    """A part that a careless relative link adds again with each click."""
    if bare.count("/") >= _MAX_REPEATS and (found := _REPEATS.search(bare)):
        return f"{bare[: found.start()]}{found[1] * 2}/..."
    if query.count("&") >= _MAX_REPEATS - 1:
        part, times = Counter(query.split("&")).most_common(1)[0]
        if part and times >= _MAX_REPEATS:
            return f"{bare}?{part}&{part}&..."
    return None
