"""METEOR's beam search for an alignment, run for all pairs of a batch at once.

Its oddities change real scores, so they are kept: see the comments on gain and distance.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..sorting import stable_order
from .arrays import Integers, offsets, spread
from .candidates import EXACT, Batch, Candidates

_BEAM = 40
_CLOSED = -1


class _Paths(NamedTuple):
    pair: Integers
    gain: Integers
    chunks: Integers  # the closed ones
    distance: Integers
    open_end: Integers  # the caption position at which the open chunk ends, or _CLOSED
    next_free: Integers  # the first reference position that the path has not covered
    used: NDArray[Any]  # a bit for each word of the caption

    def take(self, rows: Integers) -> "_Paths":
        return _Paths(*(column[rows] for column in self))


def align(batch: Batch, candidates: Candidates) -> tuple[Integers, Integers]:
    """The candidates that are chosen, and each pair's number of chunks."""
    moves = _Moves(batch, candidates)
    zero = np.zeros(len(batch.references.length), np.int64)
    paths = _Paths(np.arange(len(zero)), zero, zero, zero, zero + _CLOSED, zero, zero.astype(moves.bits.dtype))
    parent = zero  # among the last step's beam
    taken = zero - 1  # the candidate taken in the last step, or -1
    chunks = zero.copy()
    trail = []
    for step in range(int(moves.steps.max()) + 1):
        beam = _best(paths, _BEAM)
        has_ended = moves.steps[paths.pair[beam]] == step
        ended = np.flatnonzero(has_ended)
        finished = paths.take(beam[ended])
        finished = finished._replace(chunks=finished.chunks + (finished.open_end != _CLOSED))
        winners = _best(finished, 1)
        chunks[finished.pair[winners]] = finished.chunks[winners]
        trail.append((parent[beam], taken[beam], ended[winners]))
        going = np.flatnonzero(~has_ended)
        paths, children, taken = moves.extend(paths, beam[going], step)
        parent = np.repeat(going, children)

    chosen = []
    rows = zero[:0]
    for parent, taken, winners in reversed(trail):
        rows = np.concatenate([rows, winners])
        chosen.append(taken[rows][taken[rows] >= 0])
        rows = parent[rows]
    return np.concatenate(chosen), chunks


def _best(paths: _Paths, keep: int) -> Integers:
    """Each pair's best rows, in order: by higher gain, fewer chunks and smaller distance, and else as they stand."""
    order = stable_order(paths.pair, paths.gain.max(initial=0) - paths.gain, paths.chunks, paths.distance)
    pair = paths.pair[order]
    return order[np.flatnonzero(pair != np.append(np.full(keep, -1), pair)[: len(pair)])]


class _Moves:
    """What taking each candidate does to a path."""

    def __init__(self, batch: Batch, candidates: Candidates) -> None:
        references = batch.references
        pair = batch.references.sentence[candidates.reference]
        caption_length = batch.captions.length[batch.caption_of]
        caption = candidates.caption - batch.captions.start[batch.caption_of[pair]]  # within its sentence
        self._candidates = candidates
        self._first = offsets(np.bincount(candidates.reference, minlength=len(references.words)))
        # Rounded down on each side, so that a stem or a synonym gains nothing.
        halves = candidates.caption_length // 2 + candidates.reference_length // 2
        self._gain = np.where(candidates.matcher == EXACT, 2, halves)
        self._distance = np.abs(candidates.reference - references.start[pair] - caption)
        kind = np.int64 if caption_length.max() < 63 else object  # Python's integers have any number of bits
        self.bits: NDArray[Any] = ((1 << candidates.caption_length) - 1).astype(kind) << caption.astype(kind)

        # The second of two words in a row that nothing matches changes no path, and takes no step.
        is_covered = np.zeros(len(references.words), bool)
        is_covered[spread(candidates.reference, candidates.reference_length)[1]] = True
        self._stops = np.flatnonzero(is_covered | np.roll(is_covered, 1))
        self.steps = np.bincount(references.sentence[self._stops], minlength=len(references.length))  # by pair
        self._first_stop = offsets(self.steps)

        # A candidate is fixed if no other covers any of its words. A path may not pass it by.
        rivals = _rivals(candidates.reference, candidates.reference_length)
        rivals += _rivals(offsets(caption_length)[pair] + caption, candidates.caption_length)
        self._fixed = np.zeros(len(references.words), bool)
        self._fixed[candidates.reference[rivals == 0]] = True

    def extend(self, paths: _Paths, rows: Integers, step: int) -> tuple[_Paths, Integers, Integers]:
        """For each of those paths in turn: a copy for each candidate it can take here, then the path itself.

        Also each path's number of children, and the candidate that each child took, or -1.
        """
        candidates = self._candidates
        position = self._stops[self._first_stop[paths.pair[rows]] + step]
        free = paths.next_free[rows] <= position
        owner, candidate = spread(self._first[position], free * (self._first[position + 1] - self._first[position]))
        fits = (paths.used[rows[owner]] & self.bits[candidate]) == 0
        owner = owner[fits]
        candidate = candidate[fits]

        copies = np.bincount(owner, minlength=len(rows))
        stays = ~(free & self._fixed[position])
        first_copy = offsets(copies)
        children = copies + stays
        first_child = offsets(children)
        child = paths.take(np.repeat(rows, children))
        # A candidate's distance goes to the parent after the copy is made: so to later copies, not to its own.
        distances = offsets(self._distance[candidate])

        itself = first_child[1:][free & stays] - 1
        child.distance[itself] += np.diff(distances[first_copy])[free & stays]
        child.chunks[itself] += child.open_end[itself] != _CLOSED
        child.open_end[itself] = _CLOSED

        copy = np.arange(len(owner)) + (first_child - first_copy)[owner]
        start = candidates.caption[candidate]
        child.distance[copy] += distances[:-1] - distances[first_copy[owner]]
        child.gain[copy] += self._gain[candidate]
        child.chunks[copy] += (child.open_end[copy] != _CLOSED) & (child.open_end[copy] != start)
        child.open_end[copy] = start + candidates.caption_length[candidate]
        child.next_free[copy] = position[owner] + candidates.reference_length[candidate]
        child.used[copy] |= self.bits[candidate]
        taken = np.full(len(child.pair), -1)
        taken[copy] = candidate
        return child, children, taken


def _rivals(start: Integers, length: Integers) -> NDArray[Any]:
    """How often other spans cover each span's positions."""
    owner, position = spread(start, length)
    return np.bincount(owner, np.bincount(position)[position] - 1, len(start))
