"""From videos with their chosen articles to the dataset folder."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import first_few
from ...benchmark.tasks.news import NEWS_VIDEO
from ...benchmark.text.overlap import leaks
from ..additions import Additions
from ..finishing import finish_build
from ..knowledge import add_knowledge
from ..writer.base import Report
from ..writer.summary import warn_of_drops, warn_of_empty_splits
from ..writer.workspace import Workspace
from .articles import Article
from .dataset import CONFIG, NewsVideo
from .report import card_section, count
from .videos import Video

log = logging.getLogger(__name__)


def gives_away(article: Article, video: Video) -> bool:
    """Whether the article holds the video's caption, and so may not be its context."""
    return any(leaks(text, article.text) for text in {video.caption, video.description})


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
    splits: Mapping[str, Sequence[Row]], raw: Path, additions: Additions, *, report: Report, work: Workspace
) -> None:
    report.details["counts"] = count(splits)
    _warn(raw, report, splits)
    task = add_knowledge(NEWS_VIDEO, splits, additions, report)
    report.card_sections["Beside the paper"] = card_section(report.details)
    finish_build([NewsVideo(task, splits, work.folder)], raw, additions, report=report, work=work)


def _warn(raw: Path, report: Report, splits: Mapping[str, Sequence[Row]]) -> None:
    warn_of_drops(report.dropped)
    if not report.details["pool"]:
        log.warning("There are no articles, so no video has contexts. Run `ctxcap fetch articles %s`.", raw)
    if undated := [row["id"] for rows in splits.values() for row in rows if not row["date"]]:
        log.warning("%s: no upload_date, and so no contexts.", first_few(undated))
    warn_of_empty_splits(CONFIG, [split for split, rows in splits.items() if rows], "videos")
