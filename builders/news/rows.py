"""From videos with their chosen articles to the dataset's rows."""

import logging
from collections.abc import Mapping, Sequence

from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import first_few
from ...benchmark.tasks.base import SplitName
from ...benchmark.tasks.news import NEWS_VIDEO
from ...benchmark.text.overlap import leaks
from ..base import Build, Config
from ..writer.summary import warn_of_drops, warn_of_empty_splits
from .articles import Article
from .listing import unfetched
from .videos import Video, read_videos

log = logging.getLogger(__name__)


def load_videos(build: Build) -> tuple[list[Video], dict[str, tuple[str, str]]]:
    """The raw folder's videos and, by id, the reason and detail why others that it lists are not among them."""
    videos, files, unreadable = read_videos(build.raw)
    build.record(*files)
    absent = unfetched(build.raw) | {video_id: ("unreadable", detail) for video_id, detail in unreadable.items()}
    found = {video.id for video in videos}
    return videos, {video_id: why for video_id, why in absent.items() if video_id not in found}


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


def news_config(splits: Mapping[SplitName, Sequence[Row]], build: Build, *, has_articles: bool) -> Config:
    """Warns of all that makes the dataset smaller than the user may expect."""
    warn_of_drops(build.dropped)
    if not has_articles:
        log.warning("There are no articles, so no video has contexts. Run `ctxcap fetch articles %s`.", build.raw)
    if undated := [row["id"] for rows in splits.values() for row in rows if not row["date"]]:
        log.warning("%s: no upload_date, and so no contexts.", first_few(undated))
    warn_of_empty_splits(NEWS_VIDEO.name, [split for split, rows in splits.items() if rows], "videos")
    build.origin_kind = "story"
    return Config(NEWS_VIDEO, splits)
