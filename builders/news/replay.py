"""News Video from a manifest: its videos, splits and articles, without retrieval."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.files import file_hash
from ...benchmark.tasks.base import SPLITS
from ..additions import KNOWLEDGE_PRECISION, Additions
from ..writer.base import Report, read_notice
from ..writer.workspace import workspace
from .articles import Article, read_articles
from .dataset import CONFIG
from .listing import unfetched
from .manifest_parts import ListedArticle, read_parts
from .outlets import article_key
from .pages import check_extractor
from .rows import gives_away, video_row, write_news
from .videos import Video, read_videos


def replay_news(manifest: Manifest, raw: Path, out: Path, additions: Additions) -> None:
    listed = read_parts(manifest)
    check_extractor(listed.extractor)
    options = {name: value for name, value in manifest.options.items() if name != KNOWLEDGE_PRECISION}
    report = Report(CONFIG, options | additions.options, notice=read_notice(raw))
    videos = read_videos(raw)
    report.inputs |= {path.relative_to(raw).as_posix(): file_hash(path) for path in videos.files}
    by_id = {video.id: video for video in videos.found}
    why_absent = unfetched(raw)
    splits: dict[str, list[Row]] = {split: [] for split in SPLITS}
    with workspace(out) as work:
        pool = read_articles(raw, listed.extractor, report, work, needs_dates=False)
        report.details = {"pool": len(pool), "leaks_avoided": listed.leaks_avoided}
        finder = _Finder(pool, report)
        for wanted in listed.videos:
            video = by_id.get(wanted.id)
            if video is None:
                why = why_absent.get(wanted.id, ("not fetched", "Run `ctxcap fetch RAW --from MANIFEST`."))
                report.dropped.append(Dropped(wanted.id, CONFIG, 1, *why))
            elif not video.caption:
                report.dropped.append(Dropped(wanted.id, CONFIG, 1, "no caption", "Its description is now empty."))
            else:
                articles = finder.articles(video, wanted.articles)
                splits[wanted.split].append(video_row(video, wanted.group, articles))
        if not any(splits.values()):
            raise InputError(f"{raw} has none of the manifest's videos. Run `ctxcap fetch {raw} --from MANIFEST`.")
        write_news(splits, raw, additions, report=report, work=work)


class _Finder:
    """An article is the same text under any address, or else what its address holds now."""

    def __init__(self, pool: Sequence[Article], report: Report) -> None:
        self._by_hash = {article.key: article for article in pool}
        self._by_address = {article_key(article.url): article for article in pool}
        self._report = report

    def articles(self, video: Video, wanted: Sequence[ListedArticle]) -> list[Article]:
        kept = []
        for source in wanted:
            found = self._by_hash.get(source.hash) or self._by_address.get(article_key(source.url))
            if found is None:
                self._drop(video, source.url, "article missing")
            elif gives_away(found, video):
                self._report.details["leaks_avoided"] += 1
                self._drop(video, source.url, "article holds the description")
            else:
                kept.append(replace(found, url=source.url, day=source.date))
        return kept

    def _drop(self, video: Video, url: str, reason: str) -> None:
        self._report.dropped.append(Dropped(url, "articles", 1, reason, f"It was a context of {video.id}."))
