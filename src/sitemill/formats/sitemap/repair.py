"""Mends what people and templates do to XML, and notes each fault. No line changes its number.

What is left holds no comment, CDATA or DOCTYPE, so every `<` starts a tag and no entity of
the file's own can be expanded.
"""

import re
from collections.abc import Callable
from functools import partial
from html.entities import html5
from io import BytesIO

from sitemill.formats.sitemap.faults import MAX_FAULTS, Faults, LineCounter, quoted

MAX_SECTIONS = 3_000_000  # CDATA, comments or references

_SECTION = re.compile(rb"<!(?:--(.*?)(?:-->|\Z)|\[CDATA\[(.*?)(?:\]\]>|\Z))", re.S)
_SECTION_END = re.compile(rb"\]\]>")
_REFERENCE = re.compile(
    rb"&(?!(?:amp|lt|gt|quot|apos);)(?:#([0-9]{1,9});|#x([0-9a-fA-F]{1,8});|(\w{1,32};))?"
)
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]+|\xef\xbf[\xbe\xbf]")
_HARMLESS = bytes([9, 10, 13, *range(32, 0xEF), *range(0xF0, 256)])
_CURLY = re.compile("=\\s*(?:“|”|‘|’|„)([^<>]{0,300}?)(?:“|”|‘|’)".encode())
_DECLARATION = re.compile(rb"<\?xml\s[^<>]*>")
_INSTRUCTION = re.compile(rb"<\?(?!(?i:php|xml\b(?!-)))[A-Za-z][^<>]*\?>")
_DOCTYPE = re.compile(rb"<!DOCTYPE[^\[>]*+(?:\[.*\]\s*)?>?", re.S | re.I)
_SCRIPT_OUTPUT = re.compile(rb"\b(?:Warning|Notice|Deprecated|Fatal error)\b|<\?php")
# As PHP prints it, with html_errors on or off.
_SCRIPT_MESSAGE = re.compile(
    rb"(?:<br />\s*<b>[A-Za-z ]{6,30}</b>: [^\n]{0,1000}? on line <b>\d+</b>(?:<br />\r?\n?)?"
    rb"|(?<=>)\s{0,200}\n(?:Warning|Notice|Deprecated|Fatal error): [^\n<]{0,1000}? "
    rb"in \S{1,300}\.\w+ on line \d+\r?\n)"
)


def mend_text(raw: bytes, faults: Faults) -> bytes:
    """Drops comments and forbidden characters; escapes CDATA and stray ampersands."""

    def section(match: re.Match[bytes], line: Callable[[], int]) -> bytes:
        comment, cdata = match.groups()
        if cdata is not None:
            return _escape(cdata)
        if not match[0][4:].endswith(b"-->"):
            faults.add("malformed-xml", "A comment is never closed.", line)
        elif b"--" in comment + b"-":
            faults.add("malformed-xml", "A comment holds '--', which XML forbids.", line)
        if match.start() == 0 and _DECLARATION.match(raw[match.end() :][:400].lstrip()):
            return b"<!-- -->" + _blank(comment)  # a fault that `mend_head` will name
        return _blank(comment)

    def section_end(match: re.Match[bytes], line: Callable[[], int]) -> bytes:
        faults.add("malformed-xml", "']]>' closes no CDATA section.", line)
        return b"]]&gt;"

    def reference(match: re.Match[bytes], line: Callable[[], int]) -> bytes:
        decimal, hexadecimal, name = match.groups()
        if decimal or hexadecimal:
            if _is_allowed(int(decimal) if decimal else int(hexadecimal, 16)):
                return match[0]
            faults.add("bad-character", f"XML forbids the character {quoted(match[0])}.", line)
            return b""
        if name and (text := html5.get(name.decode())):
            faults.add("html-entity", f"{quoted(match[0])} is an entity of HTML, not of XML.", line)
            return "".join(f"&#{ord(character)};" for character in text).encode()
        around = re.split(rb"[<\s]", match.string[match.start() : match.start() + 24])[0]
        faults.add("bare-ampersand", f"The & in {quoted(around)} is not escaped.", line)
        return b"&amp;" + (name or b"")

    def control(match: re.Match[bytes], line: Callable[[], int]) -> bytes:
        faults.add("bad-character", f"XML forbids the character {quoted(match[0], 1)}.", line)
        return b""

    # Looking for one byte is far quicker than running a pattern.
    if b"!" in raw:
        raw = _replace(_SECTION, section, raw, faults)
    if b"]" in raw:
        raw = _replace(_SECTION_END, section_end, raw, faults)
    if b"&" in raw:
        raw = _replace(_REFERENCE, reference, raw, faults)
    if raw.translate(None, _HARMLESS):
        raw = _replace(_CONTROL, control, raw, faults)
    return raw


