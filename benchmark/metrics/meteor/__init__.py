"""METEOR 1.5 for English with all four matchers, giving the numbers of the jar that pycocoevalcap runs.

Captions go through it in batches, as arrays: `words` normalises and numbers them, `candidates` finds every possible
match, `search` chooses among those, and `scoring` counts. `index` holds the language data.
"""

from ..base import Metric
from .scoring import score, statistics

METEOR = Metric(
    "meteor",
    "METEOR",
    "1.5-1",
    statistics,
    score,
    english_only=True,
    about=(
        "Words shared with a reference, counting stems, synonyms and paraphrases. It rewards recall far more "
        "than precision."
    ),
    scores_batches=True,
)
