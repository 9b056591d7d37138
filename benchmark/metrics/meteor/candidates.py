"""Every way in which words of a reference could match words of its caption, in the order that METEOR tries them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import HASH_STEP, Integers, find_in_buckets, join, spread
from .index import Index
from .words import Sentences, Vocabulary

EXACT, STEM, SYNONYM, PARAPHRASE = range(4)
_LONGEST_PHRASE = 7


@dataclass(frozen=True)
class Batch:
    """Some captions and their references. A reference with its caption is a pair, numbered as the reference is."""

    captions: Sentences
    references: Sentences
    caption_of: Integers  # by pair
    vocabulary: Vocabulary


class Candidates(NamedTuple):
    """Ordered by reference position."""

    reference: Integers  # position of the first word
    caption: Integers
    reference_length: Integers
    caption_length: Integers
    matcher: Integers


class _Phrases(NamedTuple):
    """The places where sentences have a phrase of the table."""

    position: Integers
    length: Integers
    phrase: Integers
    item: Integers  # the number of the caption, also for its references


def find_candidates(batch: Batch, index: Index) -> Candidates:
    vocabulary = batch.vocabulary
    hypotheses = batch.captions
    references = batch.references
    item = batch.caption_of[references.sentence] << 32
    found = []  # each with three more rows, which order those of one matcher at one position

    def add_words(matcher: int, reference: Integers, caption: Integers) -> None:
        if matcher != EXACT:
            differ = vocabulary.key[references.words[reference]] != vocabulary.key[hypotheses.words[caption]]
            reference = reference[differ]
            caption = caption[differ]
        found.append(np.stack(np.broadcast_arrays(reference, caption, 1, 1, matcher, 0, 0, caption)))

    for matcher, key in ((EXACT, vocabulary.key), (STEM, vocabulary.stem_key)):
        add_words(matcher, *join(item | key[references.words], hypotheses.sentence << 32 | key[hypotheses.words]))
    add_words(SYNONYM, *_synonyms(batch, index))

    in_references = _phrases(references, batch.caption_of, vocabulary, index)
    in_captions = _phrases(hypotheses, np.arange(len(hypotheses.length)), vocabulary, index)
    source, target, row = _paraphrases(in_references, in_captions, index)
    spans = (source.position, target.position, source.length, target.length)
    found.append(np.stack(np.broadcast_arrays(*spans, PARAPHRASE, source.length, row, target.position)))
    source, target, row = _paraphrases(in_captions, in_references, index)
    spans = (target.position, source.position, target.length, source.length)
    after_those = _LONGEST_PHRASE + 1 + source.position
    found.append(np.stack(np.broadcast_arrays(*spans, PARAPHRASE, after_those, source.length, row)))

    table = np.concatenate(found, axis=1)
    table = table[:, (table[4] == EXACT) | ~_identical(batch)[references.sentence[table[0]]]]
    return Candidates(*table[:5, np.lexsort((table[7], table[6], table[5], table[0] * 4 + table[4]))])


def _identical(batch: Batch) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """By pair, whether both sides are the same words; then only the exact matcher runs."""
    hypotheses = batch.captions
    references = batch.references
    key = batch.vocabulary.key
    pairs = np.flatnonzero(hypotheses.length[batch.caption_of] == references.length)
    left = hypotheses.select(batch.caption_of[pairs])
    right = references.select(pairs)
    identical = np.zeros(len(references.length), bool)
    identical[pairs] = np.bincount(left.sentence, key[left.words] != key[right.words], len(pairs)) == 0
    return identical


def _synonyms(batch: Batch, index: Index) -> tuple[Integers, Integers]:
    vocabulary = batch.vocabulary
    hypotheses = batch.captions
    references = batch.references

    def synsets(sentences: Sentences) -> tuple[Integers, Integers]:
        words = np.flatnonzero(np.bincount(sentences.words))
        owner, place = spread(vocabulary.synset_start[words], vocabulary.synset_count[words])
        return words[owner], index.synsets[place].astype(np.int64)

    # First the synonyms among the distinct words, which are few, and then their places.
    (hypothesis_word, hypothesis_synset), (reference_word, reference_synset) = synsets(hypotheses), synsets(references)
    left, right = join(hypothesis_synset, reference_synset)
    pairs = np.sort(hypothesis_word[left] << 32 | reference_word[right])
    pairs = pairs[(np.diff(pairs, prepend=-1) > 0) & (pairs >> 32 != pairs & 0xFFFFFFFF)]
    caption, pair = join(hypotheses.words, pairs >> 32)
    wanted = hypotheses.sentence[caption] << 32 | pairs[pair] & 0xFFFFFFFF
    hit, reference = join(wanted, batch.caption_of[references.sentence] << 32 | references.words)
    return reference, caption[hit]


def _phrases(sentences: Sentences, item_of: Integers, vocabulary: Vocabulary, index: Index) -> _Phrases:
    word_hash = vocabulary.hash[sentences.words]
    position = np.arange(len(word_hash))
    words_left = (sentences.start + sentences.length)[sentences.sentence] - position
    hashes = np.zeros(len(position), np.uint64)
    found = []
    for length in range(1, _LONGEST_PHRASE + 1):
        fits = words_left[position] >= length
        position = position[fits]
        hashes = hashes[fits] * HASH_STEP + word_hash[position + length - 1]
        phrase = find_in_buckets(index.phrases, index.phrase_buckets, hashes)
        listed = np.flatnonzero(phrase >= 0)
        found.append(np.stack(np.broadcast_arrays(position[listed], length, phrase[listed])))
    position, lengths, phrase = np.concatenate(found, axis=1)
    return _Phrases(position, lengths, phrase, item_of[sentences.sentence[position]])


def _paraphrases(sources: _Phrases, targets: _Phrases, index: Index) -> tuple[_Phrases, _Phrases, Integers]:
    """Each source with each target of the same item that the table gives for it, and the table's row for that."""
    phrases, which = np.unique(sources.phrase, return_inverse=True)
    start = index.target_starts[phrases]
    owner, row = spread(start, index.target_starts[phrases + 1] - start)
    # Most of a phrase's paraphrases are nowhere in the batch.
    present = np.zeros(len(index.phrases), bool)
    present[targets.phrase] = True
    useful = present[index.targets[row]]
    owner = owner[useful]
    row = row[useful]
    count = np.bincount(owner, minlength=len(phrases))
    source, place = spread((np.cumsum(count) - count)[which], count[which])
    wanted = sources.item[source] << 32 | index.targets[row][place]
    offered = targets.item << 32 | targets.phrase
    # A table of hashed bits rules out most of them before the dearer exact comparison.
    slots = np.zeros(1 << 22, bool)
    slots[_slot(offered)] = True
    maybe = np.flatnonzero(slots[_slot(wanted)])
    hit, target = join(wanted[maybe], offered)
    hit = maybe[hit]
    return _Phrases(*(a[source[hit]] for a in sources)), _Phrases(*(a[target] for a in targets)), row[place[hit]]


def _slot(keys: Integers) -> Integers:
    return (keys.view(np.uint64) * HASH_STEP >> np.uint64(42)).view(np.int64)