def drop_script_messages(raw: bytes, start: int, faults: Faults) -> bytes:
    """Takes out what PHP printed into the XML after `start`, even in the middle of a URL."""

    def message(match: re.Match[bytes], line: Callable[[], int]) -> bytes:
        said = quoted(_words(match[0]), 200)
        faults.add("script-message", f"A server script printed {said}.", line)
        return _blank(match[0])

    return _replace(_SCRIPT_MESSAGE, message, raw, faults, start) if b" on line " in raw else raw


def mend_head(head: bytes, faults: Faults) -> bytes:
    """Takes all up to the end of the root's start tag. Gives what of it belongs there."""
    if curly := _CURLY.search(head):
        line = LineCounter(head).at(curly.start())
        faults.add("curly-quotes", f"{quoted(curly[0])} has curly quotes.", line)
        head = _CURLY.sub(rb'="\1"', head)
    root_at = head.rindex(b"<")
    before = head[:root_at]
    if doctype := _DOCTYPE.search(before):
        entities = b"<!ENTITY" in doctype[0]
        what = "declares entities, which are never expanded" if entities else "has a DOCTYPE"
        line = LineCounter(head).at(doctype.start())
        faults.add("doctype", f"The file {what}.", line, lost=entities)
        before = before.replace(doctype[0], b"")
    declaration = _DECLARATION.search(before)
    if junk := _INSTRUCTION.sub(b"", _DECLARATION.sub(b"", before, 1)).strip():
        kind = "A server script's message" if _SCRIPT_OUTPUT.search(junk) else "Other text"
        shown = quoted(_words(junk) or junk)
        line = LineCounter(head).at(max(head.find(junk[:8]), 0))
        faults.add("outside-xml", f"{kind} stands before the XML: {shown}.", line)
    elif declaration and declaration.start():
        faults.add("outside-xml", "Blank lines or spaces stand before the XML declaration.", 1)
    kept = declaration[0] if declaration else b""
    if kept and not re.search(rb"""version\s*=\s*["']1\.[0-9]""", kept):
        faults.add("malformed-xml", 'The XML declaration must say version="1.0".', 1)
    kept += b"".join(_INSTRUCTION.findall(before.replace(kept, b"", 1)))
    return kept + b"\n" * (head.count(b"\n", 0, root_at) - kept.count(b"\n")) + head[root_at:]


def find_end(
    raw: bytes, start: int, root: bytes, entry: bytes, faults: Faults
) -> tuple[int, bytes]:
    """Where the content after `start` stops being usable, and the tags that then close it."""
    closing = b"</%s>" % root
    if found := re.compile(rb"</%s\s*>" % re.escape(root)).match(raw, raw.rfind(closing[:-1])):
        after = raw[found.end() :]
        if junk := _INSTRUCTION.sub(b"", after).strip():
            line = LineCounter(raw).at(len(raw) - len(after.lstrip()))
            faults.add("outside-xml", f"Other text stands after the XML: {quoted(junk)}.", line)
        if b"<%s>" % entry not in junk:
            return found.start(), closing
    else:
        message = f"The file is cut short: it ends before {closing.decode()}."
        faults.cut_short(message, raw.count(b"\n", 0, -1) + 1)
    last = max(start, raw.rfind(b"<%s>" % entry), raw.rfind(b"<%s " % entry))
    whole = rb".*</%s\s*>|([^>]*>\s*<([\w.-]+:|)loc>[^<]*</\2loc>)|" % re.escape(entry)
    tail = re.compile(whole, re.S).match(raw, last)
    assert tail  # the last choice is empty
    return tail.end(), (b"</%s>" % entry if tail[1] else b"") + (b"" if found else closing)


def _replace(
    pattern: re.Pattern[bytes],
    mend: Callable[[re.Match[bytes], Callable[[], int]], bytes],
    raw: bytes,
    faults: Faults,
    start: int = 0,
) -> bytes:
    """Like `pattern.sub`, but the result ends where a limit is passed."""
    lines, out, at, view = LineCounter(raw), BytesIO(), 0, memoryview(raw)
    for count, match in enumerate(pattern.finditer(raw, start)):
        out.write(view[at : match.start()])
        line, at = partial(lines.at, match.start()), match.end()
        if faults.total > MAX_FAULTS:
            faults.give_up(f"over {MAX_FAULTS:,} faults", line)
            return out.getvalue()
        if count == MAX_SECTIONS:
            faults.give_up(f"over {count:,} comments, CDATA sections or references", line)
            return out.getvalue()
        out.write(mend(match, line))
    if not at:
        return raw
    out.write(view[at:])
    return out.getvalue()


def _words(markup: bytes) -> bytes:
    return b" ".join(re.sub(rb"<[^<>]*>", b"", markup).split())


def _escape(text: bytes) -> bytes:
    return text.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")


def _blank(text: bytes) -> bytes:
    return b"\n" * text.count(b"\n")


def _is_allowed(code: int) -> bool:
    """XML 1.0, production 2."""
    usual = 0x20 <= code <= 0xD7FF or 0xE000 <= code <= 0xFFFD or 0x10000 <= code <= 0x10FFFF
    return usual or code in (9, 10, 13)
