"""`ctxcap leaderboard`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..benchmark.commands import PATH, scoring_options


@click.group()
def leaderboard() -> None:
    """Rank systems."""


@leaderboard.command()
@click.argument("entries", type=PATH, nargs=-1, required=True)
@scoring_options
def build(entries: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Score prediction files, or all of those in a folder, and print them ranked by the first metric."""
    from .ranking import build_leaderboard

    board = build_leaderboard(entries, **options)
    click.echo(json.dumps(asdict(board)) if as_json else str(board))


COMMANDS = (leaderboard,)
