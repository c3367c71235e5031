"""The site being crawled: where it is fetched, and the public address it is listed under."""

from msgspec import Struct, json

from sitemill.model.entry import Extras
from sitemill.model.observation import Facts
from sitemill.model.tracking import session_in, without_tracking
from sitemill.model.urls import origin


class Site(Struct, frozen=True):
    """Both addresses end in a slash. They differ when a staging site is crawled."""

    root: str
    base: str

    def address(self, loc: str) -> str:
        """Where a public URL is fetched."""
        if self.root != self.base and loc.startswith(self.base):
            return self.root + loc[len(self.base) :]
        return loc

    def public(self, url: str) -> str:
        """The URL that a fetched address stands for."""
        if self.root == self.base or not url.startswith(self.root):
            return url
        if self.base.startswith(self.root) and url.startswith(self.base):
            return url
        return self.base + url[len(self.root) :]

    def own(self, links: list[str], page: str = "") -> list[str]:
        """The links that stay on the site, as distinct public URLs free of tracking."""
        base, text = self.base, "\n" + "\n".join(links)
        if text.count(f"\n{base}") < len(links):
            spellings = (*_spellings(base), *_spellings(self.root))
            links = list(
                dict.fromkeys(
                    link if link.startswith(base) else _respell(link, spellings, base)
                    for link in links
                    if link.startswith(spellings)
                )
            )
        if "?" in text or ";" in text:
            session = session_in(page, links) if page else ""
            links = list(dict.fromkeys(without_tracking(link, session) for link in links))
        return links

    def publish(self, facts: Facts) -> None:
        """Turns the addresses in a page's facts into public ones."""
        facts.canonical = facts.canonical and without_tracking(self.public(facts.canonical))
        facts.refresh = facts.refresh and without_tracking(self.public(facts.refresh))
        if facts.extras and self.root != self.base:
            text = json.encode(facts.extras).decode().replace(self.root, self.base)
            facts.extras = json.decode(text, type=Extras)


def _spellings(base: str) -> list[str]:
    """The address over http and https, with and without "www.", as old links have it."""
    bare = base.partition("://")[2].removeprefix("www.")
    return [f"{scheme}://{www}{bare}" for scheme in ("https", "http") for www in ("", "www.")]


def _respell(link: str, spellings: tuple[str, ...], base: str) -> str:
    return base + link.removeprefix(max(filter(link.startswith, spellings), key=len))


def path_of(url: str) -> str:
    """The path and the query."""
    return url[len(origin(url)) :]
