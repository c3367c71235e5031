"""Finds the phrases that change by themselves: counters, relative times and clocks."""

import re
from functools import cache
from string import ascii_letters

_MOST = 500
_LABEL = 80  # characters; a longer text is prose, in which "ten years ago" is content
_BEFORE, _AFTER = 40, 72  # bytes around a telling word

WORDS_ONLY = bytes(
    ord(chr(byte).lower()) if chr(byte) in ascii_letters else byte if byte > 127 else ord(" ")
    for byte in range(256)
)
"""Translates UTF-8: ASCII letters to lower case, and the rest of ASCII to spaces."""


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


_NUMBER = r"\d{1,12}(?:[,. ]\d{3}(?![\d/:-])){0,3}(?:(?:[.,]\d)?[km]\b)?(?![\d,.]?\d)"
_NO_PRICE = r"(?<![$€£¥.,])"
_UNIT_STEM = _any(
    """sec sek seg sem set min mom hou hor heu hod stu uur tim god saa day dag dak tag jou d[ií]a
    gio gün dn dzi wee woc vec t[yý] haf mon moi m[eê]s mån měs mie maa yea jah año ann ano jaa jar
    rok сек мин час де?н нед мес год"""
)
_UNIT = _any(rf"{_UNIT_STEM}[^\W\d]{{0,7}} [smhdwy] hrs? mo or[ae] uren ans? år lata? ay yıl лет")
_FEW = r"(?:\d{1,4}\ ?|(?:an?|one|a\ few|eine[mr]|un[aoe]?|uma?|e?en|ett|bir)\ )"
_SPAN = rf"""(?:(?:about|over|almost|less\ than|etwa|environ|około)\ )?
    {_FEW}{_UNIT}\b(?:,?\ {_FEW}{_UNIT}\b){{0,2}}\.?"""
_NAME = _any("jan feb ma[ry] apr ju[nl] aug sep oct nov dec mon tue wed thu fri sat sun") + "[a-z]*"
_SEEN = _any(
    """viewed read accessed visited downloaded betrachtet gelesen aufgerufen angesehen
    heruntergeladen vue? lu consulté téléchargé visto leído descargado lido letto scaricato bekeken
    gelezen przejrzano przeczytany прочитано"""
)

