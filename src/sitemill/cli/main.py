"""The entry point: finds the subcommand, and turns errors into messages and exit codes."""

import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from sitemill import __version__
from sitemill.cli.console import say
from sitemill.model.errors import SitemillError

COMMANDS = "build why diff read check robots audit submit verify coverage serve init".split()


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"sitemill.cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            meant = get_close_matches(args[0], COMMANDS, 1) or ["build SOURCE"]
            ctx.fail(f"No such command. Did you mean `sitemill {meant[0]}`?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        gc.set_threshold(50_000)  # a batch of rows is then gone before the collector looks at it
        try:
            return super().invoke(ctx)
        except SitemillError as error:
            say(f"Error: {error}", "red")
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # click ends quietly
        except (OSError, MemoryError) as error:
            say(
                f"Error: {str(error) or 'Out of memory'}. Mend that and run the command again.",
                "red",
            )
            ctx.exit(SitemillError.exit_code)
        except KeyboardInterrupt:
            say("Stopped. Nothing was lost: run the command again to go on.")
            ctx.exit(130)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="sitemill")
def main() -> None:
    """Find a site's pages, publish a truthful sitemap, and see what search engines make of it.

    Start with: sitemill build https://example.com
    """
