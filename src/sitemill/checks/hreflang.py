"""Checks alternates: their codes, and that every version of a page links back."""

import re
from functools import lru_cache

from sitemill.formats.sitemap_faults import Faults, quoted
from sitemill.formats.sitemap_xml import Part
from sitemill.model import urls

# ISO 639-1 and ISO 3166-1.
_LANGUAGES = """
aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de
dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id
ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu
lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu
rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr
ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
""".split()
_COUNTRIES = """
ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo bq br bs bt
bv bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee eg eh
er es et fi fj fk fm fo fr ga gb gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm hn hr ht
hu id ie il im in io iq ir is it je jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc li lk lr ls
lt lu lv ly ma mc md me mf mg mh mk ml mm mn mo mp mq mr ms mt mu mv mw mx my mz na nc ne nf ng ni
nl no np nr nu nz om pa pe pf pg ph pk pl pm pn pr ps pt pw py qa re ro rs ru rw sa sb sc sd se sg
sh si sj sk sl sm sn so sr ss st sv sx sy sz tc td tf tg th tj tk tl tm tn to tr tt tv tw tz ua ug
um us uy uz va vc ve vg vi vn vu wf ws ye yt za zm zw
""".split()
_CODE = re.compile(r"([a-z]{2})(?:-[a-z]{4})?(?:-([a-z]{2}))?")


class Alternates:
    """Gathers the alternates of all files, since a return link may be in any of them."""

    def __init__(self) -> None:
        self._pages: dict[str, tuple[frozenset[str], Faults, int]] = {}
        self._sets: dict[frozenset[str], frozenset[str]] = {}  # so that versions share one

    def check(self, part: Part, faults: Faults) -> None:
        for row, entry in part.elements.items():
            by_code: dict[str, str] = {}
            for link in entry.iter("xhtml:link"):
                code, href = link.get("hreflang"), link.get("href", "").strip()
                problem = None
                if code is None:
                    if "media" not in link.attrib:  # a separate mobile page has no language
                        problem = "missing-field", "<xhtml:link> has no attribute hreflang."
                elif href and by_code.setdefault(code.lower(), href) != href:
                    problem = "hreflang-repeated", f"{quoted(code)} leads to two URLs."
                elif not _is_code(code):
                    problem = "hreflang-code", f"Google does not know the code {quoted(code)}."
                if problem:
                    faults.add(*problem, part.where(row, link.tag, f'"{code}"'))
            if by_code and part.locs[row]:
                loc, versions = _spelled(part.locs[row]), frozenset(map(_spelled, by_code.values()))
                versions = self._sets.setdefault(versions, versions)
                self._pages[loc] = versions, faults, part.batch.line[row]
                if loc not in versions:
                    message = f"{quoted(loc)} is not among its own alternates."
                    faults.add("hreflang-self", message, part.where(row))

    def finish(self, listed: set[int], complete: bool) -> None:
        """`listed` holds a hash of each URL. Unless `complete`, some files were not read."""
        for loc, (versions, faults, line) in self._pages.items():
            for other in sorted(versions - {loc}):
                page = self._pages.get(other)
                if page and loc in page[0]:
                    continue
                if page or hash(other) in listed:
                    message = f"{quoted(other)} does not link back to {quoted(loc)}."
                    faults.add("hreflang-return", message, line)
                elif complete and other.split("/")[:3] == loc.split("/")[:3]:
                    message = f"{quoted(other)}, an alternate of {quoted(loc)}, is not listed."
                    faults.add("hreflang-unlisted", message, line)


@lru_cache(maxsize=4_096)
def _spelled(url: str) -> str:
    return urls.normalize(url) or url


@lru_cache(maxsize=1_024)
def _is_code(code: str) -> bool:
    if found := _CODE.fullmatch(code.lower()):
        return found[1] in _LANGUAGES and (found[2] is None or found[2] in _COUNTRIES)
    return code.lower() == "x-default"
