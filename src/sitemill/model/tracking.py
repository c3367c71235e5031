"""Parameters that name a visitor or a campaign, and never a page."""

import re

_NAMES = r"""(?: (?:utm|mtm|pk|hsa)_(?:source|medium|campaign|term|content|kwd|keyword|cid)
      | utm_\w+ | gclid | gclsrc | dclid | [gw]braid | gad_\w+ | srsltid | _ga | _gl | fbclid
      | igshid | msclkid | yclid | twclid | ttclid | li_fat_id | mc_[ce]id | mkt_tok | _hsenc
      | _hsmi | __hs(?:tc|sc|fp) | phpsessid | jsessionid | aspsessionid\w* | oscsid | zenid
      | cftoken
    )(?:=|$)"""
_NOISE = re.compile(_NAMES, re.I | re.X)
_ANY_NOISE = re.compile(f"&{_NAMES}", re.X | re.M)  # quicker without re.I
_PATH_SESSION = re.compile(r";jsessionid=[^/?]*", re.I)
# These names also serve for real ids, so they need the evidence of a whole page's links.
_MAYBE_SESSION = re.compile(r"[?&]((?:s|sid|sess(?:ion)?(?:_?id)?)=[\w,-]{16,})(?=&|$)", re.I)


def may_be_tracked(lines: str) -> bool:
    """Tells of many URLs at a glance whether `without_tracking` could change any."""
    lines = lines.replace("?", "&").replace(";", "&")
    return "&" in lines and _ANY_NOISE.search(lines.lower()) is not None


def without_tracking(url: str, session: str = "") -> str:
    """A normalized URL less its tracking and session parameters. The others keep their order."""
    if ";" in url:
        url = _PATH_SESSION.sub("", url)
    path, _, query = url.partition("?")
    if not query:
        return url
    kept = "&".join(p for p in query.split("&") if not _NOISE.match(p) and (p != session or not p))
    return f"{path}?{kept}" if kept else path


def session_in(page: str, links: list[str]) -> str:
    """The parameter, as "sid=...", that a page adds to its links only to know its visitor.

    A session has one long value, on links to different things or back to the page itself.
    """
    found = [(m[1], link) for link in links if "?" in link and (m := _MAYBE_SESSION.search(link))]
    if len({parameter for parameter, _ in found}) != 1:
        return ""
    # A page that is itself known by the value passes it to a few others; a session goes on most.
    if found[0][0] in page and 2 * len(found) <= len(links):
        return ""
    paths = {link.partition("?")[0] for _, link in found}
    rests = {without_tracking(link, parameter) for parameter, link in found}
    if len(paths) > 1 or (not _MAYBE_SESSION.search(page) and page in rests and len(links) > 1):
        return found[0][0]
    return ""
