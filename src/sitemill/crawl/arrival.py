"""The first requests: where the site really is, what it allows, and whether it can be crawled."""

from msgspec import Struct

from sitemill.crawl.examiner import is_html, page_request
from sitemill.crawl.screen import agent_of
from sitemill.crawl.site import Site, path_of
from sitemill.crawl.soft404 import is_challenge
from sitemill.formats.robots.matcher import Robots
from sitemill.model import urls
from sitemill.model.context import Context
from sitemill.model.errors import SettingsError, SourceError
from sitemill.model.tracking import without_tracking
from sitemill.net.client import MAX_REDIRECTS, Client
from sitemill.net.messages import REDIRECTS, Response
from sitemill.page.analysis import Analyzer
from sitemill.sources.robots import fetch_robots

_SLOW_DELAY, _MAX_DELAY = 5, 300  # seconds
_REMEDIES = {
    401: "Give a valid login with --auth USER:PASSWORD; it goes only to the site that you name.",
    403: "If a firewall turns crawlers away, allow this machine there, or use --header.",
    404: "Check the address.",
}


class Arrival(Struct):
    site: Site
    robots: Robots
    response: Response  # of the start page

    @property
    def start(self) -> str:
        return self.site.public(self.response.url)


def arrive(
    client: Client, start: str, context: Context, analyzer: Analyzer, *, needs_start: bool = True
) -> Arrival:
    """Follows the start URL to its page. Raises SourceError, with the cause, if there is none."""
    if (typed := urls.normalize(start)) is None:
        raise SettingsError(f"{urls.redact(start)!r} is not a web address.")
    typed = without_tracking(typed)
    url, robots, robots_of = typed, Robots(), ""
    for _ in range(MAX_REDIRECTS):
        if urls.origin(url) != robots_of:
            robots, robots_of = _rules(client, url, context), urls.origin(url)
        verdict = robots.verdict(url, agent_of(context.settings))
        if not verdict.allowed:
            raise SourceError(
                f"{robots_of}/robots.txt forbids fetching {url} (line {verdict.line}: "
                f'{verdict.rule}). To let us in, add "User-agent: sitemill" and "Allow: /" to it.'
            )
        response = client.fetch(page_request(url))
        if response.status not in REDIRECTS or (target := response.location) is None:
            break
        if not _same_site(typed, target):
            raise SourceError(
                f"{typed} redirects to another site, {urls.redact(target)}. "
                "If that is yours, name it as the source."
            )
        url = target
    else:
        raise SourceError(f"The redirects of {typed} never end. Mend them on the server.")
    if needs_start and not response.ok:
        remedy = _REMEDIES.get(response.status, "Try again when it is up." * bool(response.status))
        raise SourceError(f"Cannot crawl {url}: {response.problem}. {remedy}".strip())
    if needs_start and not is_html(response):
        raise SourceError(f"{url} is {response.media_type}, not a page. Name the site's home page.")
    if robots_of != urls.origin(typed):
        context.notes.warn(f"{typed} redirects to {url}, so {robots_of} was crawled.")
    return Arrival(_site(typed, response, context, analyzer), robots, response)


def _rules(client: Client, url: str, context: Context) -> Robots:
    robots = fetch_robots(client, url, context.notes)
    delay = robots.crawl_delay(agent_of(context.settings)) or 0.0
    client.pace(url).slow_to(delay)
    if delay >= _SLOW_DELAY:
        message = (
            f"robots.txt asks for {delay:g} s between requests. For a faster crawl, give "
            '"User-agent: sitemill" a group of its own there.'
        )
        if delay > _MAX_DELAY:
            raise SourceError(message)
        context.notes.warn(message)
    return robots


def _same_site(one: str, other: str) -> bool:
    a, b = (f".{urls.host(url).removeprefix('www.')}" for url in (one, other))
    return a.endswith(b) or b.endswith(a) or (urls.is_local(one) and urls.is_local(other))


def _site(typed: str, response: Response, context: Context, analyzer: Analyzer) -> Site:
    facts, links, _ = analyzer.analyze(response.body, response.url, response.charset)
    if is_challenge(facts):
        raise SourceError(f"{response.url} answers with a challenge for bots. {_REMEDIES[403]}")
    here = urls.origin(response.url)
    root = _folder(here + path_of(typed), [response.url, *links])
    if not f"{response.url.partition('?')[0]}/".startswith(root):
        root = _folder(response.url, links)
    base = context.settings.base_url and urls.as_base(context.settings.base_url)
    if not base:
        return Site(root, root)
    # Only the host differs if both are one site, or if the start page says so by its canonical.
    there = urls.origin(base)
    if there == urls.origin(typed) != here:
        raise SourceError(f"The base URL {base} redirects to {here}/. Give that as --base-url.")
    same_paths = there == here or facts.canonical == there + path_of(response.url)
    return Site(root, there + path_of(root) if same_paths else base)


def _folder(url: str, links: list[str]) -> str:
    """The part of the site that a start URL stands for. "/docs" may be a folder or a page."""
    path = url.partition("?")[0]
    is_script = path.endswith(".php")
    if not is_script and any(link.startswith(f"{path}/") for link in links):
        return f"{path}/"
    return path[: path.rindex("/") + 1]
