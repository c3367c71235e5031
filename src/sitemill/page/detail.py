"""Gathers from the one parse what only the audit needs."""

import re
from copy import deepcopy

from turbohtml import Document, Element

from sitemill.model import urls
from sitemill.model.detail import Detail, pack_anchors, pack_detail
from sitemill.model.tracking import without_tracking
from sitemill.model.words import simplified
from sitemill.page.declared import Declared
from sitemill.page.links import resolve_each
from sitemill.page.markup import read_markup
from sitemill.page.media import image_of
from sitemill.page.terms import crowding_word, read_words

_MOST = 50  # examples of one fault on one page
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MEDIA = ("img", "iframe", "video", "audio", "embed", "object", "canvas", "form")
_CODE = ("pre", "code")
_INTRODUCTION = 400  # characters
_LINKED_SHARE = 0.4
_TEASER = (
    ":is(article, li, .post) :is(h1, h2, h3) > a[href]:not([href^='#'], [href^='https://'][target])"
)
_ARCHIVE = re.compile(
    r"/(?:tags?|categor(?:y|ies)|authors?|archives?)(?:/\D|/?$|\.html)|/\d{4}(?:/\d\d){0,2}/?$"
)
_VAGUE = frozenset(
    phrase.strip() + ending
    for phrase in """here, click here, click, this, this page, this link, this one, this article,
    this post, link, more, read more, learn more, see more, more info, more information, details,
    continue reading, hier, hier klicken, mehr, weiterlesen, ici, cliquez ici, en savoir plus,
    lire la suite, aquí, leer más, haz clic aquí, qui, clicca qui, aqui, clique aqui, lees meer,
    здесь, тут, подробнее, こちら""".split(",")
    for ending in ("", ".", "!", "...", "…", " ...", " …", " »", " ›", " →", " >", " >>")
)
_BARE_IMAGES = """img:not([alt], [aria-label], [aria-labelledby], [aria-hidden=true],
    [role=presentation], [role=none], [width='1'], [width='0'], noscript img)"""
_SCRIPTED = "[onclick], a[href^='javascript:' i], [data-href], [routerlink]"
_GOES_TO = re.compile(
    r"""(?:location(?:\.href)?\s*=|(?:location\.(?:assign|replace)|open|navigate\w*|go\w*)\s*\()
    \s*['"]([^'"\s#]*[/.][^'"\s]*)['"]\s*(?:[,;)]|$)""",
    re.VERBOSE,
)
_CITATION = "a[href^='http'], a[href^='//'], cite, blockquote, [class*=footnote], .references"
_NOT_PROSE = "table, li, dt, a, h2, h3, h4, h5, h6"


