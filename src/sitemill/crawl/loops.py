"""Redirects that lead to no page."""

from sitemill.net.client import MAX_REDIRECTS

NEVER_ENDS = "its redirects never end; if it wants a cookie, send one with --header"


def endless(redirects: dict[str, str]) -> set[str]:
    """The URLs that redirect to themselves, into a loop, or further than anyone follows."""
    reached = redirects
    for _ in range(MAX_REDIRECTS):
        reached = {loc: redirects[at] for loc, at in reached.items() if at in redirects}
    return set(reached)
