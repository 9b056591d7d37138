"""METEOR's counts for each item, and the score from any sum of them."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from ...errors import InputError
from ...hardware import usable_cores
from ..base import Array, Corpus
from .arrays import Integers, offsets, spread
from .candidates import Batch, find_candidates
from .index import Index, load_index
from .search import align
from .words import Sentences, read_sentences

_ALPHA = 0.85
_BETA = 0.2
_GAMMA = 0.6
_DELTA = 0.75
_MATCHER_WEIGHTS = (1.0, 0.6, 0.8, 0.6)

# The search's work grows with a caption's words times its reference's.
PAIR_LIMIT = 1_000_000
_BATCH_WORK = 200_000
_MAX_THREADS = 4  # NumPy works outside the interpreter's lock, but more threads mostly wait for it

# The columns are ten for the caption, ten for the reference, and the chunks. A side's ten are its content words,
# its function words, and then those two again for each matcher.
_SIDE = 10


def statistics(corpus: Corpus) -> Array:
    index = load_index()
    numbers: dict[str, int] = defaultdict(count().__next__)
    hypotheses = np.array([numbers[text] for text in corpus.tokenized_captions])
    references = np.array([numbers[text] for texts in corpus.tokenized_references for text in texts])
    sentences, vocabulary = read_sentences(list(numbers), index)
    sizes = np.array([len(texts) for texts in corpus.tokenized_references])
    first = offsets(sizes)[:-1]
    item = np.repeat(np.arange(len(hypotheses)), sizes)
    work = sentences.length[hypotheses][item] * sentences.length[references]
    if work.max() > PAIR_LIMIT:
        raise InputError(
            f"Item {corpus.references[item[work.argmax()]].id} is too long for METEOR: the caption's words times the "
            f"reference's are over {PAIR_LIMIT:,}. Shorten it, or leave METEOR out with --metrics."
        )

    def count_items(items: Integers) -> Array:
        caption_of, pairs = spread(first[items], sizes[items])
        batch = Batch(sentences.select(hypotheses[items]), sentences.select(references[pairs]), caption_of, vocabulary)
        by_pair = _count(batch, index)
        # The first of an item's best references counts.
        return by_pair[np.lexsort((-score(by_pair), caption_of))[offsets(sizes[items])[:-1]]]

    batches = _batches(sentences.length[hypotheses], np.add.reduceat(work + sentences.length[references], first))
    counts = np.empty((len(hypotheses), 2 * _SIDE + 1))
    with ThreadPoolExecutor(min(usable_cores(), _MAX_THREADS)) as pool:
        counts[np.concatenate(batches)] = np.concatenate(list(pool.map(count_items, batches)))
    return counts


def score(counts: Array) -> Array:
    caption = counts[..., :_SIDE]
    reference = counts[..., _SIDE:-1]
    chunks = counts[..., -1]
    matched = (caption[..., 2:].sum(axis=-1) + reference[..., 2:].sum(axis=-1)) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = 1 / ((1 - _ALPHA) / _matched_share(caption) + _ALPHA / _matched_share(reference))
        return np.where(matched > 0, mean * (1 - _GAMMA * (chunks / matched) ** _BETA), 0)


def _matched_share(side: Array) -> Array:
    # Added in the jar's order, since rounding decides between references that tie.
    matched = np.zeros(side.shape[:-1])
    for kind, word_weight in enumerate((_DELTA, 1 - _DELTA)):
        for matcher, weight in enumerate(_MATCHER_WEIGHTS):
            matched = matched + side[..., 2 + 2 * matcher + kind] * weight * word_weight
    share: Array = matched / (_DELTA * side[..., 0] + (1 - _DELTA) * side[..., 1])
    return share


def _batches(caption_length: Integers, work: Integers) -> list[Integers]:
    """Items in batches of bounded work, those with long captions together."""
    order = np.argsort(caption_length, kind="stable")
    batch = np.cumsum(work[order]) // _BATCH_WORK
    return np.split(order, np.flatnonzero(np.diff(batch)) + 1)


def _count(batch: Batch, index: Index) -> Array:
    candidates = find_candidates(batch, index)
    chosen, chunks = align(batch, candidates)
    pair = batch.references.sentence[candidates.reference[chosen]]
    matcher = candidates.matcher[chosen]

    def side(sentences: Sentences, of_pair: Integers, start: Integers, length: Integers) -> Array:
        is_function = batch.vocabulary.is_function[sentences.words]
        owner, position = spread(start[chosen], length[chosen])
        cells = _SIDE * pair[owner] + 2 + 2 * matcher[owner] + is_function[position]
        counts = np.bincount(cells, minlength=_SIDE * len(of_pair)).reshape(-1, _SIDE).astype(np.float64)
        counts[:, 1] = np.bincount(sentences.sentence, is_function, len(sentences.length))[of_pair]
        counts[:, 0] = sentences.length[of_pair] - counts[:, 1]
        return counts

    caption = side(batch.captions, batch.caption_of, candidates.caption, candidates.caption_length)
    reference = side(batch.references, np.arange(len(chunks)), candidates.reference, candidates.reference_length)
    # A pair that matches wholly in one chunk has no penalty, nor does it add to the corpus's.
    whole = [counts[:, :2].sum(axis=1) == counts[:, 2:].sum(axis=1) for counts in (caption, reference)]
    return np.column_stack([caption, reference, np.where(whole[0] & whole[1] & (chunks == 1), 0, chunks)])
