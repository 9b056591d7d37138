"""From videos with their chosen articles to the dataset folder."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...benchmark.dataset.folder import Row
from ...benchmark.errors import first_few
from ...benchmark.files import StrPath
from ...benchmark.knowledge.schema import Extractor
from ..features.configs import feature_configs
from ..features.options import Options
from ..knowledge import add_knowledge
from ..writer.base import Report
from ..writer.export import write_dataset
from ..writer.workspace import Workspace
from .articles import Article
from .dataset import CONFIG, NewsVideo
from .report import card_section, count
from .videos import Video

log = logging.getLogger(__name__)


def video_row(video: Video, group: str, articles: Sequence[Article]) -> Row:
    return {
        "id": video.id,
        "caption": video.caption,
        "contexts": [article.text for article in articles],
        "group": group,
        "title": video.title,
        "tags": video.tags,
        "date": video.day and video.day.isoformat(),
        "duration": video.duration,
        "article_urls": [article.url for article in articles],
        "article_dates": [article.day.isoformat() for article in articles],
        "video_url": video.url,
        "video_path": video.path,
    }


def write_news(
    splits: Mapping[str, Sequence[Row]],
    raw: Path,
    knower: Extractor | None,
    features: Options,
    feature_store: StrPath | None,
    report: Report,
    work: Workspace,
    gate_types: list[str] | None = None,
) -> None:
    report.details["counts"] = count(splits)
    _warn(raw, report, splits)
    if knower:
        report.details |= add_knowledge(splits, knower, features, gate_types)
    report.card_sections["Beside the paper"] = card_section(report.details)
    text = NewsVideo(splits, str(work.folder), knowledge=knower is not None)
    write_dataset([text, *feature_configs([text], raw, features, feature_store, report, work)], report, work)


def _warn(raw: Path, report: Report, splits: Mapping[str, Sequence[Row]]) -> None:
    items = defaultdict(list)
    for dropped in report.dropped:
        items[dropped.config, dropped.reason].append(dropped.item)
    for (config, reason), left_out in items.items():
        log.warning("Left out of %s (%s): %s.", config, reason, first_few(left_out))
    if not report.details["pool"]:
        log.warning("There are no articles, so no video has contexts. Run `ctxcap fetch articles %s`.", raw)
    if undated := [row["id"] for rows in splits.values() for row in rows if not row["date"]]:
        log.warning("%s: no upload_date, and so no contexts.", first_few(undated))
    if empty := [split for split, rows in splits.items() if not rows]:
        log.warning("%s has an empty %s split: none of its videos belongs there.", CONFIG, " and ".join(empty))
