"""Runs pages' JavaScript in Chromium.

The browser has no network of its own. Each of its requests goes through our client, and so under
the same rules for credentials, private addresses, robots.txt and pace.
"""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Literal

from msgspec.structs import replace

from sitemill.crawl.addresses import against
from sitemill.crawl.examiner import MAX_PAGE, is_html
from sitemill.crawl.screen import agent_of
from sitemill.crawl.site import path_of
from sitemill.formats.robots.matcher import Robots
from sitemill.model.errors import SettingsError, needs_extra
from sitemill.model.reason import Reason
from sitemill.model.settings import Settings
from sitemill.model.urls import normalize, origin
from sitemill.net.client import Client
from sitemill.net.messages import Request, Response
from sitemill.net.transfer import USER_AGENT

with needs_extra("render"):
    from playwright.sync_api import Browser, Error, Playwright, Route, sync_playwright
    from playwright.sync_api import TimeoutError as Timeout

_TABS = 4
_SETTLE = 5.0  # seconds to wait for a page that never stops asking
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
# `outerHTML` leaves out what web components show, which search engines do read.
_MARKUP = """() => {
  const inert = document.implementation.createHTMLDocument("");
  const flat = node => {
    const copy = inert.importNode(node), slotted = node.assignedNodes?.() ?? [];
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes)
      copy.appendChild(flat(child));
    return copy;
  };
  const root = document.documentElement;
  const has_components = [...root.querySelectorAll("*")].some(element => element.shadowRoot);
  return "<!doctype html>" + (has_components ? flat(root) : root).outerHTML;
}"""
_ASSETS = ("script", "stylesheet")
_DATA = ("xhr", "fetch")
_OURS = frozenset({"accept-encoding", "content-length", "host", "user-agent", "connection"})
_FRAMING = frozenset(
    {"content-encoding", "content-length", "transfer-encoding", "refresh", "content-disposition"}
)


class Renderer:
    """Keeps one Chromium from its first page until it is closed."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # Playwright stays with the thread that started it, and refuses one with an event loop.
        self._thread = ThreadPoolExecutor(1)
        self._started = ExitStack()
        self._browser: Browser | None = None

    def render(self, responses: list[Response], client: Client, robots: Robots) -> list[Response]:
        """The answers, with each page as its scripts leave it."""
        pages = [response for response in responses if response.ok and is_html(response)]
        network = _Network(client, robots, self._settings)
        rendered: dict[str, Response] = {}
        for at in range(0, len(pages), _TABS):
            rendered |= self._thread.submit(self._open, pages[at : at + _TABS], network).result()
        return [rendered.get(response.url, response) for response in responses]

    def close(self) -> None:
        self._thread.submit(self._stop)
        self._thread.shutdown()

    def _open(self, pages: list[Response], network: "_Network") -> dict[str, Response]:
        if self._browser is None:
            playwright = self._started.enter_context(sync_playwright())
            self._browser = self._started.enter_context(_launch(playwright, self._settings))
        try:
            tabs = [_Tab(self._browser, page, network, self._settings) for page in pages]
        except Error:
            self._stop()  # the next pages get a new one
            return {p.url: Response(p.request, p.url, failure="Chromium crashed") for p in pages}
        return {tab.source.url: tab.result() for tab in tabs}

    def _stop(self) -> None:
        self._browser = None
        with suppress(Error):
            self._started.close()


def _launch(playwright: Playwright, settings: Settings) -> Browser:
    path = settings.chromium or next(filter(None, map(shutil.which, _NAMES)), None)
    for sandbox in True, False:  # root, and many containers, can have none
        with suppress(Error):
            return playwright.chromium.launch(
                executable_path=path, args=_OFFLINE, chromium_sandbox=sandbox
            )
    raise SettingsError(
        f"Cannot start {path or 'Chromium'} for --render. Install Chromium, "
        "or give its path as `chromium` in sitemill.toml."
    )


def _headers(response: Response) -> dict[str, str]:
    """Playwright takes a line feed between cookies, but never answers if another header has one."""
    return {
        name: value if name == "set-cookie" else value.replace("\n", ", ")
        for name, value in response.headers.items()
        if name not in _FRAMING
    }


class _Network:
    def __init__(self, client: Client, robots: Robots, settings: Settings) -> None:
        self._client, self._robots, self._agent = client, robots, agent_of(settings)
        self._assets: dict[str, Response] = {}

    def fetch(self, route: Route, page: str) -> Response | None:
        """None for what a page's text and links do not depend on, and what is not allowed."""
        asked = route.request
        url, is_asset = normalize(asked.url), asked.resource_type in _ASSETS
        is_data = asked.resource_type in _DATA and asked.method in ("GET", "POST")
        if url is None or not (is_asset or is_data):
            return None
        if origin(url) == origin(page) and not self._robots.allows(url, self._agent):
            return None
        if is_data and (against(path_of(url)) or (None,))[0] is Reason.ACTION:
            return None
        if is_asset and url in self._assets:
            return self._assets[url]
        headers = {name: value for name, value in asked.headers.items() if name not in _OURS}
        request = Request(url, asked.method, headers, asked.post_data_buffer, max_bytes=MAX_PAGE)
        response = self._client.fetch(replace(request, retries=int(asked.method == "GET")))
        if is_asset:
            self._assets[url] = response
        return response


