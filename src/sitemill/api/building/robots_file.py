"""The site's robots.txt as a build meets it: what it forbids, and whether it names the sitemap."""

from collections.abc import Callable

from sitemill.formats.robots.edit import add_sitemap
from sitemill.formats.robots.matcher import Robots
from sitemill.inventory.claims import source_kinds
from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.publish.publication import Publication

NAME = "robots.txt"


class RobotsFile:
    def __init__(
        self, state: State, publication: Publication, base_url: str, context: Context
    ) -> None:
        self._publication, self._context = publication, context
        self._url = f"{urls.origin(base_url)}/{NAME}"
        # Only a robots.txt at the root of the site's own host counts.
        self._is_in_output = (context.settings.sitemap_url or base_url) + NAME == self._url
        self._own = publication.target.read(NAME) if self._is_in_output else None
        seen = state.get("robots") if source_kinds(state) & {"site", "folder", "log"} else None
        self._raw = self._own if seen is None else seen.encode()

    def blocker(self) -> Callable[[str], str | None] | None:
        """A function that names the line which keeps Googlebot from a URL, if any line could."""
        robots = Robots.parse(self._raw or b"")

        def blocked_by(loc: str) -> str | None:
            verdict = robots.verdict(loc)
            return None if verdict.allowed else f"line {verdict.line}: {verdict.rule}"

        return blocked_by if robots.restricts() else None

    def stage(self, sitemap: str) -> None:
        """With the setting `robots`, adds our line. A new file starts from the site's live one."""
        if self._context.settings.robots and self._is_in_output:
            self._own = add_sitemap((self._raw or b"") if self._own is None else self._own, sitemap)
            self._publication.add(NAME, self._own)

    def advice(self, sitemap: str) -> list[str]:
        known = [raw for raw in (self._raw, self._own) if raw is not None]
        if any(add_sitemap(raw, sitemap) == raw for raw in known):
            return []
        if urls.origin(sitemap) != urls.origin(self._url):
            self._context.notes.warn(
                "The sitemap is on another host than its pages, so search engines accept it only "
                f"if {self._url} has the line `Sitemap: {sitemap}`."
            )
            return []
        how = " (--robots does that)" if self._is_in_output else ""
        lead = (
            f"{self._url} does not name the sitemap. Add" if known else f"{self._url} should have"
        )
        return [f"{lead} the line `Sitemap: {sitemap}`{how}."]
