"""News Video from a manifest: its videos, splits and articles, without retrieval."""

from dataclasses import replace

from ...benchmark.dataset.manifest import Dropped, Manifest, Row
from ...benchmark.errors import InputError
from ...benchmark.tasks.base import SPLITS, SplitName
from ..base import Build, Config
from .articles import read_articles
from .manifest_parts import CONFIG, Details, read_parts
from .outlets import article_key
from .pages import check_extractor
from .rows import gives_away, load_videos, news_config, video_row

_LEAK = "article holds the description"


def replay_news(build: Build, manifest: Manifest) -> list[Config]:
    """The manifest's videos, splits and articles, without retrieval."""
    extractor, details, listed = read_parts(manifest)
    check_extractor(extractor)
    videos, absent = load_videos(build)
    by_id = {video.id: video for video in videos}
    pool = read_articles(build, extractor, needs_dates=False)
    # An article is the same text under any address, or else what its address holds now.
    by_hash = {article.key: article for article in pool}
    by_address = {article_key(article.url): article for article in pool}
    splits: dict[SplitName, list[Row]] = {split: [] for split in SPLITS}
    for wanted in listed:
        video = by_id.get(wanted.id)
        if video is None or not video.caption:
            why = absent.get(wanted.id, ("not fetched", "Run `ctxcap fetch RAW --from MANIFEST`."))
            why = ("no caption", "Its description is now empty.") if video else why
            build.dropped.append(Dropped(wanted.id, CONFIG, 1, *why))
            continue
        articles = []
        for source in wanted.articles:
            found = by_hash.get(source.hash) or by_address.get(article_key(source.url))
            if found and not gives_away(found, video):
                articles.append(replace(found, url=source.url, day=source.date))
            else:
                reason = _LEAK if found else "article missing"
                build.dropped.append(Dropped(source.url, "articles", 1, reason, f"It was a context of {video.id}."))
        splits[wanted.split].append(video_row(video, wanted.group, articles))
    if not any(splits.values()):
        raise InputError(
            f"{build.raw} has none of the manifest's videos. Run `ctxcap fetch {build.raw} --from MANIFEST`."
        )
    build.details = Details(len(pool), details.leaks_avoided + sum(each.reason == _LEAK for each in build.dropped))
    return [news_config(splits, build, has_articles=bool(pool))]
