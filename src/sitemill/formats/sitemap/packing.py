"""From a file's bytes to UTF-8. The bytes decide; the name and the headers do not."""

import codecs
import io
import re
from contextlib import suppress

from zlib_ng import zlib_ng

from sitemill.formats.sitemap.faults import Faults
from sitemill.formats.text import DAMAGE, UTF16_MARKS, decode
from sitemill.model.settings import MAX_BYTES

MAX_UNPACKED = 256 * 2**20  # five times what the protocol allows
MAX_LAYERS = 3
MAX_MEMBERS = 100_000  # streams joined end to end

_GZIP = b"\x1f\x8b"
_STEP = 1 << 14  # unpacks to 17 MB at most
_DECLARED = re.compile(r"\s*<\?xml[^>]{0,80}?encoding\s*=\s*\W([\w.:-]+)")


def unpack(raw: bytes, name: str, faults: Faults) -> bytes:
    layers = 0
    while raw.startswith(_GZIP) and layers < MAX_LAYERS:
        raw, layers = _gunzip(raw, faults), layers + 1
    if layers > 1:
        faults.add("packed-twice", "The file is gzipped more than once.")
    elif layers and name.endswith((".xml", ".txt")):
        faults.add("packing", "The file is gzipped, but its name does not end in .gz.")
    elif raw and not layers and name.endswith(".gz"):
        faults.add("packing", "The name ends in .gz, but the content is not gzipped.")
    if len(raw) > MAX_UNPACKED:
        faults.give_up(f"over {MAX_UNPACKED >> 20} MB")
    return raw[:MAX_UNPACKED]


def _gunzip(raw: bytes, faults: Faults) -> bytes:
    """Every member of the stream, or as much as can be had."""
    out, at, members = io.BytesIO(), 0, 0
    while raw.startswith(_GZIP, at):
        if (members := members + 1) > MAX_MEMBERS:
            faults.give_up(f"over {MAX_MEMBERS:,} gzip streams")
            return out.getvalue()
        member = zlib_ng.decompressobj(31)
        with suppress(zlib_ng.error):  # type: ignore[arg-type]
            while at < len(raw) and not member.eof:
                piece = raw[at : at + _STEP]
                out.write(member.decompress(piece))
                at += len(piece) - len(member.unused_data)
                if out.tell() > MAX_UNPACKED:
                    return out.getvalue()
        if not member.eof:
            faults.cut_short("The gzip stream is cut short or damaged.")
            return out.getvalue()
    if raw[at:].strip(b"\0"):
        faults.add("packing", f"{len(raw) - at:,} bytes of something else follow the gzip stream.")
    return out.getvalue()


def to_utf8(raw: bytes, faults: Faults) -> bytes:
    """The content as UTF-8, less its byte-order mark. A damaged character becomes U+FFFD."""
    marked, raw = raw.startswith(codecs.BOM_UTF8), raw.removeprefix(codecs.BOM_UTF8)
    found = _DECLARED.match(raw[:400].decode(errors="ignore"))
    declared = found[1] if found and found[1].upper() not in ("UTF-8", "UTF8") else None
    try:
        # A file that is cut short may end within a character.
        whole = len(raw) if raw.isascii() else codecs.utf_8_decode(raw, "strict", False)[1]
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
    else:
        if declared and not (declared.upper() == "US-ASCII" and raw.isascii()):
            faults.add("encoding", f"The file declares the encoding {declared}, not UTF-8.", 1)
        return raw if whole == len(raw) else raw[:whole] + DAMAGE.encode()
    if len(raw) > MAX_BYTES:
        faults.give_up(f"over {MAX_BYTES >> 20} MB that are not UTF-8")
        raw = raw[:MAX_BYTES]
    if known := "UTF-16" if raw.startswith(UTF16_MARKS) else declared:
        faults.add("encoding", f"The file is saved as {known}, not as UTF-8.", line)
    elif marked or not raw.decode(errors="ignore").isascii():  # a guess would spoil what is sound
        causes = "a stray byte, a character cut in half, or text in another encoding than UTF-8"
        faults.add("encoding", f"This line has {causes}.", line)
        return raw.decode(errors="replace").encode()
    else:
        faults.add("encoding", "The file is not UTF-8, so its encoding was guessed.", line)
    with suppress(LookupError, ValueError):
        return (raw.decode(declared) if declared else decode(raw)).encode()
    return decode(raw).encode()
