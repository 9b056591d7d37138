"""The site's folder: one page, and the tables beside it."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ...benchmark.files import StrPath, write_text
from ...benchmark.formats.references import References
from ...benchmark.outputs import RECORD, Output, output_folder
from ..rescoring import ItemScores
from ..standings import Leaderboard
from .examples import examples_of
from .latex import as_latex
from .page import Download, as_page
from .steps import Steps
from .tables import as_csv, as_json, as_markdown

log = logging.getLogger(__name__)

PAGE = "index.html"

_ITEM_SCRIPTS = (b'<script id="item-data"', b'<script id="data"')  # the second is that of version 0.1.0
_JSON = "leaderboard.json"
_TABLES = {
    "leaderboard.csv": ("CSV", as_csv),
    _JSON: ("JSON", as_json),
    "leaderboard.md": ("Markdown", as_markdown),
    "leaderboard.tex": ("LaTeX", as_latex),
}


def site_files(folder: StrPath | None) -> list[Path]:
    """Those of an earlier site in that folder."""
    if folder is None or not (Path(folder, RECORD).exists() or _is_from_a_release_without_records(Path(folder))):
        return []
    return [path for name in _TABLES if (path := Path(folder, name)).exists()]


def site_output(folder: Path, inputs: Iterable[Path], *, overwrite: bool) -> Output:
    overwrite = overwrite or _is_from_a_release_without_records(folder)
    return output_folder(folder, "leaderboard build", [PAGE, *_TABLES], inputs=inputs, overwrite=overwrite)


def remove_open_site(folder: Path, *, overwrite: bool) -> None:
    """If its page has single items, so that it is not published again for a board that is now hidden."""
    page = (folder / PAGE).read_bytes() if (folder / PAGE).is_file() else b""
    if (folder / _JSON).exists() and any(script in page for script in _ITEM_SCRIPTS):
        site_output(folder, (), overwrite=overwrite)
        for name in (PAGE, *_TABLES):
            (folder / name).unlink(missing_ok=True)
        log.info("Removed the site in %s, which showed single items. Git's history keeps what was committed.", folder)


def write_site(
    site: Output,
    board: Leaderboard,
    references: References,
    scored: Mapping[str, ItemScores],
    steps: Steps | None,
    *,
    is_open: bool,
) -> None:
    """Unless the site is open, nothing about a single item or group gets past this function."""
    shown = board if is_open else board.totals()
    examples = examples_of(board, references, scored) if is_open else None
    downloads = [Download(title, name, form(shown)) for name, (title, form) in _TABLES.items()]
    with site.writing() as folder:
        for download in downloads:
            write_text(folder / download.name, download.text)
        write_text(folder / PAGE, as_page(shown, examples, steps, downloads))


def _is_from_a_release_without_records(folder: Path) -> bool:
    """Versions 0.1.0 and 0.2.0 left no record of their files, so their sites are known by their contents."""
    with suppress(OSError):
        return (
            not (folder / RECORD).exists()
            and b'"format": "ctxcap-leaderboard"' in (folder / _JSON).read_bytes()
            and b'<section id="plots">' in (folder / PAGE).read_bytes()
        )
    return False
