"""One crawl or scan, into a state that is thrown away: so no date or history is touched."""

import os
from functools import cached_property
from itertools import repeat
from pathlib import Path
from urllib.parse import unquote

from sitemill.api.auditing.live_sitemap import folder_sitemap, served_sitemap
from sitemill.api.building.gather import with_base
from sitemill.checks.audit.site import Page, Site
from sitemill.inventory import claims
from sitemill.inventory.audit import scratch_state, verdicts
from sitemill.inventory.pages import Pages
from sitemill.inventory.state import State
from sitemill.model.context import Context
from sitemill.model.detail import link_key, unpack_detail
from sitemill.model.link_keys import keys_of, unpack_links
from sitemill.model.observation import Details, Observation
from sitemill.model.reason import Reason
from sitemill.sources.recognize import Source

_NOWHERE = -1  # the id of an address that is no page of the site
_CUT_SHORT = (Reason.NOT_REACHED, Reason.TOO_DEEP, Reason.UNKNOWN)


def look_at(source: Source, context: Context) -> Site:
    """The site's pages with their links, and its sitemap."""
    details = Details()
    with scratch_state() as state:
        source_id = claims.source_id(state, source.name, source.kind)
        if source.kind == "site":
            from sitemill.api.observe import crawl_site

            base = crawl_site(state, source_id, source.target, context, details=details)
            root, start, sitemap = served_sitemap(source.target, context)
            folder = None
        else:
            from sitemill.api.scan import scan_folder

            settings, folder = context.settings, Path(source.target)
            mounted = with_base(context, settings.mounts.get(source.target, settings.base_url))
            root = start = base = scan_folder(state, source_id, folder, mounted, details=details)
            sitemap = folder_sitemap(folder, base, context)
        site = Site(base, root, context.now, complete=not context.notes.failures)
        site.sitemap = sitemap
        _load(site, state, source_id, _Addresses(site, folder), context)
    while details:
        loc, packed = details.popitem()
        site.by_loc[loc].detail = unpack_detail(packed)
    site.home = site.by_loc.get(start)
    return site


def _load(site: Site, state: State, source_id: int, ids: "_Addresses", context: Context) -> None:
    for loc, reason, why in verdicts(state, source_id):
        page = site.add(loc)
        ids[loc], page.reason, page.why = page.id, reason, why
        site.complete &= reason not in _CUT_SHORT
    for seen in Pages(state, source_id).observations():
        page = site.by_loc[seen.loc]
        if not page.id % 1_000:
            context.notes.progress("following links", page.id, len(site.pages))
        page.status = seen.status
        page.facts = seen.facts or page.facts
        page.links = tuple(ids.targets(seen) - {page.id, _NOWHERE})
    if ids.folder:
        _add_named_files(site, ids)


def _add_named_files(site: Site, ids: "_Addresses") -> None:
    """Looks up the addresses that the sitemap and the pages name other than in links."""
    for page in list(site.pages):
        if page.reason == Reason.REDIRECT and ids[page.why] != _NOWHERE:
            page.why = site.pages[ids[page.why]].loc
        if page.facts.canonical and ids[page.facts.canonical] == page.id:
            page.facts.canonical = page.loc  # another spelling of its own address
    if site.sitemap:
        named = map(ids.__getitem__, site.sitemap)
        site.sitemap = {site.pages[number].loc for number in named if number != _NOWHERE}


class _Addresses(dict[str, int]):
    """Page ids by address. In a folder, a link is taken as the usual hosts would serve it."""

    def __init__(self, site: Site, folder: Path | None) -> None:
        self.site, self.folder = site, folder

    def targets(self, seen: Observation) -> set[int]:
        """The ids of the pages that this one links to."""
        if self.folder:
            return set(map(self.__getitem__, seen.spelled))
        return set(map(self._by_key.get, unpack_links(seen.links), repeat(_NOWHERE)))

    @cached_property
    def _by_key(self) -> dict[int, int]:
        return dict(zip(keys_of(self), self.values(), strict=True))

    def __missing__(self, loc: str) -> int:
        page = self._file(loc, self.folder) if self.folder else None
        self[loc] = page.id if page else _NOWHERE
        return self[loc]

    def _file(self, loc: str, folder: Path) -> Page | None:
        site, path = self.site, loc.partition("?")[0]
        if not path.startswith(site.base) and f"{path}/" != site.base:
            return None
        parent, _, name = path.rpartition("/")
        spellings = [path, f"{path}/", f"{path.rstrip('/')}.html"]
        exists = os.path.isfile(os.path.join(folder, unquote(path[len(site.base) :]).lstrip("/")))
        if exists and name.partition(".")[0].lower() in ("index", "default"):
            spellings.append(f"{parent}/")
        if page := next(filter(None, map(site.by_loc.get, spellings)), None):
            page.keys += (link_key(loc.encode()),)
        elif not exists:
            page = site.add(loc)
            page.reason, page.why = Reason.NOT_FOUND, "no such file"
        return page
