"""Which of a site's URLs may be fetched, and which listed."""

from sitemill.crawl.addresses import against
from sitemill.crawl.site import Site, path_of
from sitemill.formats.robots.matcher import Robots
from sitemill.model.patterns import exclusion
from sitemill.model.reason import Reason
from sitemill.model.settings import Settings

Objection = tuple[Reason, str]


def agent_of(settings: Settings) -> str:
    """The name that robots.txt knows us by."""
    return settings.user_agent or "sitemill"


class Screen:
    """Applies robots.txt, the owner's patterns and what an address tells."""

    def __init__(self, site: Site, robots: Robots, settings: Settings) -> None:
        self._site, self._robots, self._agent = site, robots, agent_of(settings)
        self._excluded_by = exclusion(settings)
        self._restricted = {
            agent for agent in (self._agent, "Googlebot") if robots.restricts(agent)
        }
        # A staging site that shuts search engines out says nothing of the public one.
        self.is_curtained = site.root != site.base and not robots.allows(site.root, "Googlebot")

    def unfetched(self, loc: str, *, vouched: bool = False) -> Objection | None:
        """Pages that merely match no `include` are fetched, since they may lead to some that do."""
        excluded = self._excluded(loc)
        if excluded and not excluded[1].startswith("no include"):
            return excluded
        return against(path_of(loc), vouched=vouched) or self._blocked(loc, self._agent)

    def if_allowed(self, url: str) -> str | None:
        """The address at which to fetch a URL, if it is on the site and may be fetched."""
        own = self._site.own([url])
        return self._site.address(own[0]) if own and not self.unfetched(own[0]) else None

    def unlisted(self, loc: str) -> Objection | None:
        return self._excluded(loc) or (
            None if self.is_curtained else self._blocked(loc, "Googlebot")
        )

    def _excluded(self, loc: str) -> Objection | None:
        setting = self._excluded_by and self._excluded_by(loc)
        return (Reason.EXCLUDED, setting) if setting else None

    def _blocked(self, loc: str, agent: str) -> Objection | None:
        if agent not in self._restricted:
            return None
        verdict = self._robots.verdict(self._site.address(loc), agent)
        return None if verdict.allowed else (Reason.ROBOTS, f"line {verdict.line}: {verdict.rule}")
