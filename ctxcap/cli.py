"""The command line, assembled from the commands that each part owns."""

import atexit
import gc
import io
import logging
import sys
from pathlib import Path

import click

from . import __version__
from .benchmark.commands import COMMANDS as BENCHMARK
from .benchmark.errors import InputError
from .benchmark.install import NotInstalledError, naming_what_to_install
from .benchmark.options import PATH
from .benchmark.output.display import printable


class _ScoringFirst(click.Group):
    """Starts with the benchmark's commands alone. Importing the other parts would add a tenth to `score`'s time."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self._add_other_parts()
        return super().get_command(ctx, cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        self._add_other_parts()
        return super().list_commands(ctx)

    def _add_other_parts(self) -> None:
        from .baselines.commands import COMMANDS as BASELINES
        from .builders.commands import COMMANDS as BUILDERS
        from .leaderboard.commands import leaderboard

        leaderboard.add_command(controls)
        for command in (*BUILDERS, *BASELINES, leaderboard):
            self.add_command(command)


@click.group(cls=_ScoringFirst, commands=BENCHMARK, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ctxcap")
def cli() -> None:
    """Datasets and a benchmark for video captions that need background knowledge."""


@cli.command()
@click.option("--out", type=PATH, default="ctxcap-demo", show_default=True, help="The folder to work in.")
@click.option("--offline", is_flag=True, help="Download no model: go without features, knowledge and training.")
def demo(out: Path, offline: bool) -> None:
    """Build, train, predict, score and rank on two small invented samples."""
    from .demo import run_demo

    run_demo(out, offline=offline, show=lambda part: click.echo(f"{part}\n"))


@click.command()
@click.argument("board", type=PATH)
@click.option("--dataset", type=PATH, required=True, help="The dataset that the board is pinned to.")
def controls(board: Path, dataset: Path) -> None:
    """Put the task's controls on BOARD, which shows them apart and gives them no rank."""
    from .controls import add_controls

    for folder in add_controls(board, dataset):
        click.echo(f"Wrote {folder}.")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("Warning: " if record.levelno >= logging.WARNING else "") + printable(record.getMessage())


def main() -> None:
    # Looking for cycles among the imported modules, often and again at the end, takes a tenth of a short command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a heading's accent must not crash an ASCII terminal
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.getLogger("ctxcap").addHandler(handler)
    logging.getLogger("ctxcap").setLevel(logging.INFO)
    logging.getLogger("ctxcap").propagate = False  # some libraries give the root logger a handler
    try:
        with naming_what_to_install():
            cli(prog_name="ctxcap")
    except (InputError, NotInstalledError) as error:
        sys.exit("\n".join(map(printable, f"Error: {error}".split("\n"))))
    except OSError as error:
        sys.exit(f"Error: {error}. Check the path, its permissions and the free disk space.")
