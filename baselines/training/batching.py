"""An epoch's batches."""

import random
from collections.abc import Sequence
from dataclasses import replace

from ..data.batches import batches_of
from ..models.base import Sample

_POOL = 20  # batches that are sorted together: more would waste less padding, and shuffle less


def with_few_targets(samples: Sequence[Sample], most: int, rng: random.Random) -> list[Sample]:
    """A sample with more references than that is split. Those of similar length stay together, to save padding."""
    parts = []
    for sample in samples:
        if len(sample.targets) <= most:
            parts.append(sample)
        else:
            targets = sorted(rng.sample(sample.targets, len(sample.targets)), key=len)
            parts += [replace(sample, targets=some) for some in batches_of(targets, most)]
    return parts


def bucketed(samples: Sequence[Sample], size: int, rng: random.Random) -> list[Sequence[Sample]]:
    """Every sample once, in batches of similar length, in random order. Decoding steps cost most, so targets lead."""
    pools = batches_of(rng.sample(samples, len(samples)), size * _POOL)
    batches = [batch for pool in pools for batch in batches_of(sorted(pool, key=lambda s: s.size[::-1]), size)]
    rng.shuffle(batches)
    return batches
