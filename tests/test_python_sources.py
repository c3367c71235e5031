"""Entries from a program, and from a real Django project."""

import re
import subprocess
import sys
from collections import namedtuple
from datetime import date
from pathlib import Path, PurePosixPath

import pytest
from lxml import etree

import sitemill
from sitemill import Entry, SettingsError
from tests.support import published
from tests.support.needs import PROJECT

SITE = "https://example.com"
DAY = date(2024, 3, 25)
EXAMPLES = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/django.md").read_text("utf-8"), re.S)


def dates(source):
    sitemill.write_sitemap(source, base_url=SITE)
    return published.values("lastmod", without=SITE)


def test_the_documented_example_runs():
    exec(EXAMPLES[1], {})
    assert published.values("lastmod", "public", SITE) == {
        "/": None,
        "/gloves": "2025-01-09",
        "/hats": "2025-03-01",
        "/scarves": "2025-02-14",
    }
    assert f"{SITE}/img/hat.jpg" in Path("public/sitemap.xml").read_text()


@pytest.mark.parametrize(
    "source",
    [
        Entry("/a", DAY),
        {"/a": DAY},
        {"loc": "/a", "lastmod": DAY},
        [namedtuple("Row", "id updated url")(1, DAY, "/a")],
        iter([{"URL": "/a", "Last modified": "25/03/2024"}]),
    ],
)
def test_an_entry_may_take_many_shapes(source):
    assert dates(source) == {"/a": "2024-03-25"}


def test_build_merges_entries_with_other_sources():
    Path("urls.txt").write_text("/a\n/b\n")
    sitemill.build("urls.txt", iter([Entry("/a", DAY), {"url": "/c"}]), base_url=SITE)
    assert published.values("lastmod", without=SITE) == {"/a": "2024-03-25", "/b": None, "/c": None}


def test_a_lone_string_is_one_url_and_a_path_object_is_a_path():
    assert dates(f"{SITE}/a") == dates([PurePosixPath("a")]) == {"/a": None}


@pytest.mark.parametrize("source", [7, b"/a", [object()], [1, 2], [{"name": "Hat"}]])
def test_what_holds_no_url_is_refused(source):
    with pytest.raises(SettingsError, match=r"Give an iterable|needs the key"):
        dates(source)


DJANGO = {
    "blog/models.py": """
from django.db import models
from django.urls import reverse

class Post(models.Model):
    updated = models.DateTimeField()

    def get_absolute_url(self):
        return reverse("post", args=[self.pk])
""",
    "blog/sitemaps.py": """
from django.contrib.sitemaps import GenericSitemap, Sitemap
from django.urls import reverse
from blog.models import Post

class Posts(Sitemap):
    changefreq, limit = "weekly", 100

    def items(self):
        return Post.objects.filter(pk__lte=250).order_by("?")

    def lastmod(self, post):
        return post.updated

    def priority(self, post):
        return post.pk % 10 / 10

class Pages(Sitemap):
    i18n = alternates = x_default = True
    limit = 1

    def items(self):
        return ["about"]

    def location(self, name):
        return reverse(name)

rest = {"queryset": Post.objects.filter(pk__gt=250).order_by("pk"), "date_field": "updated"}
sitemaps = {"posts": Posts, "pages": Pages(), "rest": GenericSitemap(rest, priority=0.6)}
""",
    "mysite/urls.py": """
from django.conf.urls.i18n import i18n_patterns
from django.urls import path

urlpatterns = [
    path("posts/<int:pk>/", print, name="post"),
    *i18n_patterns(path("about/", print, name="about"), prefix_default_language=False),
]
""",
    "blog/management/commands/sitemap.py": EXAMPLES[0],
    "check.py": """
from datetime import UTC, datetime
from django.contrib.sitemaps.views import sitemap
from django.core.management import call_command
from django.test import RequestFactory
from blog.models import Post
from blog.sitemaps import Pages, Posts, sitemaps

call_command("migrate", run_syncdb=True)
Post.objects.bulk_create(Post(updated=datetime(2024, 3, 25, tzinfo=UTC)) for _ in range(260))
call_command("sitemap")
Posts.limit = Pages.limit = 1000
request = RequestFactory().get("/", secure=True, headers={"host": "example.com"})
open("own.xml", "wb").write(sitemap(request, sitemaps).render().content)
""",
}


def described(url):
    lastmod, changefreq, priority = (
        url.findtext(published.NS + name) for name in ("lastmod", "changefreq", "priority")
    )
    links = {(link.get("hreflang"), link.get("href")) for link in url.iterfind("{*}link")}
    return url.findtext(f"{published.NS}loc"), lastmod and lastmod[:10], changefreq, priority, links


def test_django_sitemaps_give_what_djangos_own_view_gives():
    subprocess.run([sys.executable, "-m", "django", "startproject", "mysite", "."], check=True)
    for name, text in DJANGO.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    with open("mysite/settings.py", "a") as settings:
        settings.write(
            "INSTALLED_APPS += ['blog', 'django.contrib.sitemaps']\nALLOWED_HOSTS = ['*']\n"
            "LANGUAGE_CODE = 'en'\nLANGUAGES = [('en', 'English'), ('de', 'German')]\n"
        )
    run = [sys.executable, "manage.py", "shell", "-c", "import check"]
    subprocess.run(run, check=True)
    own = sorted(map(described, etree.parse("own.xml").getroot()))
    assert sorted(map(described, published.elements("public"))) == own
    assert len(own) == 262 and len(own[0][-1]) == 3
    published.assert_valid("public")
