"""Recognises another view of the page that links to it: sorted, filtered or made for printing."""

import re

from sitemill.model.observation import Facts, Observation

_ARRANGES = re.compile(
    r"""(?:product_list_)?(?:sort(?:[-_]?(?:by|order|dir))?|order[-_]?by|per[-_]?page|page_?size)=
      | (?:product_list_)?(?:(?:order|dir)=(?:asc|desc|price|name|date)|limit=(?:\d+|all)$)
      | (?:view|display|layout|(?:product_list_)?mode)=(?:grid|list)$
      | print(?:able|er)?(?:=(?:1|true|yes|print)?)?$ | (?:view|format|output|tmpl)=print$
      | (?:id_)?currency=\w{1,3}$
      | share=(?:twitter|x|facebook|linkedin|pinterest|reddit|email)$""",
    re.I | re.X,
)
_FILTERS = re.compile(
    r"""(?: colou?r | size | brand | material | rating | in_?stock | availability
      | varia(?:nt|tion)(?:_?id)?
      | (?:m(?:in|ax)_?)?price(?:_?(?:min|max|from|to))? | (?:filter|facet|attribute_)[^=]*
    )(?:\[[^=]*|%5B[^=]*)?=""",
    re.I | re.X,
)
_PAGING = re.compile(r"(?:p|pg|paged?|start|offset)=\d+$", re.I)
_PRINT_TITLE = re.compile(r"^print:|print\S* (?:friendly|view|version|preview)|printer-fr", re.I)
_REMEMBERED = 100_000  # pages


class Views:
    """Must be shown each page before those that it links to."""

    def __init__(self) -> None:
        self._titles: set[int] = set()
        self._views: set[str] = set()

    def is_view(self, seen: Observation, facts: Facts) -> bool:
        """A page that is its own canonical is none, nor is one filter with a title of its own."""
        if len(self._titles) > _REMEMBERED:
            self._titles.clear()
        loc, parent = seen.loc, seen.found_on
        self._titles.add(hash((loc, facts.title)))
        if facts.canonical == loc or not ("?" in loc or "/print" in loc):
            return False
        same_title = hash((parent, facts.title)) in self._titles
        if loc.rstrip("/") == f"{parent.rstrip('/')}/print":
            return same_title or _PRINT_TITLE.search(facts.title) is not None
        path, rest, arranged, filters = _parts(loc)
        if not (arranged or filters > 1 or (filters and same_title)):
            return False
        parent_path, parent_rest, _, _ = _parts(parent)
        turns_page = parent in self._views and all(map(_PAGING.match, rest ^ parent_rest))
        if path != parent_path or not (rest == parent_rest or turns_page):
            return False
        self._views.add(loc)
        return True


def has_controls(loc: str) -> bool:
    """Whether an address sorts or filters."""
    return any(_parts(loc)[2:])


def _parts(loc: str) -> tuple[str, set[str], bool, int]:
    """The path, the parameters that choose a page, whether it is rearranged, and its filters."""
    path, _, query = loc.partition("?")
    parts = set(filter(None, query.split("&")))
    arranging, filters = set(filter(_ARRANGES.match, parts)), set(filter(_FILTERS.match, parts))
    return path, parts - arranging - filters, bool(arranging), len(filters)
