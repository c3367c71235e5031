"""The manual against the code. UPDATE_DOCS=1 rewrites the pages that are generated."""

import os
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from msgspec import inspect

import sitemill
from sitemill.api.settings import load_settings
from sitemill.cli.main import main
from sitemill.model.settings import Settings
from tests.support.needs import PROJECT
from tests.support.published import locs, values

DOCS = PROJECT / "docs"
PAGES = [PROJECT / "README.md", *sorted(DOCS.glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

COMMANDS = """\
# Commands

This page is generated from `--help`. [Exit codes](building.md#exit-codes) are the same for every
command.
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def quoted(text):
    return set(re.findall(r"`(\w+)`", text))


def commands(command=main, parent=None, name="sitemill"):
    context = click.Context(command, parent, name, terminal_width=100, **main.context_settings)
    yield context
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, child), context, child)


def setting_names(kind):
    for field in getattr(kind, "fields", ()):
        yield field.name
        yield from setting_names(field.type)
    for inner in (*getattr(kind, "types", ()), getattr(kind, "item_type", None)):
        yield from setting_names(inner) if inner else ()


def test_the_command_reference_is_current():
    text = COMMANDS + "".join(
        f"\n## {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
        for context in list(commands())[1:]
    )
    if os.environ.get("UPDATE_DOCS"):
        (DOCS / "commands.md").write_text(text, "utf-8")
    assert (DOCS / "commands.md").read_text("utf-8") == text


def test_the_settings_reference_has_every_setting_and_no_other():
    text = (DOCS / "settings.md").read_text("utf-8")
    assert set(setting_names(inspect.type_info(Settings))) <= quoted(text)
    source = "".join(path.read_text("utf-8") for path in (PROJECT / "src").rglob("*.py"))
    variables = {*re.findall(r"SITEMILL_[A-Z_]*[A-Z]", source), "NO_COLOR"}
    first_column = quoted(" ".join(re.findall(r"^\|(.*?)\|", text, re.M)))
    assert first_column == {*Settings.__struct_fields__, *variables}


def test_the_library_reference_has_every_public_name():
    names = quoted((DOCS / "library.md").read_text("utf-8"))
    assert {*sitemill.__all__, *sitemill.Report.__struct_fields__} - {"Robots"} <= names
    assert all(getattr(sitemill, name) for name in sitemill.__all__)


def test_the_library_examples_run():
    exec("\n".join(blocks(DOCS / "library.md", "python")), {})
    assert len(locs("public")) == 3


def test_the_readmes_first_command_builds_a_sitemap(cli):
    shutil.copytree(PROJECT / "examples", "examples", ignore=shutil.ignore_patterns("sitemap*"))
    command = blocks(PAGES[0], "sh")[0].partition("&& sitemill ")[2]
    result = cli(*shlex.split(command))
    assert (result.exit_code, result.stderr) == (0, "")
    assert "https://example.com/" in locs("examples/site")


def test_the_blog_rules_do_what_they_say():
    Path("sitemill.toml").write_text(blocks(DOCS / "building.md", "toml")[0])
    sitemill.build(
        ["/", "/feed/", "/2025/03/", "/2025/03/post/", "/tag/a/"], config="sitemill.toml"
    )
    assert values("priority", without="https://example.com") == {
        "/": "0.8",
        "/feed/": "0.8",
        "/2025/03/": "0.6",
        "/2025/03/post/": "0.4",
        "/offer.html": "0.4",
    }


def test_every_settings_example_loads():
    examples = [example for page in PAGES for example in blocks(page, "toml")]
    assert len(examples) > 5
    for example in examples:
        Path("sitemill.toml").write_text(example, "utf-8")
        assert load_settings("sitemill.toml") != Settings(config=Path("sitemill.toml").absolute())


@each_page
def test_every_option_in_an_example_exists(page):
    options = {
        context.command_path: {
            name
            for option in context.command.params
            for name in option.opts + option.secondary_opts
        }
        for context in commands()
    }
    text = page.read_text("utf-8").replace("\\\n", " ")
    for command, rest in re.findall(r"\b(sitemill (?:robots \w+|\w+)) ([^`|#\n]*)", text):
        if command in options:
            assert set(re.findall(r"(?<!\S)--[a-z][a-z-]*", rest)) <= options[command], command


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
