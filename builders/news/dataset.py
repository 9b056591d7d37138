"""News Video as a `datasets` builder."""

from ...benchmark.dataset.manifest import Row
from ...benchmark.files import value_hash
from ...benchmark.tasks.news import NEWS_VIDEO
from ..writer.base import InMemoryBuilder

CONFIG = NEWS_VIDEO.name


class NewsVideo(InMemoryBuilder):
    def replay_facts(self, row: Row) -> Row:
        sources = zip(row["article_urls"], row["article_dates"], row["contexts"], strict=True)
        articles = [{"url": url, "date": day, "hash": value_hash(text)} for url, day, text in sources]
        return {"group": row["group"], "video_url": row["video_url"], "articles": articles}
