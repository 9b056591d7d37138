"""Which of a caption's names and event triples are the reference's: one `Matching` for each version of the metrics."""

from .base import Agreement, Fact, Matching
from .exact import ExactMatching
from .heads import HeadMatching
from .things import ThingMatching

BY_HEAD = HeadMatching()  # version 1
BY_THING = ThingMatching()  # version 2
EXACT = ExactMatching()

# Datasets' manifests hold counts that were made with version 1, and a replay must give them again.
names_of = BY_HEAD.names_of
triples_of = BY_HEAD.triples_of
agreement = BY_HEAD.agreement

__all__ = ["BY_HEAD", "BY_THING", "EXACT", "Agreement", "Fact", "Matching", "agreement", "names_of", "triples_of"]
