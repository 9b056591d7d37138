"""Raw folder to CMD-AD."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import first_few
from ...benchmark.files import StrPath, file_hash
from ...benchmark.knowledge.schema import Extractor
from ...benchmark.tasks.cmd_ad import CMD_AD
from ...benchmark.video.files import download_path
from ..additions import Additions, chosen_extractor
from ..features.options import Engine, Precision, feature_options
from ..finishing import finish_build
from ..knowledge import add_knowledge
from ..network.defaults import WATCH_URL
from ..writer.base import InMemoryBuilder, Report, read_notice
from ..writer.workspace import workspace
from .cast import Characters, cast_context
from .published import CASTS, DESCRIPTIONS, FILES
from .tables import Cast, Clip, read_casts, read_clips, read_descriptions

log = logging.getLogger(__name__)


def build_cmd_ad(
    raw: StrPath,
    out: StrPath,
    *,
    knowledge: Extractor | str | None = None,
    features: str | Sequence[str] | None = None,
    feature_store: StrPath | None = None,
    fps: float = 1,
    precision: Precision = "auto",
    weights: StrPath | None = None,
    engine: Engine = "local",
    ray_address: str | None = None,
) -> Path:
    """Build the dataset folder `out` from the files that `fetch_cmd_ad` saved in `raw`, and return its path.

    `knowledge` is an extractor of entities and events, whose columns KaVD reads. For features, see
    `build_lsmdc_context`.
    """
    feature_sets = feature_options(
        features, fps=fps, precision=precision, weights=weights, engine=engine, ray_address=ray_address
    )
    additions = Additions(feature_sets, feature_store=feature_store, extractor=chosen_extractor(knowledge))
    write_cmd_ad(Path(raw), Path(out), additions)
    return Path(out)


def write_cmd_ad(raw: Path, out: Path, additions: Additions) -> None:
    splits = {"test": _rows(raw)}
    inputs = {file.name: file_hash(raw / file.name) for file in FILES}
    report = Report(CMD_AD.name, additions.options, inputs=inputs, notice=read_notice(raw))
    changed = [file.name for file in FILES if inputs[file.name] != file.sha256]
    if changed:
        caution = (
            f"Not the published file, by its SHA-256: {', '.join(changed)}. "
            "Scores on this build may not be comparable with those on others."
        )
        log.warning("%s", caution)
        report.notice = f"{report.notice} {caution}".strip()
    with workspace(out) as work:
        task = add_knowledge(CMD_AD, splits, additions, report)
        finish_build([InMemoryBuilder(task, splits, work.folder)], raw, additions, report=report, work=work)


def _rows(raw: Path) -> list[Row]:
    clips = read_clips(raw)
    video_ids = {clip.video_id for clip in clips}
    films = {clip.film for clip in clips}
    descriptions = read_descriptions(raw, video_ids)
    casts = read_casts(raw, films)
    if undescribed := sorted(video_ids - descriptions.keys()):
        log.warning("%s has no description of the videos %s.", DESCRIPTIONS, first_few(undescribed))
    if without_cast := sorted(film for film in films if not casts.get(film)):
        log.warning("%s has no cast of the films %s, so their rows have no names.", CASTS, first_few(without_cast))

    characters = _characters_by_film(clips, descriptions, casts)
    cast_contexts = {film: cast_context(cast) for film, cast in casts.items()}
    rows = []
    for clip in clips:
        contexts = [descriptions.get(clip.video_id), cast_contexts.get(clip.film)]
        rows.append(
            {
                "id": clip.id,
                "caption": clip.caption,
                "contexts": [text for text in contexts if text],
                "group": clip.film,
                "film_title": clip.film_title,
                "video_id": clip.video_id,
                "names": characters[clip.film].names_in(clip.caption),
                "video_url": WATCH_URL + clip.video_id,
                "video_path": download_path(clip.video_id),
                "video_start": clip.start,
                "video_end": clip.end,
            }
        )
    return rows


def _characters_by_film(
    clips: Sequence[Clip], descriptions: Mapping[str, str], casts: Mapping[str, Cast]
) -> dict[str, Characters]:
    texts: dict[str, set[str]] = defaultdict(set)
    for clip in clips:
        texts[clip.film] |= {clip.caption, descriptions.get(clip.video_id, "")}
    return {film: Characters(casts.get(film, {}), texts[film]) for film in texts}