# Each kind of phrase: the words of which it holds one, and its pattern, where @ stands for them.
_KINDS = {
    "ago fa geleden sedan temu önce atrás назад": rf"{_SPAN}\ @\b",
    "vor hace há il před": rf"@(?:\ y\ a)?\ {_SPAN}",
    "just": r"just\ now",
    """today yesterday heute gestern hui hier hoy ayer hoje ontem oggi ieri vandaag gisteren dzisiaj
    wczoraj сегодня вчера""": r"""(?:aujourd.)?@,?\ (?:(?:at|um|às?|a\ las?|alle|om|o|в)\ )?
        \d\d?[:h]\d\d(?!\d|\ ?[-\u2013]\ ?\d)(?:\ ?[ap]m)?""",
    """views pageviews visits visitors likes hits comments aufrufe zugriffe ansichten besucher
    kommentare vues visites visiteurs commentaires vistas visitas visitantes comentarios
    visualizações comentários visualizzazioni visite commenti weergaven bezoekers reacties visningar
    wyświetleń wyświetlenia odsłon zobrazení görüntüleme görüntülenme просмотров просмотра просмотры
    просмотр комментариев комментария комментарии""": rf"""no\ comments|@\ ?:?\ ?{_NUMBER}
        |{_NO_PRICE}{_NUMBER}\ ?(?:page\ )?@\b(?!\ ?:)(?:\ {_NUMBER}(?![-/:]))?""",
    "view visit visitor like comment": rf"""{_NO_PRICE}1\ @\b(?!\ ?:)(?:\ {_NUMBER}(?![-/:]))?
        |visitor\ (?:number|no\.|\#)\ ?{_NUMBER}""",
    "times mal fois veces vezes volte keer razy раз раза": rf"""{_SEEN}:?\ {_NUMBER}\ ?@\b
        |{_NUMBER}[ -]?@\ {_SEEN}\b""",
    "viewed": r"@\ 1\ time\b",
    "online viewing": rf"""online\ ?:?\ ?{_NUMBER}|{_NO_PRICE}{_NUMBER}\ ?
        (?:users?|members?|guests?|people|person)\ (?:are\ |is\ )?@""",
    "stock left lager voorraad": rf"""only\ \d{{1,4}}\ left(?:\ in\ stock)?
        |in\ stock\ ?[(:]\ ?\d{{1,6}}\b(?![.,/-]\d)
        |{_NO_PRICE}\d{{1,6}}\ (?:(?:left|items?|units?|stück)\ )?(?:[ie]n|auf|op)\ @""",
    "sold": r"\d{1,6}\ @\ in\ (?:the\ )?last",
    "© copyright": r"@(?:\ ©|\ \(c\))?\ ?(?:19|20)\d\d(?:\ ?[-\u2013]\ ?\d{2,4})?",
    "generated last current server now currently": rf"""
        (?:generated|last\ (?:updated?|modified|built)|(?:current|server)\ time|time\ now\ is
            |it\ is\ currently)
        (?:\ (?:on|at|in))?\ ?:?\ (?:{_NAME},?\ ){{0,2}}\d[\d\ :.,/+TZ-]{{0,32}}
        (?:{_NAME},?\ \d[\d\ :.,]{{0,20}})?(?:[ap]m)?""",
    """秒前 分前 時間前 日前 週間前 か月前 ヶ月前 年前 分钟前 分鐘前 小时前 小時前 天前 周前 个月前
    次阅读 次浏览 次查看 回閲覧""": r"\d{1,9}\ ?@",
    "전": r"\d{1,4}\ ?(?:초|분|시간|일|주|개월|년)\ @",
    "阅读 阅读量 浏览 浏览量 浏览次数 閲覧数 조회 조회수": rf"@[:\uff1a ]{{0,3}}{_NUMBER}",
}
_KIND_OF = {
    spelling.encode(): kind
    for kind in _KINDS
    for word in kind.split()
    for spelling in (word, word.capitalize(), f"{word}\N{FULLWIDTH COLON}")
}
_TELLING = frozenset(_KIND_OF)


def counters_in(pieces: list[str]) -> list[str]:
    """Takes the text between tags. A pattern is slow, and so runs only close to its words."""
    labels = joined([piece if len(piece) <= _LABEL else "\0" for piece in pieces])
    raw = f" {labels} ".encode()
    words = raw.translate(WORDS_ONLY)
    spots: dict[str, list[int]] = {}
    for word in sorted(_TELLING.intersection(words.split())):
        at = 0
        while at := words.find(b" " + word, at) + 1:  # a search that ends in a space is slow
            if words[at + len(word)] == ord(" "):
                spots.setdefault(_KIND_OF[word], []).append(at)
    found = (_pattern(kind).findall(_around(raw, places)) for kind, places in spots.items())
    return [phrase.strip() for phrases in found for phrase in phrases][:_MOST]


def joined(pieces: list[str]) -> str:
    return " ".join(pieces).replace("\N{NO-BREAK SPACE}", " ")


def _around(raw: bytes, places: list[int]) -> str:
    stretches: list[bytes] = []
    end = 0
    for at in sorted(places):
        start = max(at - _BEFORE, end)
        stretches += b"\0" * (start > end), raw[start : (end := at + _AFTER)]
    return b"".join(stretches).decode(errors="ignore")


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    phrase = _KINDS[kind].replace("@", _any(kind))
    return re.compile(rf"(?<!\w)(?:{phrase})", re.VERBOSE | re.IGNORECASE)
