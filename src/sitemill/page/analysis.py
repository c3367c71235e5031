"""One parse of a page gives all its facts and links."""

import re
from typing import TYPE_CHECKING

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
from sitemill.page.links import hrefs_of, links_of

if TYPE_CHECKING:
    from sitemill.page.detail import Survey

# Raise it with any change that gives an unedited page another fingerprint or other facts.
VERSION = 3

_ENOUGH_WORDS = 100
_FEW_WORDS = 60
_SLOW_REFRESH = 10  # seconds; a page that waits longer is there to be read
_REFRESH = re.compile(r"""\s*(\d{1,9})(?:\.\d*)?[\s;,]+(?:url\s*=\s*)?['"]?(.*)""", re.I)
_LINK = "a[href]:not([href^='#'])"
_LOGIN_BOX = "aside, nav, header, footer, dialog, [class*=sidebar], [id*=sidebar], .widget, .modal"
_PASSWORD = "input[type=password i]"
_NAME_FIELD = "input:is([type=text i], [type=email i], :not([type]))"
_LOGIN_TITLE = re.compile(r"log ?[io]n|sign ?in|passwor|protected|restricted|members", re.I)
_MOUNT_POINT = "#app, #root, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-app]"


class Analyzer:
    """Reads pages by one set of settings. With `detail` it gathers what the audit needs too.

    Without `links` it finds none, which saves time where no one would follow or count them.
    """

    def __init__(self, settings: Settings, *, detail: bool = False, links: bool = True) -> None:
        self.settings, self.detail, self.finds_links = settings, detail, links or detail
        for selector in filter(None, [settings.content, *settings.ignore]):
            _check(selector)
        self._ignored = ",".join(filter(None, settings.ignore))
        method = repr((VERSION, settings.content, sorted(settings.ignore), settings.render))
        gathered = links, detail, settings.images, settings.videos, settings.news, settings.hreflang
        self._gathers = any(gathered[2:])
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
        links: list[str] = []
        barred: list[str] = []
        survey = None
        if self.finds_links:
            hrefs = hrefs_of(document)
            links, barred = links_of(document, declared.base, hrefs, declared.links)
            survey = self._survey(document, declared, url, hrefs)
        facts = Facts(
            title=declared.title,
            extractor=self.extractor,
            noindex=noindex,
            expires=expires,
            canonical=declared.canonical(),
            refresh=_refresh(declared, url),
        )
        self._read_content(document, declared, url, facts, survey)
        return (facts, [], links + barred) if nofollow else (facts, links, barred)

    def _read_content(
        self,
        document: Document,
        declared: Declared,
        url: str,
        facts: Facts,
        survey: "Survey | None",
    ) -> None:
        """Completes the facts. It takes the document apart, and so comes last."""
        has_links = bool(declared.links or document.select_one(_LINK))
        if self._ignored:
            document.remove(f":is({self._ignored}):not(html)")
        chosen = document.select(self.settings.content) if self.settings.content else []
        layout = Layout(document, chosen)
        facts.modified = declared.modified(layout.container, is_forum=bool(layout.posts))
        lock = None if layout.posts else _lock(document, layout.container)
        story = extras.news(document, declared, url) if self.settings.news else None
        roots = layout.content()
        if self._gathers:
            facts.extras = self._extras(document, roots, declared, story)
        if survey:
            facts.detail = survey.finish(roots)
        facts.fingerprint, facts.wording, text, has_media = digest(
            declared.title, roots, declared.prices(), urls.origin(url)
        )
        facts.words = len(text.split(None, _ENOUGH_WORDS))
        if facts.words < _FEW_WORDS:
            # A login box may be on every page of a site, also on the short ones.
            is_all_there_is = facts.words < 3 or bool(_LOGIN_TITLE.search(facts.title))
            facts.protected = lock == "password" or (lock == "login" and is_all_there_is)
            facts.shell = (
                declared.has_scripts
                and not (has_links or has_media or facts.refresh or lock)
                and (not text or _has_empty_mount_point(document))
            )

    def _survey(
        self, document: Document, declared: Declared, url: str, hrefs: list[str]
    ) -> "Survey | None":
        if not self.detail:
            return None
        from sitemill.page.detail import Survey

        return Survey(document, declared, url, hrefs)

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


def _refresh(declared: Declared, url: str) -> str | None:
    found = _REFRESH.match(declared.metas.get("refresh", ""))
    if not found or int(found[1]) > _SLOW_REFRESH:
        return None
    target = urls.resolve(declared.base, found[2].rstrip("'\" "))
    return target if target != url else None


def _lock(document: Document, container: Element) -> str | None:
    """What a form in the content asks for: a "password" alone, or a "login" with a name."""
    field = document.select_one(_PASSWORD) and container.select_one(_PASSWORD)  # by its index
    if field is None or field.closest(_LOGIN_BOX):
        return None
    form = field.closest("form") or container
    return "login" if form.select_one(_NAME_FIELD) else "password"


def _has_empty_mount_point(document: Document) -> bool:
    return any(len(point.text.split()) < 4 for point in document.select(_MOUNT_POINT))
