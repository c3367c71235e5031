"""What an address alone tells: that it changes something, holds no content, or never ends."""

import re
from collections import Counter

from sitemill.crawl.actions import WIKI_OR_FORUM, action_in
from sitemill.crawl.subjects import is_a_name, is_dated, is_in_manual
from sitemill.model.reason import Reason
from sitemill.model.urls import MAX_LENGTH

_COMMAND = r"action|act|do|mode|op|task|cmd|func|route"
_ITS_UTILITY = re.compile(rf"[?&;](?:{_COMMAND})=(?:history|info|credits)(?:[&;]|$)", re.I)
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
    r"(?:/(?:log-?in|sign[-_]?in|(?:ucp|viewonline)(?=\.))|^/(?:cart|basket|checkout|search))"
    r"(?:\.(?:php|aspx?|cgi|jsp|do))?/?$",
    re.I,
)
_FILES = frozenset(
    "7z apk avi avif bmp bz2 deb dmg doc docx eot epub exe flac gif gz ico iso jar jpeg jpg m4a"
    " mkv mov mp3 mp4 msi odt ogg otf png ppt pptx rar rpm svg tar tgz tif tiff ttf wav webm webp"
    " whl woff woff2 xls xlsx xz zip".split()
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
    if action := action_in(path, vouched=vouched):
        return Reason.ACTION, action
    if utility := _utility(path, bare, query, vouched):
        return Reason.UTILITY, utility
    name = bare.rpartition("/")[2]
    # A wiki's "File:Rose.jpg" is a page about a file.
    if name.rpartition(".")[2].lower() in _FILES and "." in name and not (query or ":" in name):
        return None if "%3A" in name else (Reason.NOT_A_PAGE, "")
    if not vouched and (pattern := _repetition(bare, query)):
        return Reason.TRAP, pattern
    return None


def _utility(path: str, bare: str, query: str, vouched: bool) -> str | None:
    if found := _UTILITY_SCRIPT.search(bare):
        return found[0]
    if vouched:
        return None
    if query and (
        found := _UTILITY_QUERY.search(path)
        or (WIKI_OR_FORUM.search(path) and _ITS_UTILITY.search(path))
    ):
        return found[0].strip("?&;=")
    if found := _UTILITY_PATH.search(bare):
        before = bare[: found.start()].lower().split("/")[1:]
        if not (is_in_manual(before) or is_a_name(before) or is_dated(before)):
            return found[0]
    return None


def _repetition(bare: str, query: str) -> str | None:
    """A part that a careless relative link adds again with each click."""
    segments = bare.split("/")
    if len(segments) - len(set(segments)) >= _MAX_REPEATS - 1 and (found := _REPEATS.search(bare)):
        return f"{bare[: found.start()]}{found[1] * 2}/..."
    if query.count("&") >= _MAX_REPEATS - 1:
        part, times = Counter(query.split("&")).most_common(1)[0]
        if part and times >= _MAX_REPEATS:
            return f"{bare}?{part}&{part}&..."
    return None