class Survey:
    """Looks at the whole page when made, and at its content in `finish`."""

    def __init__(self, document: Document, declared: Declared, url: str, hrefs: list[str]) -> None:
        base, metas = declared.base, declared.metas
        self._declared, self._origin = declared, urls.origin(url) + "/"
        self._detail = detail = Detail(url, " ".join(metas.get("description", "").split())[:1_000])
        self._h1 = document.select_one("h1")
        detail.canonicals = tuple(
            dict.fromkeys(urls.resolve(base, href) or href[:200] for href in declared.canonicals)
        )
        detail.alternates = tuple(
            (language[:40], target)
            for language, href in declared.alternates
            if (target := urls.resolve(base, href))
        )
        self._has_contents = document.select_one(".toc a:not([href^='#'])") is not None
        body = document.select_one("body")
        detail.is_list = bool(_ARCHIVE.search(url) or (body and body.has_class("archive")))
        read_markup(detail, document, declared)
        self._read_links(document, hrefs)

    def _read_links(self, document: Document, hrefs: list[str]) -> None:
        detail, base = self._detail, self._declared.base
        anchors = document.select("a[href]")
        targets = [target or "" for target in resolve_each(base, hrefs)]
        texts = [anchor.text.strip() or _label(anchor) for anchor in anchors]
        together = "\n" + "\n".join(targets)
        if "?" in together:
            targets = [without_tracking(t) if "?" in t else t for t in targets]
        if together.count("\n" + self._origin) + targets.count("") < len(targets):
            outside = (t for t in targets if t and not t.startswith(self._origin))
            detail.outside = tuple(dict.fromkeys(outside))
        detail.anchors = pack_anchors(targets, texts)
        self._linked = len(together := "\0".join(texts))
        if not _VAGUE.isdisjoint(bare := together.lower().split("\0")):
            links = list(zip(anchors, texts, bare, targets, strict=False))
            # "Read more" does no harm beside a link that names the same page.
            named = {t for a, _, b, t in links if (b and b not in _VAGUE) or a.attr("aria-label")}
            named |= {"", detail.url, *detail.outside}
            vague = ((text, t) for _, text, b, t in links if b in _VAGUE and t not in named)
            detail.vague = tuple(dict.fromkeys(vague))[:_MOST]
        scripted = (urls.resolve(base, t) for e in document.select(_SCRIPTED) if (t := _goal(e)))
        detail.script_links = tuple(dict.fromkeys(filter(None, scripted)))[:_MOST]

    def finish(self, roots: list[Element]) -> bytes:
        """`roots` hold the content, stripped of its furniture."""
        detail, text = self._detail, _text(roots)
        tags = {element.tag for root in roots for element in root.iter_elements(_MEDIA + _CODE)}
        detail.has_media, detail.has_code = not tags.isdisjoint(_MEDIA), not tags.isdisjoint(_CODE)
        detail.is_list = detail.is_list or self._is_list(roots, text)
        headings = [heading for root in roots for heading in root.iter_elements(_HEADINGS)]
        if self._h1 and not any(heading.tag == "h1" for heading in headings):
            headings.insert(0, self._h1)
        detail.levels = bytes([int(heading.tag[1]) for heading in headings])
        detail.headings = simplified(" ".join([heading.text for heading in headings])[:1_000])
        # In code, tables and lists it is natural for one word to come again and again.
        if read_words(detail, text, self._declared.title) and not detail.has_code:
            prose = _text([deepcopy(root).remove(_NOT_PROSE) for root in roots])
            detail.repeated = crowding_word(prose, detail.terms)
        if detail.has_media:
            images = (image_of(img) for root in roots for img in root.select(_BARE_IMAGES))
            detail.bare_images = tuple(dict.fromkeys(src[:200] for src in images if src))[:_MOST]
        if detail.is_article:
            marks = (mark.attr("href") or "" for root in roots for mark in root.select(_CITATION))
            detail.cites = any(not href.startswith(self._origin) for href in marks)
        return pack_detail(detail)

    def _is_list(self, roots: list[Element], text: str) -> bool:
        """Whether the content is an index of other pages, or a row of their beginnings."""
        if self._has_contents and len(text) < _INTRODUCTION:
            return True
        if self._linked > (least := _LINKED_SHARE * len(text)):
            linked = [anchor.text.strip() for root in roots for anchor in root.select("a[href]")]
            if len(linked) > 1 and sum(map(len, linked)) > least:
                return True
        return sum(len(root.select(_TEASER)) for root in roots) > 1


def _label(anchor: Element) -> str:
    """What stands for the text of a link that has none."""
    image = anchor.select_one("img[alt]")
    return (image and image.attr("alt")) or anchor.attr("aria-label") or anchor.attr("title") or ""


def _goal(element: Element) -> str | None:
    """The address to which a script on this element takes the visitor."""
    href = element.attr("href") or ""
    found = _GOES_TO.search(f"{element.attr('onclick') or ''};{href}"[:2_000])
    return found[1] if found else element.attr("data-href") or element.attr("routerlink")


def _text(roots: list[Element]) -> str:
    return " ".join([" ".join(root.stripped_strings) for root in roots])
