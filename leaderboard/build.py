"""From a board's entries, or loose prediction files, to a leaderboard and its site."""

import os
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from ..benchmark.formats.predictions import in_order, load_predictions
from ..benchmark.formats.references import References, ReferenceSource, load_references
from ..benchmark.knowledge.extraction import built_in_extractor
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.scoring.scorer import Scorer
from .board import BOARD, pinned_references, private_folder, read_board
from .entries import Entry, check_entries, coverage_of
from .ranking import Leaderboard, rank
from .rescoring import rescore
from .site.examples import examples
from .site.page import write_site

_PREDICTION_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt")


def build_leaderboard(
    entries: StrPath | Sequence[StrPath],
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    metrics: Sequence[str] | None = None,
    normalise: str | None = None,
    ids_from: StrPath | None = None,
    extractor: Extractor | str | None = None,
    out: StrPath | None = None,
    show_references: bool = False,
) -> Leaderboard:
    """Score a board's entries, or prediction files, or all of those in a folder; and rank them by the first metric.

    The site goes into `out`, which for a board is by default its `site`, or `private/site` with `show_references`.
    The other arguments are `score`'s. A board has its own, and needs references only where its keeper's are absent.
    """
    paths = [Path(entries)] if isinstance(entries, str | os.PathLike) else list(map(Path, entries))
    if folder := _board_among(paths):
        board = read_board(folder)
        if config not in (None, board.config) or split not in ("test", board.split) or metrics or normalise or ids_from:
            raise InputError(f"{folder} is pinned to its split, metrics and normalisation. Leave those options out.")
        versions = dict(part.split(":", 1) for part in board.signature.split("|"))
        pinned = [f"{name}@{versions[name]}" for name in board.metrics]
        extractor = extractor or built_in_extractor(versions.get("extractor", ""))
        scorer = Scorer(pinned_references(board, folder, references, dataset), pinned, None, extractor)
        if scorer.signature != board.signature:
            raise InputError(
                f"{folder} is pinned to {board.signature}, but this would score as {scorer.signature}. "
                "Use the --extractor and the ctxcap that the board was made with."
            )
        title, notice, found = board.title, board.notice, check_entries(folder)
        if not found:
            raise InputError(f"{folder} has no entries. Make one with `ctxcap leaderboard add`.")
    else:
        scorer = Scorer(load_references(references, dataset, config, split), metrics, normalise, extractor)
        title, notice, found = "Leaderboard", "", _loose_entries(paths, scorer.references, ids_from)
    items, task = scorer.references.items, scorer.references.task.name if scorer.references.task else None
    captions = {e.name: in_order(e.captions, scorer.references, e.name, allow_missing=True) for e in found}
    results = {name: rescore(scorer, captions[name]) for name in tqdm(captions, "Entries", disable=None, leave=False)}
    standings, resampling = rank(found, results, scorer)
    leaderboard = Leaderboard(
        title,
        notice,
        task,
        standings,
        next(iter(scorer.metrics)),
        len(items),
        resampling,
        scorer.signature,
        scorer.metrics,
    )
    if site := site_folder(paths, out, show_references):
        if folder and show_references:
            private_folder(folder)
        write_site(site, leaderboard, examples(standings, scorer, captions, results, show_references))
    return leaderboard


def site_folder(paths: Sequence[Path], out: StrPath | None, show_references: bool) -> Path | None:
    board = _board_among(paths)
    return Path(out) if out is not None else board and board / ("private/site" if show_references else "site")


def _board_among(paths: Sequence[Path]) -> Path | None:
    boards = [path for path in paths if (path / BOARD).is_file()]
    if boards and len(paths) > 1:
        raise InputError(f"{boards[0]} is a board, and is built alone. Enter files with `ctxcap leaderboard add`.")
    return boards[0] if boards else None


def _loose_entries(paths: Sequence[Path], references: References, ids_from: StrPath | None) -> list[Entry]:
    """A system's name is its file's, without the suffix."""
    files: dict[str, Path] = {}
    for given in paths:
        found = [given]
        if given.is_dir():
            found = [path for path in sorted(given.glob("[!.]*")) if path.suffix.lower() in _PREDICTION_SUFFIXES]
        for path in found:
            if files.setdefault(path.stem, path) != path:
                raise InputError(f"{files[path.stem]} and {path} would both be listed as {path.stem}. Rename one.")
    if not files:
        raise InputError(f"No {BOARD} or prediction files ({', '.join(_PREDICTION_SUFFIXES)}) were found. Give some.")
    loaded = {name: load_predictions(path, references, ids_from) for name, path in files.items()}
    return [Entry(name, captions, coverage_of(captions, len(references.items))) for name, captions in loaded.items()]
