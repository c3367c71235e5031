"""One parse of a page gives all its facts and links."""

import turbohtml
from turbohtml import Document, Element
from xxhash import xxh32_intdigest

from sitemill.model import urls
from sitemill.model.entry import Extras, News
from sitemill.model.errors import SettingsError
from sitemill.model.observation import Facts
from sitemill.model.settings import Settings
from sitemill.page import extras
from sitemill.page.content import Layout
from sitemill.page.declared import Declared
from sitemill.page.directives import directives
from sitemill.page.fingerprint import digest
from sitemill.page.links import links_of

# Raise it with any change that gives an unedited page another fingerprint or other facts.
VERSION = 1

_ENOUGH_WORDS = 100
_FEW_WORDS = 60
_SLOW_REFRESH = 10  # seconds; a page that waits longer is there to be read
_LOGIN_BOX = "aside, nav, header, footer, dialog, [class*=sidebar], [id*=sidebar], .widget, .modal"
_MOUNT_POINT = "#app, #root, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-app]"


class Analyzer:
    """Reads pages by one set of settings. With `detail` it gathers what the audit needs too."""

    def __init__(self, settings: Settings, *, detail: bool = False) -> None:
        self.settings, self.detail = settings, detail
        for selector in filter(None, [settings.content, *settings.ignore]):
            _check(selector)
        self._ignored = ",".join(filter(None, settings.ignore))
        method = repr((VERSION, settings.content, sorted(settings.ignore), settings.render))
        gathered = detail, settings.images, settings.videos, settings.news, settings.hreflang
        self._gathers = any(gathered[1:])
        self.extractor = xxh32_intdigest(method.encode()) << 8 | sum(
            wanted << bit for bit, wanted in enumerate(gathered)
        )

    def analyze(
        self, body: bytes, url: str, charset: str | None = None
    ) -> tuple[Facts, list[str], list[str]]:
        """The facts, the links to follow, and the nofollow links of the page at `url`."""
        document = _parse(body, charset)
        declared = Declared(document, url)
        noindex, nofollow, expires = directives(declared.robots)
        links, barred = links_of(document, declared.base, declared.links)
        facts = Facts(
            title=declared.title,
            extractor=self.extractor,
            noindex=noindex,
            expires=expires,
            canonical=declared.canonical(),
            refresh=_refresh(document, declared, url),
        )
        self._read_content(document, declared, url, facts, has_links=bool(links))
        return (facts, [], links + barred) if nofollow else (facts, links, barred)

    def _read_content(
        self, document: Document, declared: Declared, url: str, facts: Facts, *, has_links: bool
    ) -> None:
        """Completes the facts. It takes the document apart, and so comes last."""
        if self._ignored:
            document.remove(f":is({self._ignored}):not(html)")
        layout = Layout(document)
        container, posts = layout.container, layout.posts
        facts.modified = declared.modified(container, is_forum=bool(posts))
        password = container.select_one("input[type=password i]")
        asks_password = password is not None and not password.closest(_LOGIN_BOX)
        chosen = document.select(self.settings.content) if self.settings.content else []
        roots: list[Element] = chosen or posts or [container]
        story = extras.news(document, declared, url) if self.settings.news else None
        for root in roots:
            layout.strip(root)
        if self._gathers:
            facts.extras = self._extras(document, roots, declared, story)
        facts.fingerprint, facts.wording, text, has_media = digest(
            declared.title, roots, urls.origin(url)
        )
        facts.words = len(text.split(None, -1 if self.detail else _ENOUGH_WORDS))
        if facts.words < _FEW_WORDS:
            facts.protected = asks_password
            facts.shell = (
                declared.has_scripts
                and not (has_links or has_media or facts.refresh or asks_password)
                and (not text or _has_empty_mount_point(document))
            )

    def _extras(
        self, document: Document, roots: list[Element], declared: Declared, story: News | None
    ) -> Extras | None:
        settings = self.settings
        found = Extras(
            extras.images(roots, declared) if settings.images else (),
            extras.videos(document, roots, declared) if settings.videos else (),
            story,
            extras.alternates(declared) if settings.hreflang else (),
        )
        return found if found != Extras() else None


def _check(selector: str) -> None:
    try:
        turbohtml.parse("").select(selector)
    except ValueError as error:
        raise SettingsError(
            f"{selector!r} is not a CSS selector ({error}). Correct `content` or `ignore`."
        ) from None


def _parse(body: bytes, charset: str | None) -> Document:
    try:
        return turbohtml.parse(body, encoding=charset or None, positions=False)
    except (LookupError, ValueError):  # browsers too pass over a charset that they do not know
        return turbohtml.parse(body, positions=False)


def _refresh(document: Document, declared: Declared, url: str) -> str | None:
    if "refresh" not in declared.metas or not (refresh := document.meta_refresh(declared.base)):
        return None
    delay, target = refresh[0], urls.resolve(declared.base, refresh[1])
    return target if delay <= _SLOW_REFRESH and target != url else None


def _has_empty_mount_point(document: Document) -> bool:
    return any(len(point.text.split()) < 4 for point in document.select(_MOUNT_POINT))
