"""Recognises the links that change something. A plain verb such as /pdf/remove counts as one."""

import re
from typing import NamedTuple

from sitemill.crawl.subjects import YEAR, is_a_name, is_at_the_top, is_dated, is_in_manual

# Words are spelt here without their hyphens and underscores.
_LEAVING = frozenset(
    """logout logoff signout signoff logout.html customerlogout loginlogout special:userlogout
    jspringsecuritylogout""".split()
)
_CHANGES = _LEAVING | frozenset(
    """edit delete destroy remove reply newreply unsubscribe vote upvote downvote newthread newtopic
    editpost markread markallread unfollow unlike unwatch addtocart addtobasket addtowishlist
    addtocompare addproducttocart""".split()
)
# These are commands only where they are said of a record. For the first, any number is one.
_REACTIONS = frozenset("bookmark favorite favourite like react".split())
_HANDLINGS = _REACTIONS | frozenset(
    "approve ban cancel hide publish purge reject revert rsvp toggle togglesubscription".split()
)
_EVERYDAY = _HANDLINGS | frozenset(
    """accept add archive block close complete del flag follow lock optout pin rate read report
    restore star subscribe trash watch deleteaccount removeitem""".split()
)
_SECTIONS = frozenset({"edit", "remove", "reply", "vote"})  # that a site may well have
_INDEXES = frozenset({"tag", "tags", "glossary", "wiki"})
_RECORD = re.compile(
    r"(?:post|comment|thread|topic|discussion|question|answer|message|poll|idea|issue|ticket|task"
    r"|todo|order|listing|item|photo|node|revision|user|member|account|profile|setting"
    r"|watcher|session|notification|newsletter|email|admin)s?|stor(?:y|ies)|entr(?:y|ies)|bin|flag"
)
_BEFORE_A_COMMAND = re.compile(r"node|settings|[^/]+/[^/]+/action|u/[^/]+")
_ID = re.compile(r"\d+|\d+-.*|\D.*\.\d+|(?=.*\d)[0-9a-f-]{6,}")
_ID_IN_QUERY = re.compile(r"(?:^|[&;])(?:\w*id|[ftu]|post|item|\w*token)=")
_ID_AND_MORE = re.compile(r"(?:^|&)(?:[ft]=\d+&|goto=|auth=|stars=)")
_CIVIC = re.compile(
    r"elec[ct]|voting|government|ballot|campaign|politic|civic|council|clerk|legislat"
    r"|rollcall|award|involved|take-action|/about/"
)
_SCRIPT = re.compile(r"\.(?:php|aspx?|cgi|jspa?|do|action)$")
_CART = re.compile(
    r"""/(?:(?:shopping)?cart|basket|bag|wishlist|(?:product_)?compare|favou?rites)(?:/index)?
        /(?:add|change|clear|empty|update(?:post)?|remove|delete)(?:\.\w+)?(?:/|$)
      |/cart(?:/\d+:\d|-addproduct)|^/add[-_]?to[-_]?(?:cart|basket|wishlist)/.""",
    re.X,
)

_COMMAND = r"(?:\w+_)?action|a|act|do|mode|op|task|cmd|fu?nc|route|r|dispatch|wc-ajax|main_page"
# What a script's name or a command's value may hold among other words.
_VERB = (
    r"log[-_]?o(?:ut|ff)|sign[-_]?out|unsubscribe|new[-_]?(?:reply|thread|topic)"
    r"|(?:delete|remove|rename)(?![dr]s?\b)|destroy(?!e[dr])|(?<![a-z])edit(?!or|ion|ed|h)"
    r"|mark[-_]?(?:as|all)?[-_]?(?:read|patrolled)|add[-_]?(?:to|product|subscription)"
)
_SCRIPT_VERB = re.compile(rf"{_VERB}|^(?:posting|mcp|moderation)$")
_IN_QUERY = re.compile(
    rf"""[?&;](?:(?:{_COMMAND})=(?:[\w.%/-]*?(?:{_VERB})[\w-]*
        |(?:[\w.%/-]*(?:[./_-]|%2F))?(?:add|del|reply|(?:up|down)?vote)
        |trash|save|submit|upload|purge|rollback|revert|unwatch|(?:un)?protect|subscribe|notify
        |buy_now|cancel_order|tobasket|(?:un)?like|report(?:comment|post))(?:[&;]|$)
      |(?:\w*log[-_]?o(?:ut|ff)|sign[-_]?o(?:ut|ff)|add[-_]?to[-_]?\w+|delete|remove(?:_\w+)?
        |undo_item|empty[-_]cart|like_comment|replytocom|veaction|unsubscribe
        |_wpnonce|(?:csrf|xsrf)[\w-]*|sesskey|sectok|my_post_key|atl_token)(?:[=&;]|$)
      |(?:add|del|vote)=\d|mark=(?:forums|topics)\b|(?<=/post\.php\?)[tf]id=
      |\w+=(?:logout|unsubscribe|delete)&\w*(?:id|token)=
      |(?:logintype=|title=Special(?::|%3A)User)logout)""",
    re.I | re.X,
)
# On other sites, these same words choose a page.
WIKI_OR_FORUM = re.compile(r"[?&;](?:title|board|topic|f)=|/view(?:topic|forum)\.php")
_IN_THEIR_QUERY = re.compile(
    rf"[?&;](?:(?:{_COMMAND})=(?:post|quote|watch|lock)(?:[&;]|$)|hash=)", re.I
)
_SQUASHED = str.maketrans("", "", "-_@")
_ALL = _CHANGES | _EVERYDAY


