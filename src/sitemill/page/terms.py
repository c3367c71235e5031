"""A text's words: how many, which are frequent, and a sketch by which to know its near copies."""

import re
from collections import Counter
from itertools import filterfalse
from operator import itemgetter
from zlib import crc32

from xxhash import xxh3_64_intdigest

from sitemill.model.detail import Detail
from sitemill.model.words import STOP_WORDS, UNSPACED, simplified, stem, telling_words

OPENING = 50  # words
_STRETCHES, _STRETCH = 6, 500  # characters; of a longer text only such stretches are counted
_TERMS = 20
_SKETCH = 48
_END = 2_000  # bytes; a longer text is sketched by its two ends
_CROWDING = 0.1  # of all words
_LEAST_REPEATS = 20
_TERM = re.compile(r"(?<!\S)(?=\S*[^\W\d_]{2})\S{3,40}(?!\S)")
_MASK = bytes(32 if byte == 32 else 120 for byte in range(256))
# A text is cut wherever two bytes of a fixed set meet. So an edit disturbs only its own snippet,
# of some five words, in any script.
_CUTS = bytes(0 if byte % 5 == 0 else byte for byte in range(256))


def read_words(detail: Detail, text: str, title: str) -> bool:
    """Fills in what the text tells. Returns whether one word seems to crowd it."""
    plain = simplified(text)
    data = plain.encode()
    detail.words = (b" " + data).translate(_MASK).count(b" x")
    detail.opening = " ".join(plain[:600].split()[:OPENING])
    detail.text_hash, detail.sketch = xxh3_64_intdigest(data), _sketch(data)
    unspaced = 0 if plain.isascii() else sum(map(len, UNSPACED.findall(plain)))
    if unspaced > detail.words:
        detail.words += unspaced // 2  # where words cannot be told apart, there are no terms
        return False
    detail.unsaid = tuple(
        word
        for word in telling_words(title[:300])
        if stem(word) not in detail.headings and stem(word) not in plain
    )
    step = max(_STRETCH, len(plain) // _STRETCHES + 1)
    stretches = [plain[at : at + _STRETCH] for at in range(0, len(plain), step)]
    sample = (plain if step == _STRETCH else " ".join(stretches)).split()
    counts = Counter(filterfalse(STOP_WORDS.__contains__, sample))
    repeated = sorted(
        [item for item in counts.items() if item[1] > 1], key=itemgetter(1), reverse=True
    )
    terms = _TERM.findall(" ".join([word for word, _ in repeated[: 2 * _TERMS]]))[:_TERMS]
    detail.terms, detail.counts = " ".join(terms), tuple(map(counts.__getitem__, terms))
    return bool(terms) and detail.counts[0] > _CROWDING / 2 * len(sample)


def crowding_word(prose: str, terms: str) -> tuple[str, int] | None:
    """A term with its count, if it is far more frequent than prose allows."""
    words = simplified(prose).split()
    term = max(terms.split()[:3], key=words.count)
    count = words.count(term)
    return (term, count) if count >= max(_LEAST_REPEATS, _CROWDING * len(words)) else None


def _sketch(data: bytes) -> tuple[int, ...]:
    ends = data[:_END] + data[_END:][-_END:]
    snippets = ends.translate(_CUTS, b" ").split(b"\0\0")
    return tuple(sorted(set(map(crc32, snippets)))[:_SKETCH])
