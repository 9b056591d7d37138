"""`ctxcap leaderboard`."""

import json
from pathlib import Path
from typing import Any

import click

from ..benchmark.commands import scoring_options
from ..benchmark.formats.options import prediction_column_options, wrapping_options
from ..benchmark.options import PATH, allow_leaks_option, option_group, overwrite_option
from ..benchmark.output.display import text_table
from .tracks import EXTRA_INPUTS

_VISIBILITY = {
    True: "It is open: its site shows the references.",
    False: "It is hidden: its site gives only totals.",
}
_SETTINGS = option_group(
    click.option("--title", help="The site's title."),
    click.option("--notice", help="A remark to head the site."),
    click.option(
        "--open/--hidden",
        "is_open",
        default=None,
        help="Show every item with its references on the site, or only totals. A new board is open only on a public "
        "dataset.",
    ),
    click.option("--repository", metavar="URL", help="Where entrants clone it from. Without this, its git origin."),
    click.option("--install-from", metavar="git+URL", help="Where entrants and the pull request workflow get ctxcap."),
    click.option(
        "--get-dataset",
        metavar="COMMAND",
        help="A shell command that gives entrants the dataset as the folder DATASET.",
    ),
    overwrite_option,
)


@click.group()
def leaderboard() -> None:
    """Keep a board, enter it, or just rank prediction files."""


@leaderboard.command()
@click.argument("board", type=PATH)
@click.option("--dataset", type=PATH, required=True, help="The dataset to pin the board to: a folder or a name.")
@click.option("--config", help="Its config.  [default: the folder's first]")
@click.option("--split", default="test", show_default=True, help="Its split.")
@click.option(
    "--metrics",
    metavar="A,B",
    help="Each a name, name@VERSION or module:name. The first one ranks.  [default: the task's]",
)
@click.option(
    "--extractor", metavar="NAME", help="The extractor of entities and events: a built-in version, or module:name."
)
@_SETTINGS
def init(board: Path, **options: Any) -> None:
    """Make the folder BOARD, pinned to a split's ids and references."""
    from .board import PRIVATE, read_board
    from .keeping import init_leaderboard

    pins = read_board(init_leaderboard(board, **{name: value for name, value in options.items() if value is not None}))
    click.echo(f"Made {board}. {_VISIBILITY[pins.is_open]}")
    click.echo(f"Its references are in {board / PRIVATE}, which git ignores: keep a copy.")
    if not pins.install_from:
        click.echo("To take entries from others, run `ctxcap leaderboard update` on it with --install-from git+URL.")
    if not (pins.is_open or pins.get_dataset or pins.task.access):
        click.echo("The dataset's folder holds the references. For entrants, use `ctxcap publish --hide-test`.")


@leaderboard.command()
@click.argument("board", type=PATH)
@_SETTINGS
def update(board: Path, **options: Any) -> None:
    """Change BOARD's settings, and save it in today's format. No score changes."""
    from .board import read_board
    from .keeping import update_leaderboard

    pins = read_board(update_leaderboard(board, **options))
    click.echo(f"Updated {board}. {_VISIBILITY[pins.is_open]} Run `ctxcap leaderboard build` to write the site again.")


@leaderboard.command()
@click.argument("board", type=PATH)
@click.argument("predictions", type=PATH)
@click.option("--dataset", type=PATH, required=True, help="The dataset that the predictions were made on.")
@click.option("--model", required=True, help="The model's name.")
@click.option("--authors", required=True, help="Who made it.")
@click.option("--link", help="The http(s) address of a paper or of code.")
@click.option(
    "--saw",
    required=True,
    multiple=True,
    metavar="A,B|none",
    help=f"What it used beyond the task's inputs: {', '.join(EXTRA_INPUTS)}.",
)
@click.option("--name", help="The entry's folder.  [default: from the model's name]")
@click.option("--ids-from", type=PATH, help="For LSMDC's challenge format: the file whose rows video_id counts.")
@click.option("--replace", "--overwrite", "replace", is_flag=True, help="Replace an entry of that name.")
@click.option("--control", metavar="SENTENCE", help="Enter it as a control, which takes no rank, and say why.")
@allow_leaks_option
@wrapping_options
@prediction_column_options
def add(board: Path, predictions: Path, **options: Any) -> None:
    """Make an entry in BOARD/entries from a file of predictions."""
    from .entering import add_entry

    folder = add_entry(board, predictions, **options)
    click.echo(f"{_checked(board, [folder.name])}\n\nWrote {folder}.")


@leaderboard.command()
@click.argument("board", type=PATH, default=".")
@click.argument("names", nargs=-1)
def check(board: Path, names: tuple[str, ...]) -> None:
    """Check BOARD's entries, those named, or one entry's folder against the board's ids. It needs no references."""
    from .board import ENTRIES

    if not names and board.absolute().parent.name == ENTRIES:
        board, names = board.absolute().parent.parent, (board.absolute().name,)
    click.echo(_checked(board, [Path(name).name for name in names]))


@leaderboard.command()
@click.argument("board", type=PATH)
@click.argument("name")
@click.option("--dataset", type=PATH, help="A dataset with the board's references, unless you are its keeper.")
@click.option("--metrics", metavar="A,B", help="The board's metrics that are not built in, each as module:name.")
@click.option("--extractor", metavar="NAME", help="Its extractor, as module:name, if that is not built in.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def score(board: Path, name: str, as_json: bool, **options: Any) -> None:
    """Score BOARD's entry NAME exactly as its keeper will."""
    from .build import score_entry

    scores = score_entry(board, Path(name).name, **options)
    click.echo(json.dumps(scores.as_dict()) if as_json else str(scores))


@leaderboard.command()
@click.argument("entries", type=PATH, nargs=-1, required=True, metavar="BOARD | FILES_OR_FOLDER...")
@scoring_options
@wrapping_options
@click.option("--out", type=PATH, help="The folder for the site.  [default: BOARD/site]")
@click.option("--show-references", is_flag=True, help="Write an open site, by default into BOARD/private/site.")
@overwrite_option
def build(entries: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Rescore a board's entries and write its site, or rank prediction files."""
    from .build import build_leaderboard, site_folder
    from .site.files import PAGE

    board = build_leaderboard(entries, **options)
    click.echo(json.dumps(board.as_dict()) if as_json else str(board))
    if folder := site_folder(entries, options["out"], options["show_references"]):
        click.echo(f"Site: {folder / PAGE}", err=as_json)


def _checked(board: Path, names: list[str]) -> str:
    from .entries import check_entries
    from .standings import share

    rows = [
        (entry.name, "control" if entry.control_reasons else entry.track, share(entry.coverage), entry.made_on)
        for entry in check_entries(board, names)
    ]
    return text_table(("Entry", "Track", "Coverage", "Made on"), rows) if rows else "There are no entries."