def action_in(path: str, *, vouched: bool) -> str | None:
    """The part of a path with its query that marks it as an action."""
    bare, _, query = path.lower().partition("?")
    if query and (
        found := _IN_QUERY.search(path)
        or (WIKI_OR_FORUM.search(path) and _IN_THEIR_QUERY.search(path))
    ):
        return found[0].strip("?&;=")
    stem = _SCRIPT.sub("", bare) if "." in bare else bare
    words, is_script = stem.translate(_SQUASHED).rstrip("/").split("/"), stem != bare
    if is_script and query and _SCRIPT_VERB.search(stem.rpartition("/")[2]):
        return bare[bare.rindex("/") :]
    if (found := _CART.search(bare)) and not is_in_manual(bare[: found.start()].split("/")):
        return found[0]
    if _ALL.isdisjoint(words):
        return None
    segments = stem.rstrip("/").split("/")
    for at, word in enumerate(words):
        use = _Use(word, segments[1:at], segments[at + 1 :], query, is_script)
        if use.commands(vouched) if word in _CHANGES else word in _EVERYDAY and use.has_object():
            return f"/{segments[at]}"
    return None


class _Use(NamedTuple):
    """A word of a path, with the segments around it."""

    word: str
    before: list[str]
    after: list[str]
    query: str
    is_script: bool

    def commands(self, vouched: bool) -> bool:
        word, before, after, query, is_script = self
        if is_dated(before) or after[:1] == ["page"] or self._is_an_election():
            return False
        if word in _LEAVING:  # an application may live at /blog, /help or /api
            is_explained = len(before) > 1 and before[0] != "api" and is_in_manual(before)
            return bool(query) or not (is_explained or _INDEXES.intersection(before[-1:]))
        if any(map(self._is_id, before[-1:] + after[:2])) or (not after and (query or is_script)):
            return True
        if is_in_manual(before) and not any(map(self._is_id, before[-2:])):
            return False
        if after:  # as in /comment/reply/node, /wiki/edit/Home and /edit/main/README.md
            is_of_a_file = before[-1:] in (["wiki"], ["page"]) or after[0] in ("main", "master")
            names_a_thing = word not in _SECTIONS or any(map(str.isdigit, after[0]))
            is_guess = names_a_thing and not (vouched or is_a_name(before))
            return self._follows_record() or is_of_a_file or is_guess
        if is_a_name(before):
            return False
        return self._follows_record() or not (vouched or is_at_the_top(before))

    def has_object(self) -> bool:
        """As in /posts/4/like, /discussion/bookmark/4, /node/add and /hide?id=4&goto=news."""
        word, before, after, query, _ = self
        if is_in_manual(before) or (word == "read" and "notifications" not in before):
            return False
        if _BEFORE_A_COMMAND.fullmatch("/".join(before)):
            return True
        if word in _HANDLINGS and any(map(self._is_id, before[-1:] or after[:1])):
            return True
        if word in _REACTIONS and len(before) > 1 and "-" in before[-1] and not after:
            return True
        if not self._follows_record():
            return not after and _ID_AND_MORE.search(query) is not None
        names = (name for name in before[-1:] + after[:1] if not YEAR.fullmatch(name))
        return bool(_ID_IN_QUERY.search(query)) or any(map(_ID.fullmatch, names))

    def _follows_record(self) -> bool:
        return any(map(_RECORD.fullmatch, self.before[-2:]))

    def _is_id(self, segment: str) -> bool:
        return bool(_ID.fullmatch(segment) and (self._follows_record() or not YEAR.match(segment)))

    def _is_an_election(self) -> bool:
        if self.word != "vote" or self._follows_record() or any(map(self._is_id, self.before)):
            return False
        is_civic = _CIVIC.search(f"/{'/'.join(self.before)}/") is not None
        return is_civic or any(map(YEAR.match, self.before + self.after))
