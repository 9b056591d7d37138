"""From a board's entries, or loose prediction files, to a leaderboard and its site."""

import os
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..benchmark.errors import InputError
from ..benchmark.files import StrPath
from ..benchmark.formats.options import Columns
from ..benchmark.formats.predictions import in_order, load_predictions
from ..benchmark.formats.references import References, ReferenceSource, load_references
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.metrics.registry import MetricChoice
from ..benchmark.provenance import SUFFIX as PROVENANCE_SUFFIX
from ..benchmark.provenance import read_provenance
from ..benchmark.scoring.scorer import Scorer
from .board import BOARD, PRIVATE, private_folder, read_board
from .entries import Entry, coverage_of, entries_and_controls
from .pins import pinned_references, pinned_scorer
from .ranking import rank
from .rescoring import rescore
from .site.page import write_site
from .standings import Leaderboard

_PREDICTION_SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".txt")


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
    columns: Columns | None = None,
) -> Leaderboard:
    """Score a board's entries, or prediction files, or all of those in a folder; and rank them by the first metric.

    The site goes into `out`, which for a board is by default its `site`, or `private/site` with `show_references`.
    The other arguments are `score`'s. A board has its own, and needs references only where its keeper's are absent.
    It needs `metrics` only to be given those that it is pinned to and that are not built in.
    """
    paths = [Path(entries)] if isinstance(entries, str | os.PathLike) else list(map(Path, entries))
    folder = _board_among(paths)
    if folder is None:
        loaded = load_references(references, dataset, config, split, columns=columns)
        scorer = Scorer(loaded, metrics, normalise, extractor)
        found = _loose_entries(paths, loaded, ids_from, columns)
        title = "Leaderboard"
        notice = ""
    else:
        board = read_board(folder)
        if config not in (None, board.config) or split not in ("test", board.split) or normalise or ids_from:
            raise InputError(f"{folder} is pinned to its split and normalisation. Leave those options out.")
        pinned = pinned_references(board, folder, references, dataset, columns)
        scorer = pinned_scorer(board, folder, pinned, metrics, extractor)
        found = entries_and_controls(folder, board)
        if not found:
            raise InputError(f"{folder} has no entries. Make one with `ctxcap leaderboard add`.")
        title = board.title
        notice = board.notice
        split = board.split

    outputs = {
        entry.name: rescore(scorer, in_order(entry.captions, scorer.references, entry.name, allow_missing=True))
        for entry in tqdm(found, "Entries", disable=None, leave=False)
    }
    leaderboard = rank(found, outputs, scorer, title=title, notice=notice, split=split)
    if site := site_folder(paths, out, show_references):
        if folder and show_references:
            private_folder(folder)
        # A control quotes a title or a whole context, and either may hold the reference.
        shown = leaderboard.results if show_references else leaderboard.standings
        shown_outputs = {result.system: outputs[result.system] for result in shown}
        write_site(site, leaderboard, scorer.references.items, shown_outputs, show_references=show_references)
    return leaderboard


def site_folder(paths: Sequence[Path], out: StrPath | None, show_references: bool) -> Path | None:
    if out is not None:
        return Path(out)
    board = _board_among(paths)
    if board is None:
        return None
    return board / PRIVATE / "site" if show_references else board / "site"


def _board_among(paths: Sequence[Path]) -> Path | None:
    boards = [path for path in paths if (path / BOARD).is_file()]
    if boards and len(paths) > 1:
        raise InputError(f"{boards[0]} is a board, and is built alone. Enter files with `ctxcap leaderboard add`.")
    return boards[0] if boards else None


def _loose_entries(
    paths: Sequence[Path], references: References, ids_from: StrPath | None, columns: Columns | None
) -> list[Entry]:
    entries = []
    for name, path in _prediction_files(paths).items():
        captions = load_predictions(path, references, ids_from, columns=columns)
        provenance = read_provenance(path)
        reasons = provenance.control_reasons if provenance else []
        entries.append(Entry(name, captions, coverage_of(captions, len(references.items)), control_reasons=reasons))
    return entries


def _prediction_files(paths: Sequence[Path]) -> dict[str, Path]:
    """By the system's name, which is its file's without the suffix."""
    files: dict[str, Path] = {}
    for given in paths:
        found = [given]
        if given.is_dir():
            found = [path for path in sorted(given.glob("[!.]*")) if path.suffix.lower() in _PREDICTION_SUFFIXES]
        for path in found:
            if path.name.endswith(PROVENANCE_SUFFIX):  # a shell's * brings these along too
                continue
            if files.setdefault(path.stem, path) != path:
                raise InputError(f"{files[path.stem]} and {path} would both be listed as {path.stem}. Rename one.")
    if not files:
        raise InputError(f"No {BOARD} or prediction files ({', '.join(_PREDICTION_SUFFIXES)}) were found. Give some.")
    return files
