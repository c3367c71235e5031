"""What the dashboard shows and stores."""

from typing import Literal

from msgspec import Struct

from sitemill.model.report import Outcome

Order = Literal["url", "lastmod", "priority"]
LISTED, LEFT_OUT = "listed", "left-out"  # with each Reason, what the table can be narrowed to


class Edit(Struct):
    loc: str
    exclude: bool = False
    changefreq: str | None = None
    priority: str | None = None
    waiting: bool = False  # for a build to publish it

    @property
    def sets_anything(self) -> bool:
        return bool(self.exclude or self.changefreq or self.priority)


class Schedule(Struct):
    hours: int = 0  # between builds; 0 is off
    submit: bool = False
    tried: str | None = None  # when it last started one


class Run(Struct):
    id: int
    at: str
    outcome: Outcome
    listed: int
    added: int
    changed: int
    removed: int


class Search(Struct):
    """A stretch of the URL table. It starts after the place `after`, or ends before `before`."""

    words: str = ""
    status: str = ""
    folder: str = ""
    order: Order = "url"
    descending: bool = False
    after: int | None = None
    before: int | None = None


class UrlRow(Struct):
    loc: str
    title: str | None
    reason: str | None
    lastmod: str | None
    changefreq: str | None
    priority: str | None


class Found(Struct):
    """`previous` and `next` are the places from which the search goes on, if it can."""

    rows: list[UrlRow]
    previous: int | None
    next: int | None
    cut_short: bool  # time ran out before the stretch was full


class Branch(Struct):
    """A folder with the listed URLs at and below it, or a single page."""

    path: str
    urls: int
    children: list["Branch"] = []
