"""A text's words: how many, which are frequent, and a sketch by which to know its near copies."""

import re
from array import array
from collections import Counter
from functools import lru_cache
from itertools import islice

from xxhash import xxh3_64_intdigest
from zlib_ng.zlib_ng import crc32

from sitemill.model.detail import Detail
from sitemill.model.words import STOP_WORDS, UNSPACED, simplified, stem, telling_words

OPENING = 50  # words
_STRETCHES, _STRETCH = 5, 500  # characters; of a longer text only such stretches are counted
_TERMS = 20
_SKETCH = 48
_END = 1_200  # bytes; a longer text is sketched by its two ends
_CROWDING = 0.1  # of all words
_LEAST_REPEATS = 20
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
# A text is cut wherever two bytes of a fixed set meet. So an edit disturbs only its own snippet,
# of some five words, in any script.
_CUTS = bytes(0 if byte % 5 == 0 else byte for byte in range(256))


def read_words(detail: Detail, text: str, title: str) -> bool:
    """Fills in what the text tells. Returns whether one word seems to crowd it."""
    plain = simplified(text)
    data = plain.encode()
    detail.text_hash, detail.sketch = xxh3_64_intdigest(data), _sketch(data)
    sample, detail.words = _sample(plain)
    detail.opening = " ".join(sample[:OPENING])[:_STRETCH]
    unspaced = 0 if plain.isascii() else sum(map(len, UNSPACED.findall(plain)))
    if unspaced > detail.words:
        detail.words += unspaced // 2  # where words cannot be told apart, there are no terms
        return False
    named = telling_words(title[:300])
    unheaded = [word for word in named if stem(word) not in detail.headings]
    if 2 * len(unheaded) >= len(named):  # else the headings have borne the title out
        detail.unsaid = tuple([word for word in unheaded if stem(word) not in plain])
    counts = Counter(sample)
    repeated = [word for word, count in counts.items() if count > 1 and word not in STOP_WORDS]
    repeated.sort(key=counts.__getitem__, reverse=True)
    terms = list(islice(filter(_is_term, repeated[: 2 * _TERMS]), _TERMS))
    detail.terms, detail.counts = " ".join(terms), tuple(map(counts.__getitem__, terms))
    return bool(terms) and detail.counts[0] > _CROWDING / 2 * len(sample)


def crowding_word(prose: str, terms: str) -> tuple[str, int] | None:
    """A term with its count, if it is far more frequent than prose allows."""
    words = simplified(prose).split()
    term = max(terms.split()[:3], key=words.count)
    count = words.count(term)
    return (term, count) if count >= max(_LEAST_REPEATS, _CROWDING * len(words)) else None


@lru_cache(10_000)
def _is_term(word: str) -> bool:
    return 3 <= len(word) <= 40 and _TWO_LETTERS.search(word) is not None


def _sample(plain: str) -> tuple[list[str], int]:
    """The words to count, and how many the text has: exactly if it is short, else roughly."""
    if len(plain) <= _STRETCHES * _STRETCH:
        words = plain.split()
        return words, len(words)
    step = len(plain) // _STRETCHES
    words = " ".join([plain[n * step : n * step + _STRETCH] for n in range(_STRETCHES)]).split()
    cut = _STRETCHES - 1  # about so many words are counted in both their halves
    return words, round(max(len(words) - cut, 1) * step / _STRETCH)


def _sketch(data: bytes) -> bytes:
    ends = data[:_END] + data[_END:][-_END:]
    snippets = ends.translate(_CUTS, b" ").split(b"\0\0")
    return array("I", sorted(set(map(crc32, snippets)))[:_SKETCH]).tobytes()
