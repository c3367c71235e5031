"""Find a site's pages and publish a sitemap that is valid and truthful."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from sitemill.api.audit import audit as audit
    from sitemill.api.build import build as build
    from sitemill.api.check import check as check
    from sitemill.api.coverage import coverage as coverage
    from sitemill.api.diff import diff as diff
    from sitemill.api.init import init as init
    from sitemill.api.read import read_sitemap as read_sitemap
    from sitemill.api.robots import try_robots as try_robots
    from sitemill.api.robots import write_robots as write_robots
    from sitemill.api.submit import submit as submit
    from sitemill.api.verify import verify as verify
    from sitemill.api.why import why as why
    from sitemill.api.write import write_sitemap as write_sitemap
    from sitemill.formats.robots.matcher import Robots as Robots
    from sitemill.model.entry import Alternate as Alternate
    from sitemill.model.entry import Entry as Entry
    from sitemill.model.entry import Image as Image
    from sitemill.model.entry import News as News
    from sitemill.model.entry import Video as Video
    from sitemill.model.errors import IncompleteError as IncompleteError
    from sitemill.model.errors import SettingsError as SettingsError
    from sitemill.model.errors import SitemillError as SitemillError
    from sitemill.model.finding import Finding as Finding
    from sitemill.model.report import NotPublishedError as NotPublishedError
    from sitemill.model.report import Report as Report

# Each name is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "api.audit": ["audit"],
    "api.build": ["build"],
    "api.check": ["check"],
    "api.coverage": ["coverage"],
    "api.diff": ["diff"],
    "api.init": ["init"],
    "api.read": ["read_sitemap"],
    "api.robots": ["try_robots", "write_robots"],
    "api.submit": ["submit"],
    "api.verify": ["verify"],
    "api.why": ["why"],
    "api.write": ["write_sitemap"],
    "formats.robots.matcher": ["Robots"],
    "model.entry": ["Alternate", "Entry", "Image", "News", "Video"],
    "model.errors": ["IncompleteError", "SettingsError", "SitemillError"],
    "model.finding": ["Finding"],
    "model.report": ["NotPublishedError", "Report"],
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"sitemill.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'sitemill' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
