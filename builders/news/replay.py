"""News Video from a manifest: its videos, splits and articles, without retrieval."""

from collections.abc import Sequence
from dataclasses import replace

from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.tasks.base import SPLITS, SplitName
from ..base import Build, Config
from .articles import Article, read_articles
from .listing import unfetched
from .manifest_parts import CONFIG, Details, ListedArticle, read_parts
from .outlets import article_key
from .pages import check_extractor
from .rows import gives_away, news_config, video_row
from .videos import Video, read_videos


def replay_news(build: Build, manifest: Manifest) -> list[Config]:
    listed = read_parts(manifest)
    check_extractor(listed.extractor)
    videos = read_videos(build.raw)
    for path in videos.files:
        build.record(path)
    by_id = {video.id: video for video in videos.found}
    why_absent = unfetched(build.raw)
    pool = read_articles(build, listed.extractor, needs_dates=False)
    finder = _Finder(pool, build.dropped)
    splits: dict[SplitName, list[Row]] = {split: [] for split in SPLITS}
    for wanted in listed.videos:
        video = by_id.get(wanted.id)
        if video is None:
            why = why_absent.get(wanted.id, ("not fetched", "Run `ctxcap fetch RAW --from MANIFEST`."))
            build.dropped.append(Dropped(wanted.id, CONFIG, 1, *why))
        elif not video.caption:
            build.dropped.append(Dropped(wanted.id, CONFIG, 1, "no caption", "Its description is now empty."))
        else:
            splits[wanted.split].append(video_row(video, wanted.group, finder.articles(video, wanted.articles)))
    if not any(splits.values()):
        raise InputError(
            f"{build.raw} has none of the manifest's videos. Run `ctxcap fetch {build.raw} --from MANIFEST`."
        )
    build.details = Details(len(pool), listed.details.leaks_avoided + finder.leaks_avoided)
    return [news_config(splits, build, has_articles=bool(pool))]


class _Finder:
    """An article is the same text under any address, or else what its address holds now."""

    def __init__(self, pool: Sequence[Article], dropped: list[Dropped]) -> None:
        self._by_hash = {article.key: article for article in pool}
        self._by_address = {article_key(article.url): article for article in pool}
        self._dropped = dropped
        self.leaks_avoided = 0

    def articles(self, video: Video, wanted: Sequence[ListedArticle]) -> list[Article]:
        kept = []
        for source in wanted:
            found = self._by_hash.get(source.hash) or self._by_address.get(article_key(source.url))
            if found is None:
                self._drop(video, source.url, "article missing")
            elif gives_away(found, video):
                self.leaks_avoided += 1
                self._drop(video, source.url, "article holds the description")
            else:
                kept.append(replace(found, url=source.url, day=source.date))
        return kept

    def _drop(self, video: Video, url: str, reason: str) -> None:
        self._dropped.append(Dropped(url, "articles", 1, reason, f"It was a context of {video.id}."))
