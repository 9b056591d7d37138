"""News Video from a manifest: its videos, splits and articles, without retrieval."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from ...benchmark.dataset.folder import Row
from ...benchmark.errors import InputError
from ...benchmark.files import StrPath, file_hash
from ...benchmark.knowledge.extraction import BuiltIn, find_extractor
from ...benchmark.knowledge.schema import Extractor
from ...benchmark.tasks.base import SPLITS
from ..features.options import Options
from ..writer.base import Dropped, Report, read_notice
from ..writer.workspace import workspace
from .articles import Article, read_articles
from .dataset import CONFIG
from .listing import unfetched
from .outlets import article_key
from .overlap import leaks
from .pages import check_extractor
from .rows import video_row, write_news
from .videos import Video, read_videos


def replay_news(
    manifest: Mapping[str, Any],
    raw: Path,
    out: Path,
    knowledge: Extractor | str | None,
    features: Options,
    feature_store: StrPath | None,
) -> None:
    theirs = manifest["options"]
    check_extractor(theirs["extractor"])
    knower = _extractor(theirs["knowledge"], knowledge)
    version = knower.version if knower else "none"
    report = Report(CONFIG, theirs | {"features": features.names, "knowledge": version}, notice=read_notice(raw))
    videos, absent = read_videos(raw), unfetched(raw)
    report.inputs |= {path.relative_to(raw).as_posix(): file_hash(path) for path in videos.files}
    by_id = {video.id: video for video in videos.found}
    splits: dict[str, list[Row]] = {split: [] for split in SPLITS}
    with workspace(out) as work:
        pool = read_articles(raw, theirs["extractor"], report, work)
        report.details = {"pool": len(pool), "leaks_avoided": manifest["details"]["leaks_avoided"]}
        finder = _Finder(pool, report)
        for row in (row for row in manifest["rows"] if row["config"] == CONFIG):
            if (video := by_id.get(row["id"])) is None:
                why = absent.get(row["id"], ("not fetched", "Run `ctxcap fetch RAW --from MANIFEST`."))
                report.dropped.append(Dropped(row["id"], CONFIG, 1, *why))
            elif not video.caption:
                report.dropped.append(Dropped(row["id"], CONFIG, 1, "no caption", "Its description is now empty."))
            else:
                splits[row["split"]].append(video_row(video, row["group"], finder.articles(video, row["articles"])))
        if not any(splits.values()):
            raise InputError(f"{raw} has none of the manifest's videos. Run `ctxcap fetch {raw} --from MANIFEST`.")
        # With the manifest's types, one lost article cannot change every row's gate.
        gate_types = manifest["details"].get("gate_types") if version == theirs["knowledge"] else None
        write_news(splits, raw, knower, features, feature_store, report, work, gate_types)


def _extractor(version: str, given: Extractor | str | None) -> Extractor | None:
    """A manifest is someone else's file, so a name in it is never imported."""
    if given is None and version not in (BuiltIn.version, "none"):
        raise InputError(
            f"The manifest's knowledge is from the extractor {version!r:.70}. Give it as --knowledge MODULE:NAME, "
            f"or give --knowledge {BuiltIn.version} or none."
        )
    return None if (given or version) == "none" else find_extractor(given)


class _Finder:
    """An article is the same text under any address, or else what its address holds now."""

    def __init__(self, pool: Sequence[Article], report: Report) -> None:
        self._by_hash = {article.key: article for article in pool}
        self._by_address = {article_key(article.url): article for article in pool}
        self._report = report

    def articles(self, video: Video, wanted: Sequence[Mapping[str, str]]) -> list[Article]:
        kept = []
        for source in wanted:
            found = self._by_hash.get(source["hash"]) or self._by_address.get(article_key(source["url"]))
            if found is None:
                self._drop(video, source["url"], "article missing")
            elif any(leaks(text, found.text) for text in {video.caption, video.description}):
                self._report.details["leaks_avoided"] += 1
                self._drop(video, source["url"], "article holds the description")
            else:
                kept.append(replace(found, url=source["url"], day=date.fromisoformat(source["date"])))
        return kept

    def _drop(self, video: Video, url: str, reason: str) -> None:
        self._report.dropped.append(Dropped(url, "articles", 1, reason, f"It was a context of {video.id}."))
