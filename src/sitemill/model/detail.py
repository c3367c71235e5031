"""What only the audit needs to know of a page. It travels packed in `Facts.detail`."""

from array import array
from collections.abc import Container

from msgspec import Struct, msgpack
from xxhash import xxh32_intdigest
from zlib_ng import zlib_ng

link_key = xxh32_intdigest  # stands for a link's target among one page's anchors


class Detail(Struct, array_like=True, gc=False):
    url: str  # where it was fetched: like all addresses here, it may be a staging site's
    description: str = ""
    words: int = 0
    has_media: bool = False
    has_code: bool = False
    is_list: bool = False  # of other pages
    text_hash: int = 0
    sketch: bytes = b""  # the lowest hashes of the text's snippets, in order, as an array("I")
    terms: str = ""  # the most frequent words, separated by spaces
    counts: tuple[int, ...] = ()  # of each term
    repeated: tuple[str, int] | None = None  # a word that crowds the prose, and its count
    unsaid: tuple[str, ...] = ()  # the words of the title that the text lacks
    opening: str = ""  # the first words, in lower case
    headings: str = ""  # in lower case
    levels: bytes = b""  # of the headings, in order
    bare_images: tuple[str, ...] = ()  # those with no alt
    anchors: bytes = b""  # see `pack_anchors`
    vague: tuple[tuple[str, str], ...] = ()  # anchor text and target
    script_links: tuple[str, ...] = ()
    outside: tuple[str, ...] = ()  # links to other origins
    cites: bool = False  # the content has such a link, or a citation
    is_article: bool = False
    markup: str = ""  # the kind of article markup, if any
    lacking: tuple[str, ...] = ()  # from that markup
    bad_json: str = ""  # why a JSON-LD block cannot be read
    canonicals: tuple[str, ...] = ()
    alternates: tuple[tuple[str, str], ...] = ()  # language and address


pack_detail = msgpack.Encoder().encode
unpack_detail = msgpack.Decoder(Detail).decode


def pack_anchors(targets: list[str], texts: list[str]) -> bytes:
    """Each link's key and text. They are unpacked only when someone asks for a page's links."""
    keys = array("I", map(link_key, map(str.encode, targets))).tobytes()
    return msgpack.encode((keys, zlib_ng.compress("\0".join(texts).encode(errors="replace"), 1)))


def anchors_to(packed: bytes, wanted: Container[int]) -> list[tuple[int, str]]:
    """The key and the text of each link that has a text and whose key is wanted."""
    if not packed:
        return []
    keys, texts = msgpack.decode(packed)
    pairs = zip(array("I", keys), zlib_ng.decompress(texts).decode().split("\0"), strict=False)
    found = ((key, " ".join(text.split())[:200]) for key, text in pairs if key in wanted)
    return [(key, text) for key, text in found if text]
