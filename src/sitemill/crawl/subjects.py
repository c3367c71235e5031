"""Where in a path a word such as "delete" or "login" is a page's subject, and not a command."""

import re

# Anywhere below these, a word is explained.
_MANUAL = re.compile(
    r"""(?:^|-)(?:docs?|documentation|reference|ref|api|manuals?|man\d?|guides?|handbook|help
      |faqs?|kb|knowledge-?base|how-?to|tutorials?|learn|lessons|examples
      |commands?|cli|methods|functions|statements|stdlib|components|patterns|guidelines
      |v?\d+\.\d[\d.]*|latest|stable)$""",
    re.X,
)
# Right below these, a word is the name of something.
_CATALOGUES = frozenset(
    """wiki tag tags tagged category topic topics glossary dictionary thesaurus define words r
    feature features blog news article articles stories posts pages collections product products
    services projects books films movies songs albums games artist band author companies titles
    templates politics parties fashion beauty style women men magazine trends sql""".split()
)
_LANGUAGE = re.compile(r"[a-z][a-z](?:-[a-z][a-z])?")
YEAR = re.compile(r"(?:19|20)\d\d")


def is_in_manual(before: list[str]) -> bool:
    """`before` holds the segments that lead to the word. A slug at its end names a record."""
    if before and "-" in before[-1]:
        before = before[-1:]
    return any(map(_MANUAL.search, before))


def is_a_name(before: list[str]) -> bool:
    return bool(before) and before[-1] in _CATALOGUES


def is_at_the_top(before: list[str]) -> bool:
    return not before or (len(before) == 1 and _LANGUAGE.fullmatch(before[0]) is not None)


def is_dated(before: list[str]) -> bool:
    """Whether the word stands where a post's slug does, as in /2024/05/reply/."""
    return re.search(rf"/{YEAR.pattern}(?:/\d\d){{1,2}}$", "/" + "/".join(before)) is not None
