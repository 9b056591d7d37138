"""An entry's statistics and findings for each item, from its captions, through a cache."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
import numpy as np

from .. import __version__
from ..benchmark.cache import Cache
from ..benchmark.knowledge.extraction import built_in_extractor
from ..benchmark.metrics.base import Array, Finding
from ..benchmark.metrics.registry import is_built_in
from ..benchmark.scoring.scorer import SetScorer
from .board import signature_parts


@dataclass(frozen=True)
class ItemScores:
    """One system on every item, in the references' order."""

    captions: Sequence[str]  # "" for an item that it lacks
    statistics: dict[str, Array]  # for each metric: items x columns
    findings: dict[str, list[list[Finding]]]  # under the keys of `Leaderboard.details`


@dataclass(frozen=True)
class _Cached:
    statistics: dict[str, list[list[float]]]
    findings: dict[str, list[list[Finding]]]


def rescore(scorer: SetScorer, captions: Sequence[str]) -> ItemScores:
    """The cache is the user's and not the board's, so that no pull request can write to it."""
    if has_plugins(scorer):  # their author may edit them and forget the version
        return _scored(scorer, captions)

    cache = Cache(json.dumps(["leaderboard", __version__, scorer.signature, list(scorer.metrics)]))
    key = json.dumps([[item.id for item in scorer.references.items], captions])
    if stored := cache.get([key]):
        cached = msgspec.json.decode(stored[key], type=_Cached)
        return ItemScores(captions, {name: np.array(rows) for name, rows in cached.statistics.items()}, cached.findings)

    output = _scored(scorer, captions)
    cached = _Cached({name: array.tolist() for name, array in output.statistics.items()}, output.findings)
    # A caption that was cut in the middle of an emoji cannot be encoded, and is then scored every time.
    with suppress(UnicodeEncodeError):
        cache.put({key: msgspec.json.encode(cached)})
    return output


def has_plugins(scorer: SetScorer) -> bool:
    """Whether a metric or the extractor is not part of ctxcap."""
    extractor = signature_parts(scorer.signature).get("extractor")
    has_own_extractor = extractor is not None and built_in_extractor(extractor) is None
    return has_own_extractor or not all(map(is_built_in, scorer.metrics.values()))


def _scored(scorer: SetScorer, captions: Sequence[str]) -> ItemScores:
    scores = scorer.score(captions)
    return ItemScores(captions, scores.statistics, scores.findings)
