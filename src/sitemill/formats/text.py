"""Bytes to text. What cannot be decoded becomes U+FFFD."""

import codecs
import io
from itertools import filterfalse
from typing import IO, TextIO

from sitemill.model.errors import SettingsError

DAMAGE = "\ufffd"
UTF16_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_BLOCK = 1 << 20


def decode(raw: bytes, encoding: str | None = None) -> str:
    """The text, less its byte-order mark."""
    from turbohtml.detect import detect

    codec = _known(encoding or detect(raw).codec or "ascii")
    return raw.decode(codec, "replace").removeprefix("\ufeff")


def open_text(stream: IO[bytes], encoding: str | None = None) -> TextIO:
    """A seekable stream as text, with every line ending in "\\n". A byte-order mark may remain."""
    from turbohtml.detect import detect

    codec = _known(encoding or detect(_sample(stream)).encoding or "ascii")
    stream.seek(0)
    return io.TextIOWrapper(stream, codec, "replace")


def _sample(stream: IO[bytes]) -> bytes:
    """The first block of lines that is not plain ASCII, which would tell the detector nothing."""
    blocks = iter(lambda: stream.read(_BLOCK) + stream.readline(_BLOCK), b"")
    return next(filterfalse(bytes.isascii, blocks), b"")


def _known(encoding: str) -> str:
    try:
        b"?".decode(encoding, "replace")
    except (LookupError, ValueError):
        raise SettingsError(
            f"The encoding {encoding!r} is unknown. Set --encoding to one such as utf-8 or cp1252."
        ) from None
    return encoding
