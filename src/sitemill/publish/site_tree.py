"""Pages arranged as their addresses nest, under names that people can read."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import unquote

from msgspec import Struct

Page = tuple[str, str | None]  # address and title

_MAX_DEPTH = 6
_PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp)\Z", re.I)
_TITLE_SUFFIX = re.compile(r"(.+) (?:[|·•»/\u2013\u2014-]|::) (.+)")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_NUMBER = re.compile(r"([0-9]+)")


class Node(Struct):
    """A page, a folder of pages, or both. A mere folder has no `url`."""

    title: str
    url: str | None
    children: list["Node"]


class _Folder(Struct):
    page: Page | None = None
    inside: dict[str, "_Folder"] = {}


def site_name(pages: Sequence[Page]) -> str | None:
    """The ending that most titles share, as "Acme" in "Prices | Acme"."""
    titles = [_one_line(title) for _, title in pages if title]
    endings = Counter(match[2] for title in titles if (match := _TITLE_SUFFIX.fullmatch(title)))
    for ending, count in endings.most_common(1):
        if count > 1 and count * 2 >= len(titles):
            return ending
    return None


def tree(pages: Sequence[Page], base_url: str, site: str) -> list[Node]:
    """The top level, home page first. Titles lose the ending `site`."""
    root = _Folder()
    for page in pages:
        *parents, name = _steps(page[0].removeprefix(base_url))
        folder = root
        for parent in parents:
            folder = folder.inside.setdefault(parent, _Folder())
        while folder.inside.setdefault(name, _Folder()).page:  # as /a beside /a/
            name += " "
        folder.inside[name].page = page
    return _nodes(root, site)


def _steps(address: str) -> list[str]:
    path, _, query = address.partition("?")
    path = path.split("://")[-1]  # another host's pages go under its name
    steps = [step for step in _PAGE_SUFFIX.sub("", path).split("/", _MAX_DEPTH) if step]
    if steps[-1:] == ["index"]:
        steps.pop()
    return [*steps, query] if query else steps or [""]


def _nodes(folder: _Folder, site: str) -> list[Node]:
    nodes = []
    for step in sorted(folder.inside, key=_in_natural_order):
        child = folder.inside[step]
        url, title = child.page or (None, None)
        children = [_shortened(node) for node in _nodes(child, site)] if child.inside else []
        nodes.append(Node(_own_title(title or "", site) or _readable(step), url, children))
    return nodes


def _shortened(node: Node) -> Node:
    """Skips a folder that holds one thing only, as most days do in /2024/05/06/post."""
    if node.url or len(node.children) > 1:
        return node
    only = node.children[0]
    return only if only.url else Node(f"{node.title} / {only.title}", None, only.children)


def _own_title(title: str, site: str) -> str:
    title = _one_line(title)
    match = _TITLE_SUFFIX.fullmatch(title)
    return match[1] if match and match[2] == site else "" if title == site else title


def _readable(step: str) -> str:
    words = _one_line(re.sub(r"[-_+]", " ", unquote(step))) or step.strip() or "Home"
    return words[0].upper() + words[1:]


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _in_natural_order(step: str) -> list[str | int]:
    """Puts part-2 before part-10."""
    return [int(part) if n % 2 else part for n, part in enumerate(_NUMBER.split(step.lower()))]
