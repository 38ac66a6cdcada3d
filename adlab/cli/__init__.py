"""The `adlab` command. Each subcommand imports what it needs when it runs, so that the others start quickly."""

import sys

import typer

from adlab.cli import benchmarks, dashboard, experiments, lessons, looking
from adlab.core.errors import AdlabError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(dashboard.serve)
app.command()(experiments.run)
app.command()(experiments.score)
app.command()(looking.inspect)
app.command("list")(looking.list_keys)
app.command()(lessons.check_lessons)
app.command()(lessons.exercises)
app.command()(benchmarks.benchmark)
app.command()(benchmarks.download)


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="adlab")
    except (AdlabError, OSError) as error:
        sys.exit(f"adlab: {error}")
