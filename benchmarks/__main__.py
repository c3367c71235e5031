"""Runs the jobs, and prints a Markdown table."""

import inspect
import os
import platform

import click

import sitemill
from benchmarks import dashboard_jobs, list_jobs, peers, site_jobs
from benchmarks.measure import MB, BenchmarkError, Figures, Row, measure

JOBS = {
    name.replace("_", "-"): job
    for module in (site_jobs, list_jobs, dashboard_jobs)
    for name, job in vars(module).items()
    if inspect.isgeneratorfunction(job) and not name.startswith("_")
}
USUAL = [name for name in JOBS if not name.startswith("huge-")]
COLUMNS = "Job", "Time", "Beside", "Its time", "Ratio", "At most", "Memory", "Its memory", "State"


@click.command(epilog="\b\n" + "\n".join(f"{name:14} {job.__doc__}" for name, job in JOBS.items()))
@click.argument("jobs", nargs=-1, type=click.Choice(list(JOBS)), metavar="[JOB]...")
@click.option(
    "--scale", type=click.FloatRange(0.001), default=1.0, help="0.1 for a tenth of the size."
)
@click.option("--runs", type=click.IntRange(1), default=3, help="Take the best of so many [3].")
def main(jobs: tuple[str, ...], scale: float, runs: int) -> None:
    """Time sitemill beside other tools, and verify what each produced.

    The huge jobs run only when named. Targets are meant for the full size.
    """
    _print_row(*COLUMNS)
    _print_row(*("---" if column in ("Job", "Beside") else "--:" for column in COLUMNS))
    failed = []
    for name in jobs or USUAL:
        try:
            for row in JOBS[name](scale):
                _print_row(*_cells(row, *measure(row, runs)))
        except BenchmarkError as error:
            click.echo(f"{name}: {error}", err=True)
            failed.append(name)
    tools = {
        "sitemill": sitemill.__version__,
        "Python": platform.python_version(),
        **peers.versions,
    }
    click.echo(
        f"\nBest of {runs}, whole process, on {os.cpu_count()} {platform.machine()} cores. "
        "The dashboard is timed once. Memory is the peak of all a command's processes together. "
        + ", ".join(f"{tool} {version}" for tool, version in tools.items())
        + "."
    )
    if failed:
        raise click.ClickException(f"These jobs failed: {', '.join(failed)}")


def _cells(row: Row, ours: Figures, other: Figures) -> list[str]:
    ratio, megabytes = ours.seconds / other.seconds, ours.memory / MB
    limits = (row.ratio, ratio, "×"), (row.megabytes, megabytes, " MB")
    targets = [
        f"{limit}{unit}" + (" **missed**" if found > limit else "")
        for limit, found, unit in limits
        if limit
    ]
    times = [f"{ours.seconds:.2f} s", other.name, f"{other.seconds:.2f} s", f"{ratio:.2f}×"]
    sizes = [
        f"{size / MB:,.{size < 10 * MB:d}f} MB" if size else ""
        for size in (ours.memory, other.memory, ours.state)
    ]
    return [row.title, *times, ", ".join(targets), *sizes]


def _print_row(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
