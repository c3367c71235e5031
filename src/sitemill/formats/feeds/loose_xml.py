"""A forgiving XML tree for feeds, where one bad title must not cost the links."""

import re
from collections import Counter
from collections.abc import Iterator
from html.entities import html5

from msgspec import Struct

_MARKUP = re.compile(
    r"<!\[CDATA\[(?P<cdata>.*?)(?:]]>|\Z)"
    r"|<!--.*?(?:-->|\Z)"
    r"|<[?!][^<>]*+>"
    r"|</(?P<end>[\w:.-]++)\s*+>"
    r"""|<(?P<start>[^\W\d][\w:.-]*+)(?P<attributes>(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+)>""",
    re.S,
)
_ATTRIBUTE = re.compile(r"""([\w:.-]++)(?:\s*+=\s*+(?:["“”]([^"“”]*+)|'([^']*+)|(\S++)))?""")
_REFERENCE = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9A-Fa-f]{1,6})|(\w{1,32}+));")


class Element(Struct):
    """`name` is in lower case and keeps its prefix. `closed` is false if the text ended first."""

    name: str
    markup: str  # the attributes as they were written
    line: int
    children: list["Element"] = []
    pieces: list[str] = []
    closed: bool = False

    @property
    def local_name(self) -> str:
        return self.name.rpartition(":")[2]

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    @property
    def attributes(self) -> dict[str, str]:
        found = _ATTRIBUTE.findall(self.markup)
        return {name.lower(): _unescape("".join(value)).strip() for name, *value in found}

    def all(self, local_name: str) -> Iterator["Element"]:
        """The children of this name, with any prefix."""
        return (child for child in self.children if child.local_name == local_name)

    def value(self, *local_names: str) -> str | None:
        """The text of the first of these children that has any."""
        return next((c.text for name in local_names for c in self.all(name) if c.text), None)

    def find(self, *local_names: str) -> "Element | None":
        """The shallowest element below this one that has one of these names."""
        queue = list(self.children)
        for element in queue:
            if element.local_name in local_names:
                return element
            queue += element.children
        return None


def parse_loosely(text: str) -> Element:
    """The document as a nameless element. Declared entities are never expanded."""
    stack = [Element("", "", 1)]
    still_open: Counter[str] = Counter()
    line, counted, position = 1, 0, 0
    for match in _MARKUP.finditer(text):
        parent = stack[-1]
        parent.pieces.append(_unescape(text[position : match.start()]))
        position = match.end()
        if match["start"]:
            line += text.count("\n", counted, match.start())
            counted = match.start()
            empty = match["attributes"].endswith("/")
            element = Element(match["start"].lower(), match["attributes"], line, closed=empty)
            parent.children.append(element)
            if not empty:
                stack.append(element)
                still_open[element.name] += 1
        elif match["cdata"]:
            parent.pieces.append(match["cdata"])
        elif match["end"] and still_open[name := match["end"].lower()]:
            while True:  # closes what was left open inside, such as <br>
                element = stack.pop()
                element.closed = True
                still_open[element.name] -= 1
                if element.name == name:
                    break
    return stack[0]


def root_name(head: bytes, *local_names: str) -> str | None:
    """Which of these opens a file that starts with `head`, looking past a script's warnings."""
    text = head.replace(b"\0", b"").decode("latin-1")
    for match in re.finditer(r"<!--.*?(?:-->|\Z)|<(?:[\w.-]++:)?([\w-]++)", text, re.S):
        name = (match[1] or "").lower()
        if name in local_names:
            return name
        if name in ("html", "urlset", "sitemapindex"):
            break
    return None


def _unescape(text: str) -> str:
    """Unlike HTML, needs the semicolon: `&copy=2` is part of an address."""
    return _REFERENCE.sub(_character, text) if "&" in text else text


def _character(match: re.Match[str]) -> str:
    if match[3]:
        return html5.get(f"{match[3]};", match[0])
    code = int(match[1]) if match[1] else int(match[2], 16)
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"
