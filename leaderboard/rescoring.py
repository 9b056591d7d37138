"""An entry's statistics and findings for each item, from its captions, through a cache."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
import numpy as np

from .. import __version__
from ..benchmark.files import cache_folder, replacing, value_hash
from ..benchmark.metrics.base import Array, Finding
from ..benchmark.metrics.registry import is_built_in
from ..benchmark.scoring.scorer import Scorer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Output:
    """One system on every item, in the references' order."""

    captions: Sequence[str]  # "" for an item that it lacks
    statistics: dict[str, Array]  # for each metric: items x columns
    findings: dict[str, list[list[Finding]]]  # under the keys of `Leaderboard.details`


@dataclass(frozen=True)
class _Cached:
    statistics: dict[str, list[list[float]]]
    findings: dict[str, list[list[Finding]]]


def rescore(scorer: Scorer, captions: Sequence[str]) -> Output:
    """The cache is the user's and not the board's, so that no pull request can write to it."""
    # The author of a metric may edit it and forget its version, and must then not be shown the old scores.
    if not all(map(is_built_in, scorer.metrics.values())):
        return _scored(scorer, captions)

    ids = [item.id for item in scorer.references.items]
    key = value_hash([__version__, scorer.signature, list(scorer.metrics), ids, captions])
    path = cache_folder() / "leaderboard-2" / f"{key}.json"
    with suppress(OSError, msgspec.DecodeError):
        cached = msgspec.json.decode(path.read_bytes(), type=_Cached)
        return Output(captions, {name: np.array(rows) for name, rows in cached.statistics.items()}, cached.findings)

    output = _scored(scorer, captions)
    cached = _Cached({name: array.tolist() for name, array in output.statistics.items()}, output.findings)
    try:
        # A caption that was cut in the middle of an emoji cannot be encoded, and is then scored every time.
        with suppress(UnicodeEncodeError), replacing(path) as partial:
            partial.write_bytes(msgspec.json.encode(cached))
    except OSError as error:
        log.warning("Scores are not cached (%s). Set CTXCAP_CACHE to a folder that can be written to.", error)
    return output


def _scored(scorer: Scorer, captions: Sequence[str]) -> Output:
    scores = scorer.score(captions)
    return Output(captions, scores.statistics, scores.findings)
