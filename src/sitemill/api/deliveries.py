"""How each engine is told of a publication."""

from collections.abc import Callable

from msgspec import Struct

from sitemill.api.indexnow_key import known_key
from sitemill.engines import google_account, indexnow, pings
from sitemill.engines.bing import BingWebmaster
from sitemill.engines.search_console import SearchConsole
from sitemill.engines.service import EngineError
from sitemill.inventory.outbox import Outbox, is_told, mark_told, origins
from sitemill.inventory.state import State
from sitemill.model import urls
from sitemill.model.engine_settings import Bing, Google, IndexNow, WebSub
from sitemill.model.notes import Notes, counted
from sitemill.model.settings import Settings
from sitemill.model.submission import Delivery
from sitemill.net.client import Client


class Courier(Struct):
    """Tells the engines. Each method is named for its engine."""

    state: State
    settings: Settings
    client: Client  # for the engines
    public: Client  # for the site, and for addresses that the site names
    base: str
    sitemap: str
    everything: bool
    dry_run: bool
    notes: Notes

    def indexnow(self) -> Delivery:
        outbox, endpoint = Outbox(self.state), (self.settings.indexnow or IndexNow()).endpoint
        endpoint = endpoint or indexnow.ENDPOINT
        if not (self.dry_run or urls.is_local(self.base)):
            for origin in filter(urls.is_local, list(origins(self.state, "outbox"))):
                outbox.forget(origin)  # left by a trial build
        if self.dry_run:
            count, first = outbox.preview(indexnow.MAX_URLS, with_listed=self.everything)
            message = f"Would send {counted(count, 'URL')} to {urls.redact(endpoint)}."
            return Delivery("indexnow", "planned", message, waiting=count, urls=first)
        if self.everything:
            outbox.add_listed()
        result = Delivery("indexnow", "sent", "", waiting=len(outbox))
        problems = []
        for origin in list(origins(self.state, "outbox")) or [f"{urls.origin(self.base)}/"]:
            try:
                self._announce(outbox, endpoint, origin, result)
            except EngineError as error:
                problems.append(str(error))
        parts = [f"Sent {counted(result.sent, 'URL')}."] if result.sent else []
        if problems:
            result.outcome = "failed"
            parts += dict.fromkeys(problems)
            if result.waiting:
                parts.append(
                    f"Kept for the next `sitemill submit`: {counted(result.waiting, 'URL')}."
                )
        elif not result.sent:
            result.outcome = "unchanged"
            parts.append("No URL has changed. (`sitemill submit --all` sends every listed one.)")
        result.message = " ".join(parts)
        return result

    def _announce(self, outbox: Outbox, endpoint: str, origin: str, result: Delivery) -> None:
        """Sends one host's URLs. A batch leaves the outbox once it is accepted."""
        key = known_key(self.state, self.settings) or ""
        served = self.state.get("sitemap_url") or self.base
        places = dict.fromkeys(f for f in (origin, self.base, served) if f.startswith(origin))
        folder = indexnow.key_folder(self.public, key, places)
        while folder and (locs := outbox.first(indexnow.MAX_URLS, folder)):
            checked = indexnow.send(self.client, endpoint, key, folder, locs)
            outbox.remove(locs)
            result.sent, result.waiting = result.sent + len(locs), result.waiting - len(locs)
            self.notes.progress("sending", result.sent, result.sent + result.waiting)
            if not checked:
                self.notes.warn("IndexNow took the URLs; its check of the key is pending (202).")
        name, output = indexnow.key_hint(key), urls.redact(self.state.get("output") or "")
        if not folder and not self.base.startswith(origin):
            self.notes.warn(
                f"The URLs of the former address {origin} wait until it serves the key file {name}."
            )
        elif not folder or outbox.first(1, origin):
            where = origin if folder else self.base
            raise EngineError(
                f"The site must serve a key file, to prove that it is yours. The file {name} "
                f"(the full name is a secret) is in {output}: upload it so that it shows at "
                f"{where}{name}, then run `sitemill submit` again."
            )

    def google(self) -> Delivery:
        if self.dry_run:
            return self._planned("google", "Search Console")
        settings = self.settings.google or Google()
        account = google_account.Account(self.client, settings, google_account.WRITE)
        return self._register("google", SearchConsole(account, settings), self.sitemap)

    def bing(self) -> Delivery:
        if self.dry_run:
            return self._planned("bing", "Bing Webmaster Tools")
        service = BingWebmaster(self.client, self.settings.bing or Bing())
        return self._register("bing", service, self.base)

    def _register(self, engine: str, service: SearchConsole | BingWebmaster, url: str) -> Delivery:
        site = service.site_for(url)
        statuses = service.sitemaps(site)
        known = any(status.url == self.sitemap for status in statuses)
        if known and not self._is_due(engine):
            message = f"Nothing has changed since {self.sitemap} was submitted to {site}."
            return Delivery(engine, "unchanged", message, sitemaps=statuses)
        service.submit(site, self.sitemap)
        mark_told(self.state, engine)
        message = f"Submitted {self.sitemap} to {site}."
        return Delivery(engine, "sent", message, sitemaps=service.sitemaps(site))

    def websub(self, feed: str) -> Delivery:
        def send() -> None:
            chosen, named = (self.settings.websub or WebSub()).hub, pings.hub_of(self.public, feed)
            if not (hub := chosen or named):
                raise EngineError(f"The feed {feed} names no hub. Set [websub] hub.")
            pings.publish(self.client if chosen else self.public, hub, feed)

        return self._notify("websub", feed, f"the hub of {urls.redact(feed)}", send)

    def ping(self, endpoint: str) -> Delivery:
        url = pings.ping_url(endpoint, self.sitemap)
        return self._notify("ping", url, urls.redact(url), lambda: pings.ping(self.client, url))

    def _notify(self, engine: str, url: str, whom: str, send: Callable[[], None]) -> Delivery:
        target = f"{engine} {urls.redact(url)}"
        if not self._is_due(target):
            return Delivery(engine, "unchanged", f"Nothing has changed since {whom} was told.")
        if self.dry_run:
            return Delivery(engine, "planned", f"Would tell {whom}.")
        send()
        mark_told(self.state, target)
        return Delivery(engine, "sent", f"Told {whom}.")

    def _is_due(self, target: str) -> bool:
        return self.everything or not is_told(self.state, target)

    def _planned(self, engine: str, service: str) -> Delivery:
        if not self._is_due(engine):
            return Delivery(engine, "unchanged", "Nothing has changed since the last submission.")
        return Delivery(engine, "planned", f"Would submit {self.sitemap} to {service}.")
