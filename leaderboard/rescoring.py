"""An entry's statistics for each item, from its captions, through a cache."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from .. import __version__
from ..benchmark.files import cache_folder, value_hash, write_text
from ..benchmark.metrics.base import OUTCOMES, Array
from ..benchmark.scoring.results import Scores
from ..benchmark.scoring.scorer import Scorer

log = logging.getLogger(__name__)

Names = dict[str, list[str]]  # matched, missed and invented


@dataclass(frozen=True)
class Rescored:
    statistics: list[Array]  # for each metric: items x columns
    names: list[Names] | None  # for each item, if a metric looks at names


def rescore(scorer: Scorer, captions: Sequence[str]) -> Rescored:
    """The cache is the user's and not the board's, so that no pull request can write to it."""
    ids = [item.id for item in scorer.references.items]
    path = cache_folder() / "leaderboard-1" / f"{value_hash([__version__, scorer.signature, ids, captions])}.json"
    with suppress(OSError, ValueError, KeyError):
        kept = json.loads(path.read_bytes())
        return Rescored([np.array(kept["statistics"][key], np.float64) for key in scorer.metrics], kept["names"])
    scores = scorer.score(captions)
    names = _names(scores)
    try:
        statistics = {name: array.tolist() for name, array in scores.statistics.items()}
        write_text(path, json.dumps({"statistics": statistics, "names": names}))
    except OSError as error:
        log.warning("Scores are not cached (%s). Set CTXCAP_CACHE to a folder that can be written to.", error)
    return Rescored(list(scores.statistics.values()), names)


def _names(scores: Scores) -> list[Names] | None:
    for items in scores.findings.values():
        return [{kind: [one.text for one in found if one.outcome == kind] for kind in OUTCOMES} for found in items]
    return None
