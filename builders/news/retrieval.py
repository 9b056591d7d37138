"""BM25 over dated texts, within some days of a video."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache

import bm25s
import numpy as np
import snowballstemmer
from bm25s.stopwords import STOPWORDS_EN

from ...benchmark.text.words import fold
from .options import Query
from .videos import Video

_DAILY_DECAY = 0.8  # of a score, for each day between article and video
_STOP_WORDS = frozenset(STOPWORDS_EN)
_DOTTED = re.compile(r"(?<![\w.])(?:[a-z]\.){2,}")
# Tags abbreviate what articles spell out.
_SPELLED_OUT = {
    "usa": "us american",
    "us": "american",
    "uk": "britain british",
    "eu": "european union",
    "un": "united nations",
    "ussr": "soviet",
    "uae": "emirates",
}


class Retriever:
    """Scores depend on the texts alone, and never on which other videos there are."""

    def __init__(self, days: Sequence[date], texts: Iterable[str]) -> None:
        """`days` must be sorted."""
        self._days = np.array([day.toordinal() for day in days])
        self._stem = cache(snowballstemmer.stemmer("english").stemWord)
        self._ids: dict[str, int] = {"": 0}  # the empty term keeps an index of empty texts valid
        documents = [self._term_ids(text) for text in texts]
        self._index = bm25s.BM25(dtype="float64")
        if documents:
            self._index.index((documents, self._ids), show_progress=False)

    def scored(self, video: Video, query: Query, window: int) -> Iterator[tuple[int, float]]:
        """The index and score of each text that has a word of the query, best first."""
        if video.day is None:
            return
        day = video.day.toordinal()
        start = bisect_left(self._days, day - window)
        end = bisect_right(self._days, day + window)
        words = [*video.tags, *(_SPELLED_OUT.get(tag.lower(), "") for tag in video.tags)]
        if query == "tags+title":
            words.append(video.title)
        terms = self._terms(" ".join(words))
        ids = sorted({self._ids[term] for term in terms if term in self._ids})
        if ids and start < end:
            scores = self._index.get_scores(ids)[start:end] * _DAILY_DECAY ** np.abs(self._days[start:end] - day)
            # Rounded, so that a processor's last bits cannot turn a tie.
            order = np.argsort(-np.round(scores, 9), kind="stable")
            for index in order[: np.count_nonzero(scores)].tolist():
                yield start + index, float(scores[index])

    def _term_ids(self, text: str) -> list[int]:
        return [self._ids.setdefault(term, len(self._ids)) for term in self._terms(text) or [""]]

    def _terms(self, text: str) -> list[str]:
        undotted = _DOTTED.sub(lambda match: match[0].replace(".", "") + " ", fold(text))  # u.s. becomes us
        words = re.findall(r"[^\W_]{2,}", undotted)
        return [self._stem(word) for word in words if word not in _STOP_WORDS]