class _Tab:
    """One page, in a context of its own."""

    def __init__(
        self, browser: Browser, source: Response, network: _Network, settings: Settings
    ) -> None:
        self.source, self._network = source, network
        self._loads = 0
        self._left_for: str | None = None
        self._failure: str | None = None
        self._context = browser.new_context(
            user_agent=settings.user_agent or USER_AGENT, service_workers="block"
        )
        self._context.route("**", self._answer)
        self._page = self._context.new_page()
        self._timeout = settings.timeout
        try:
            self._page.goto(source.url, wait_until="commit", timeout=self._timeout * 1000)
        except Error:
            self._failure = "Chromium could not open it"

    def _answer(self, route: Route) -> None:
        asked = route.request
        response: Response | None = None
        with suppress(Error):
            if not asked.is_navigation_request():
                response = self._network.fetch(route, self.source.url)
            elif self._is_own(route):
                self._loads += 1  # a page may reload itself once
                if self._loads == 1 or (self._loads == 2 and asked.url == self._page.url):
                    response = self.source
                else:
                    self._left_for = asked.url
            if response is None or not response.status:
                route.abort("aborted")
            else:
                route.fulfill(
                    status=response.status, headers=_headers(response), body=response.body
                )
        # A page whose own data did not come is not the page.
        failed = response is not None and (response.status in (0, 429) or response.status >= 500)
        if response and failed and origin(response.url) == origin(self.source.url):
            self._failure = f"{path_of(response.url)} failed: {response.problem}"

    def _is_own(self, route: Route) -> bool:
        with suppress(Error):  # a new window has no frame yet
            return route.request.frame == self._page.main_frame
        return False

    def _reach(self, state: Literal["load", "networkidle"], seconds: float) -> None:
        """A page that is leaving for another reaches neither."""
        deadline = time.monotonic() + seconds
        while not self._left_for and time.monotonic() < deadline:
            with suppress(Timeout):
                return self._page.wait_for_load_state(state, timeout=100)
        return None

    def _html(self) -> str:
        try:
            self._reach("load", self._timeout)
            self._reach("networkidle", _SETTLE)
            if not self._left_for:
                # Unlike `content`, this has a deadline, for a script that never yields.
                found = self._page.wait_for_function(_MARKUP, timeout=self._timeout * 1000)
                return str(found.json_value())
        except Error:
            self._failure = "its scripts did not finish"
        return ""

    def result(self) -> Response:
        source, html = self.source, self._html()
        target = normalize(self._left_for or self._page.url) or source.url
        with suppress(Error):
            self._context.close()
        if self._left_for or target.partition("?")[0] != source.url.partition("?")[0]:
            return Response(source.request, source.url, 302, {"location": target})
        if self._failure:
            return Response(source.request, source.url, failure=self._failure)
        # The shell's date and ETag say nothing of what its scripts fetch.
        headers = {k: v for k, v in source.headers.items() if k not in ("etag", "last-modified")}
        headers["content-type"] = "text/html; charset=utf-8"
        return replace(source, headers=headers, body=html.encode("utf-8", "replace")[:MAX_PAGE])
