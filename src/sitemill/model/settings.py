"""Every setting. One name serves sitemill.toml, the library and (with dashes) the command."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from sitemill.model.engine_settings import Bing, Google, IndexNow, WebSub
from sitemill.model.entry import Changefreq
from sitemill.model.finding import Severity

MAX_URLS = 50_000
MAX_BYTES = 52_428_800

Count = Annotated[int, Meta(ge=1)]
Priority = Annotated[float, Meta(ge=0, le=1)]


class Section(Struct, forbid_unknown_fields=True, kw_only=True):
    """A table of the settings file."""


class Rule(Section):
    """For each field, the first matching rule that sets it wins."""

    match: str | None = None  # a glob
    regex: str | None = None
    include: bool = False
    exclude: bool = False
    lastmod: Any = None
    changefreq: Changefreq | None = None
    priority: Priority | None = None
    section: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_-]*\Z")] | None = None


class Url(Section):
    """One URL set by hand: listed even if no source has it, with these values."""

    loc: str
    lastmod: Any = None
    changefreq: Changefreq | None = None
    priority: Priority | None = None


class RobotsGroup(Section):
    """One group of the robots.txt that `robots write` generates."""

    agents: list[str] = field(default_factory=lambda: ["*"])
    allow: list[str] = []
    disallow: list[str] = []
    crawl_delay: float | None = None


class Audit(Section):
    skip: list[str] = []  # rule names
    skip_paths: dict[str, list[str]] = {}  # a glob, and the rules that are off there ("*" for all)
    fail_on: Severity = "error"
    external: bool = False  # also fetch links to other sites


class Settings(Section):
    config: Path | None = None  # the file that these were read from

    # Where URLs come from
    sources: list[str] = []
    query: str | None = None  # SQL, for database sources
    date_order: Literal["dmy", "mdy"] | None = None
    encoding: str | None = None  # of list files, where it cannot be told from the bytes
    urls: list[Url] = []
    mounts: dict[str, str] = {}  # a folder source, and its address if that is not `base_url`
    index_files: list[str] = []  # more names, like index.html, that stand for their folder

    # What is listed
    base_url: str | None = None
    include: list[str] = []
    exclude: list[str] = []
    rules: list[Rule] = []
    auto_priority: bool = False
    auto_changefreq: bool = False

    # Fetching
    concurrency: Annotated[int, Meta(ge=1, le=256)] | None = None  # None adapts to the server
    max_pages: Count | None = None
    max_depth: Annotated[int, Meta(ge=0)] | None = None
    timeout: Annotated[float, Meta(gt=0)] = 30.0  # seconds for a whole request
    user_agent: str | None = None
    auth: str | None = None  # "user:password"; also SITEMILL_AUTH
    headers: dict[str, str] = {}
    proxy: str | None = None
    ca_file: Path | None = None
    render: bool = False
    chromium: Path | None = None
    cluster: str | None = None

    # Reading pages
    content: str | None = None  # CSS selector of the main content
    ignore: list[str] = []  # CSS selectors of parts that change by themselves
    images: bool = False
    videos: bool = False
    news: bool = False
    hreflang: bool = False

    # What is written
    output: str | None = None  # a folder, or an fsspec URL
    sitemap_url: str | None = None  # the public address of the output, if not `base_url`
    gzip: bool = False
    max_urls: Annotated[int, Meta(ge=1, le=MAX_URLS)] = MAX_URLS
    max_bytes: Annotated[int, Meta(ge=1_024, le=MAX_BYTES)] = MAX_BYTES
    extra_sitemaps: list[str] = []  # other people's sitemaps to name in the index
    also_as: Annotated[str, Meta(pattern=r"^\w[\w.-]*\Z")] | None = None  # a copy of sitemap.xml
    per_host: bool = False
    recent: Count | None = None  # days that sitemap-recent.xml covers
    text: bool = False
    feed: bool = False
    html: bool = False
    html_template: Path | None = None
    robots: bool = False  # add our Sitemap line to the output's robots.txt
    robots_groups: list[RobotsGroup] = []
    state: Path | None = None

    # Search engines
    indexnow: IndexNow | None = None
    google: Google | None = None
    bing: Bing | None = None
    websub: WebSub | None = None
    ping: list[str] = []  # endpoints that take ?sitemap=
    logs: list[str] = []  # access logs, for `coverage`

    audit: Audit = field(default_factory=Audit)
