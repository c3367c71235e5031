"""Words, as the audit compares them."""

import re
from string import punctuation, whitespace

UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")

# Those of other languages are frequent on every page, and so weigh nothing against the site.
STOP_WORDS = frozenset(
    """a about above after again all also although always am an and another any are as at be
    because been before being below between both but by can cannot could did do does doing don
    down during each either else even ever every few for from further get got had has have having
    he her here hers him his how however i if in into is isn it its itself just like ll make many
    may me might more most much must my need new no nor not now of off often on once one only or
    other others otherwise our out over own per rather re s same see shall she should since so some
    still such t than that the their them then there these they this those though through thus to
    too two under unless until up upon us use used uses using ve very via was way we well were what
    when where whether which while who whom whose why will with within without would yet you
    your""".split()
)

_MARKS = (punctuation.replace("_", "") + whitespace).encode()
_SIMPLER_ASCII = bytes.maketrans(_MARKS, b" " * len(_MARKS)).lower()
_OTHER_MARKS = re.compile(
    r"[\u00a0-\u00bf\u2000-\u200b\u2010-\u2bff\u3000-\u303f\ue000-\uf8ff\uff01-\uff0f]"
)


def simplified(text: str) -> str:
    """The text in lower case, with spaces for its punctuation."""
    if not text.isascii():
        text = _OTHER_MARKS.sub(" ", text).lower()
    return text.encode(errors="replace").translate(_SIMPLER_ASCII).decode()


def telling_words(text: str) -> list[str]:
    """The words of a short text that say something of its subject."""
    words = simplified(text).split()
    return [w for w in words if len(w) > 2 and w not in STOP_WORDS and not w.isdigit()]


def stem(word: str) -> str:
    """A word less its ending, roughly: what its other forms are likely to contain."""
    return word[: max(4, len(word) - 3)]
