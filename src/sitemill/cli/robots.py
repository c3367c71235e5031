"""`sitemill robots test` and `sitemill robots write`."""

import os
import sys
from typing import Any

import click

from sitemill.cli import options
from sitemill.cli.console import say, show, show_json, warn


@click.group()
def robots() -> None:
    """Test URLs against robots.txt, or write one."""


@robots.command("test")
@click.argument("targets", nargs=-1, required=True, metavar="URL...")
@click.option("--robots", "file", metavar="FILE|URL", help="Ask this file [default: the site's].")
@click.option("--agent", default="Googlebot", show_default=True, help="The crawler's name.")
@click.option(
    "--expect",
    type=click.Choice(["allowed", "blocked"]),
    help="Exit 1 unless every URL gets this verdict.",
)
@click.option("--base-url", metavar="URL", help="The site that paths belong to.")
@options.config
@options.fetching
@options.as_json
def try_urls(
    targets: tuple[str, ...], file: str | None, expect: str | None, as_json: bool, **given: Any
) -> None:
    """Say whether each URL or path may be fetched, and which line decides.

    The first argument may be a robots.txt to ask; `-` reads URLs from standard input.
    """
    from sitemill.api.robots import try_robots

    if file is None and len(targets) > 1 and _is_robots_file(targets[0]):
        file, targets = targets[0], targets[1:]
    urls = [url for target in targets for url in (_piped() if target == "-" else [target])]
    trial = try_robots(*urls, robots=file, **options.given(given))
    warn(trial.warnings)
    if as_json:
        show_json(trial)
    else:
        for verdict in trial.verdicts:
            word, color = ("allowed", "green") if verdict.allowed else ("blocked", "red")
            cause = f"line {verdict.line}: {verdict.rule}" if verdict.line else "no rule applies"
            show(f"{word}  {verdict.url}  ({cause})", color)
    if expect and any(verdict.allowed != (expect == "allowed") for verdict in trial.verdicts):
        sys.exit(1)


@robots.command()
@options.output
@options.base_url
@click.option("--force", is_flag=True, help="Replace a robots.txt that is there.")
@options.dry_run
@options.config
@options.as_json
def write(as_json: bool, **given: Any) -> None:
    """Write robots.txt from the [[robots_groups]] of the settings, with the Sitemap line."""
    from sitemill.api.robots import write_robots

    written = write_robots(**options.given(given))
    warn(written.warnings)
    if as_json:
        show_json(written)
    elif given["dry_run"]:
        show(written.text.rstrip("\n"))
    else:
        say(f"Wrote {written.path}." if written.changed else f"{written.path} is up to date.")


def _is_robots_file(target: str) -> bool:
    return target.endswith(".txt") and (target.endswith("robots.txt") or os.path.isfile(target))


def _piped() -> list[str]:
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    return [line for line in text.splitlines() if line.strip()]
