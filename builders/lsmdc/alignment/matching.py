"""Where the subtitles' words stand in the screenplay's dialogue, found in rounds from sure matches to looser ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....benchmark.text.words import fold
from .subtitles import Cue

_USUAL_PACE = 3.0  # words of screenplay a second: a page a minute
_MAX_OCCURRENCES = 3  # a phrase that the screenplay has more often says little about the place
_JUMP_COST = 4.0  # of leaving the screenplay's order, in matched 3-grams; a moved scene pays it twice
SCENE_WORDS = 150  # lines change places within a scene, so a shift of this size costs little
_LOOK_BACK = 400  # candidates that a match may follow, which keeps chaining linear in time
_LOOSE_WEIGHT = 0.5  # enough to be taken near where it is expected, and nowhere else
_RARE_WORD = 3  # occurrences in the screenplay


class Match(NamedTuple):
    said: int  # index of the first word in the subtitles
    written: int  # and in the screenplay
    length: int
    weight: float


@dataclass(frozen=True)
class Speech:
    """The subtitles as one run of words, each with its time."""

    words: list[str]
    times: list[float]

    @classmethod
    def from_cues(cls, cues: Iterable[Cue]) -> "Speech":
        speech = cls([], [])
        for cue in cues:
            words = spoken_words(cue.text)
            for number, word in enumerate(words):
                time = cue.start + (cue.end - cue.start) * (number + 0.5) / len(words)
                speech.words.append(word)
                speech.times.append(max([time, *speech.times[-1:]]))  # cues may overlap
        return speech


def spoken_words(text: str) -> list[str]:
    """Words, spelt so that writer and subtitler agree: no case, accents or apostrophes, and "goin'" as "going"."""
    return re.findall(r"[^\W_]+", re.sub(r"['’`]", "", re.sub(r"(?<=in)['’](?!\w)", "g", fold(text))))


def sure_matches(speech: Speech, dialogue: Sequence[str | None]) -> list[Match]:
    """The best chain of shared phrases of three words or more, in the film's order.

    `dialogue` has an entry for every word of the screenplay, None where it is not spoken.
    """
    places = _places(dialogue, 3, range(len(dialogue)))
    runs: dict[tuple[int, int], Match] = {}  # by the pair of positions that would make it one word longer
    for said in range(len(speech.words) - 2):
        found = places.get(tuple(speech.words[said : said + 3]), [])
        for written in found if len(found) <= _MAX_OCCURRENCES else ():
            run = runs.pop((said, written), Match(said, written, 2, 0))
            runs[said + 1, written + 1] = run._replace(length=run.length + 1, weight=run.weight + 1 / len(found))
    return _best_chain(sorted(runs.values()), speech, _USUAL_PACE, fixed_ends=False)


def measure_pace(chain: Sequence[Match], speech: Speech) -> float:
    """The screenplay's words for each second of film, over the steps of the chain that are no jumps."""
    words, seconds = _USUAL_PACE * 60, 60.0  # a minute at the usual pace steadies a short chain
    for before, after in pairwise(chain):
        advance = after.written - before.written
        duration = speech.times[after.said] - speech.times[before.said]
        if 0 < advance <= 2 * _USUAL_PACE * duration + SCENE_WORDS:
            words += advance
            seconds += duration
    return words / seconds


def add_looser_matches(
    chain: Sequence[Match], speech: Speech, dialogue: Sequence[str | None], pace: float
) -> list[Match]:
    """Fill the chain's gaps with pairs of words, then single rare words, that both sides of a gap have just once."""
    counts = Counter(dialogue)
    for length in (2, 1):
        filled = list(chain[:1])
        for before, after in pairwise(chain):
            said_gap = range(before.said + before.length, after.said)
            written_gap = range(before.written + before.length, after.written)
            expected = pace * (speech.times[after.said] - speech.times[before.said])
            candidates = []
            if len(written_gap) <= 10 * (expected + SCENE_WORDS):  # a wider gap is a jump, not a passage
                written = _places(dialogue, length, written_gap)
                candidates = [
                    Match(said[0], written[phrase][0], length, _LOOSE_WEIGHT)
                    for phrase, said in _places(speech.words, length, said_gap).items()
                    if len(said) == len(written.get(phrase, ())) == 1
                    and (length > 1 or counts[phrase[0]] <= _RARE_WORD)
                ]
            filled += _best_chain([before, *candidates, after], speech, pace, fixed_ends=True)[1:]
        chain = filled
    return list(chain)


def _places(words: Sequence[str | None], length: int, span: range) -> dict[tuple[str | None, ...], list[int]]:
    places = defaultdict(list)
    for start in range(span.start, span.stop - length + 1):
        if None not in (phrase := tuple(words[start : start + length])):
            places[phrase].append(start)
    return places


def _best_chain(matches: list[Match], speech: Speech, pace: float, *, fixed_ends: bool) -> list[Match]:
    """The matches, given in the film's order, whose weight most exceeds the cost of the steps between them.

    A step is free if the screenplay advances at the film's pace, and costs at most one jump. So a lone chance match
    is not worth a detour, and a cut or a moved scene is.
    """
    if not matches or (fixed_ends and len(matches) == 2):
        return matches
    said, written, length, weight = np.array(matches).T
    time = np.array([speech.times[match.said] for match in matches])
    total = np.full(len(matches), -np.inf) if fixed_ends else weight.copy()
    total[0] = weight[0]
    previous = np.full(len(matches), -1)
    for this in range(1, len(matches)):
        earlier = slice(max(0, this - _LOOK_BACK), this)
        advance = written[this] - written[earlier]
        expected = pace * (time[this] - time[earlier])
        cost = np.abs(advance - expected) / (SCENE_WORDS + expected / 2)
        cost[advance <= 0] += 1
        options = total[earlier] - np.minimum(cost, _JUMP_COST)
        if not (fixed_ends and this == len(matches) - 1):
            options[said[earlier] + length[earlier] - 1 > said[this]] = -np.inf  # one phrase has one place
        best = int(options.argmax())
        if options[best] + weight[this] > total[this]:
            total[this] = options[best] + weight[this]
            previous[this] = earlier.start + best
    chain = []
    at = len(matches) - 1 if fixed_ends else int(total.argmax())
    while at >= 0:
        chain.append(matches[at])
        at = int(previous[at])
    return chain[::-1]
