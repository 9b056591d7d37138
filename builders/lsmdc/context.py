"""A clip's context: the headings and action around its place in the screenplay. Nothing here sees a caption."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from ...benchmark.text.words import sentences
from .alignment.matching import spoken_words
from .screenplay.scenes import Scene

ContextKind = Literal["window", "scene"]

# A run of letters and digits, or a sign that stands alone. So a context is within its limit whether it is split at
# spaces or at punctuation.
_TOKEN = re.compile(r"[^\W_]+|(?<!\S)(?:[^\w\s]|_)++(?!\S)")
_LONGEST_SENTENCE = 100  # tokens; a longer one has lost its full stops, and is taken in pieces
_FAR = 0.75  # of the limit; a window reaches half of it to each side
_FIRST_SHARE = 2 / 3  # of the limit, for the likelier of two places


@dataclass(frozen=True)
class Sentence:
    text: str
    tokens: int
    scene: int
    start: int  # position of its first word in the screenplay, dialogue included
    end: int
    is_heading: bool
    starts_line: bool


@dataclass(frozen=True)
class Context:
    text: str
    offset: int  # of the sentence at the clip's place
    join: int | None = None  # the offset at which a second, separate piece of the screenplay begins


class Narration:
    """A screenplay without its dialogue, as sentences."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.sentences: list[Sentence] = []
        self._scene_ends: list[int] = []
        self._scene_sentences: list[range] = []
        position = 0
        for number, scene in enumerate(scenes):
            first = len(self.sentences)
            texts = [(scene.heading, False), *((p.text, p.speaker is not None) for p in scene.passages)]
            for index, (text, is_spoken) in enumerate(texts):
                for place, piece in enumerate([text] if is_spoken else _pieces(text, whole=index == 0)):
                    start = position
                    position += len(spoken_words(piece))
                    if not is_spoken and position > start:
                        tokens = len(_TOKEN.findall(piece))
                        self.sentences.append(Sentence(piece, tokens, number, start, position, index == 0, place == 0))
            self._scene_ends.append(position)
            self._scene_sentences.append(range(first, len(self.sentences)))
        self._token_ends = list(accumulate(sentence.tokens for sentence in self.sentences))

    def place(self, position: float) -> int:
        """The sentence nearest to a position: within the same scene, and action rather than heading, if it can be."""
        scene = self._scene_sentences[bisect_left(self._scene_ends, position, hi=len(self._scene_ends) - 1)]
        choice = scene or range(len(self.sentences))
        if len(choice) > 1 and self.sentences[choice[0]].is_heading:
            choice = choice[1:]
        after = bisect_left(choice, position, key=lambda index: self.sentences[index].end)
        return min(
            choice[max(0, after - 1) : after + 1],
            key=lambda index: max(self.sentences[index].start - position, position - self.sentences[index].end),
        )

    def far_place(self, place: int, others: Sequence[int], limit: int) -> int | None:
        """The furthest of the other places, if a window of `limit` tokens would be well short of it."""
        distances = {other: abs(self._token_ends[other] - self._token_ends[place]) for other in others}
        furthest = max(distances, key=distances.__getitem__)
        return furthest if distances[furthest] > _FAR * limit else None

    def context(self, place: int, kind: ContextKind, limit: int, second_place: int | None = None) -> Context:
        """With a second place, the context is two windows, in the screenplay's order."""
        if second_place is not None:
            first = self._window(place, round(limit * _FIRST_SHARE))
            room = limit - sum(self.sentences[index].tokens for index in first)
            chosen = sorted({*first, *self._window(second_place, room)})
        elif kind == "window":
            chosen = list(self._window(place, limit))
        else:
            chosen = list(self._cropped_scene(place, limit))
        parts = []
        for number, index in enumerate(chosen):
            goes_on = chosen[number - 1] == index - 1 and not self.sentences[index].starts_line
            parts.append((" " if goes_on else "\n") + self.sentences[index].text)
        at = bisect_left(chosen, place, hi=len(chosen) - 1)
        gap = next((number for number in range(1, len(chosen)) if chosen[number] > chosen[number - 1] + 1), None)
        return Context("".join(parts)[1:], sum(map(len, parts[:at])), gap and sum(map(len, parts[:gap])))

    def _window(self, place: int, limit: int) -> range:
        """Grow by whole sentences, on the side that has fewer tokens so far."""
        first = last = place
        before = after = 0
        while True:
            room = limit - before - after - self.sentences[place].tokens
            fits_before = first > 0 and self.sentences[first - 1].tokens <= room
            fits_after = last + 1 < len(self.sentences) and self.sentences[last + 1].tokens <= room
            if fits_before and (before <= after or not fits_after):
                first -= 1
                before += self.sentences[first].tokens
            elif fits_after:
                last += 1
                after += self.sentences[last].tokens
            else:
                return range(first, last + 1)

    def _cropped_scene(self, place: int, limit: int) -> range:
        """Rimle V.B: the scene, losing whole sentences from its beginning and its end in turn until it fits."""
        span = self._scene_sentences[self.sentences[place].scene]
        tokens = sum(self.sentences[index].tokens for index in span)
        from_end = True
        while tokens > limit:
            tokens -= self.sentences[span[-1 if from_end else 0]].tokens
            span = span[:-1] if from_end else span[1:]
            from_end = not from_end
        return span


def _pieces(text: str, *, whole: bool) -> Iterator[str]:
    for sentence in [text] if whole else sentences(text):
        cuts = [token.start() for token in _TOKEN.finditer(sentence)][_LONGEST_SENTENCE::_LONGEST_SENTENCE]
        yield from (sentence[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True))
