"""The images and videos in a page's content."""

import re

from turbohtml import Element

_LAZY = ("data-src", "data-lazy-src", "data-original", "data-lazy", "src")
_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:\s+(\d+(?:\.\d+)?)[wx]\s*(?:,|$)|,\s|\s*$)")


def image_of(img: Element) -> str:
    """The address of the image that a visitor ends up seeing, as written; "" if it has none."""
    for name in _LAZY:
        if (source := (img.attr(name) or "").strip()) and not source.startswith("data:"):
            return source
    srcset = (img.attr("data-srcset") or img.attr("srcset") or "")[:4_000]
    candidates = [] if srcset.startswith("data:") else _CANDIDATE.findall(srcset)
    return str(max(candidates, key=lambda found: float(found[1] or 1), default=("",))[0])
