"""From a board's entries, or loose prediction files, to a leaderboard and its site."""

import os
from collections.abc import Sequence
from pathlib import Path

from ..benchmark.dataset.named import dataset_folder
from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from ..benchmark.formats.options import Columns, wrapping_choice
from ..benchmark.formats.predictions import in_order
from ..benchmark.formats.references import ReferenceSource, load_references
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.metrics.registry import MetricChoice
from ..benchmark.output.progress import progress_bar
from ..benchmark.outputs import paths_among
from ..benchmark.scoring.results import Scores
from ..benchmark.scoring.scorer import SetScorer
from .board import BOARD, ENTRIES, KEPT_REFERENCES, PRIVATE_SITE, SITE, read_board
from .entries import check_entries, entries_and_controls
from .loose_files import loose_entry, prediction_files
from .pins import pinned_references, pinned_scorer
from .ranking import rank
from .rescoring import has_plugins, rescore
from .secrecy import ignore_private_folder, refuse_links, refuse_links_to_private
from .site.files import site_files, site_output, write_site
from .site.steps import steps_for
from .standings import Leaderboard
from .upgrading import warn_of_older_files


def build_leaderboard(
    entries: StrPath | Sequence[StrPath],
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    metrics: MetricChoice | None = None,
    normalise: str | None = None,
    ids_from: StrPath | None = None,
    extractor: Extractor | str | None = None,
    out: StrPath | None = None,
    show_references: bool = False,
    overwrite: bool = False,
    clean: bool = False,
    as_is: bool = False,
    columns: Columns | None = None,
) -> Leaderboard:
    """Score a board's entries, or prediction files, or all of those in a folder; and rank them by the first metric.

    The site goes into `out`, which for a board is by default its `site`, or `private/site` with `show_references`.
    It gives only totals, unless the board is open, the files are of a public dataset, or `show_references` is set.
    The other arguments are `score`'s. A board has its own, and needs references only where its keeper's are absent.
    It needs `metrics` only to be given those that it is pinned to and that are not built in.
    """
    paths = [Path(entries)] if isinstance(entries, str | os.PathLike) else list(map(Path, entries))
    folder = _board_among(paths)
    inputs = [*paths_among([references, ids_from]), *([dataset_folder(dataset)] if dataset else [])]
    if folder is None:
        loaded = load_references(references, dataset, config, split, columns=columns)
        files = prediction_files(paths, [*inputs, *site_files(out)], columns)
        inputs += files
        leaks = list(loaded.leaks)
        wrapping = wrapping_choice(clean=clean, as_is=as_is)
        found = [loose_entry(path, loaded, ids_from, columns, wrapping) for path in files]
        scorer = SetScorer(loaded, metrics, normalise, extractor, ranks=True, wrapping=wrapping)
        title, notice, steps = "Leaderboard", "", None
        is_open = loaded.task is not None and loaded.task.is_public
    else:
        board = read_board(folder)
        if config not in (None, board.config) or split not in ("test", board.split) or normalise or ids_from:
            raise InputError(f"{folder} is pinned to its split and normalisation. Leave those options out.")
        if clean or as_is or (columns and columns.group):
            raise InputError(
                f"{folder} scores its entries as they are stored, in the groups that it is pinned to. "
                "Give --clean or --as-is to `ctxcap leaderboard add`, and leave --group-column out."
            )
        refuse_links(folder / SITE, folder / PRIVATE_SITE)
        if out is not None:
            refuse_links_to_private(Path(out), folder)
        warn_of_older_files(folder, board)
        inputs += [folder / name for name in (BOARD, KEPT_REFERENCES, ENTRIES)]
        pinned = pinned_references(board, folder, references, dataset, columns)
        scorer = pinned_scorer(board, folder, pinned, metrics, extractor)
        found = entries_and_controls(folder, board)
        if not found:
            raise InputError(f"{folder} has no entries. Run `ctxcap leaderboard controls` or `add` first.")
        steps = steps_for(board, folder, has_plugins=has_plugins(scorer))
        title, notice, split, leaks, is_open = board.title, board.notice, board.split, board.leaks, board.is_open

    place = site_folder(paths, out, show_references)
    site = site_output(place, inputs, overwrite=overwrite) if place else None
    outputs = {
        entry.name: rescore(scorer, in_order(entry.captions, scorer.references, entry.name, allow_missing=True))
        for entry in progress_bar(found, "Entries")
    }
    leaderboard = rank(found, outputs, scorer, title=title, notice=notice, split=split, leaks=leaks)
    if site:
        if folder and show_references:
            ignore_private_folder(folder)
        write_site(site, leaderboard, scorer.references, outputs, steps, is_open=is_open or show_references)
    return leaderboard


def score_entry(
    board: StrPath,
    name: str,
    *,
    dataset: StrPath | None = None,
    metrics: MetricChoice | None = None,
    extractor: Extractor | str | None = None,
) -> Scores:
    """The scores that the board's keeper will get for one entry, from a `dataset` that has the board's references.

    `metrics` and `extractor` are only for those that the board is pinned to and that are not built in.
    """
    folder = Path(board)
    pins = read_board(folder)
    (entry,) = check_entries(folder, [name])
    scorer = pinned_scorer(pins, folder, pinned_references(pins, folder, None, dataset, None), metrics, extractor)
    scores = scorer.score(in_order(entry.captions, scorer.references, name, allow_missing=True))
    return scores.with_leaks([*pins.leaks, *entry.leaks])


def site_folder(paths: Sequence[Path], out: StrPath | None, show_references: bool) -> Path | None:
    if out is not None:
        return Path(out)
    board = _board_among(paths)
    if board is None:
        return None
    return board / (PRIVATE_SITE if show_references else SITE)


def _board_among(paths: Sequence[Path]) -> Path | None:
    boards = [path for path in paths if (path / BOARD).is_file()]
    if boards and len(paths) > 1:
        raise InputError(f"{boards[0]} is a board, and is built alone. Enter files with `ctxcap leaderboard add`.")
    return boards[0] if boards else None
