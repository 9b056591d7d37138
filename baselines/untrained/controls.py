"""Controls, which show what a score is worth. None reads a caption of the split that it predicts."""

from collections import Counter
from collections.abc import Sequence

from ...benchmark.dataset.manifest import Row, captions_of
from ...benchmark.formats.casts import characters_in
from ...benchmark.text.words import plain_words
from ..data.names import count_names
from ..prediction.predictor import Job, Predictor

_PHRASE = "looks at the door."
_NOBODY = "Someone"


class Constant(Predictor):
    """One caption for every row: the given one, else the most typical training caption, else a fixed sentence."""

    name = "constant"
    is_control = True

    def __init__(self, caption: str | None = None) -> None:
        self._given = caption
        self._caption = f"{_NOBODY} {_PHRASE}"

    def prepare(self, job: Job) -> None:
        if self._given is not None:
            self._caption = str(self._given)
        elif job.has_training_split:
            self._caption = _most_typical([caption for row in job.training_rows() for caption in captions_of(row)])

    def settings(self) -> dict[str, object]:
        return {"caption": self._caption}

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [self._caption] * len(rows)


class Template(Predictor):
    """The commonest name of the row's contexts, and then a fixed phrase."""

    name = "template"
    inputs = ("contexts",)
    is_control = True

    def __init__(self, phrase: str = _PHRASE) -> None:
        self._phrase = phrase

    def settings(self) -> dict[str, object]:
        return {"phrase": self._phrase}

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [f"{_commonest_name(row['contexts'])} {self._phrase}" for row in rows]


class Names(Predictor):
    """The two likeliest characters' names: those that the contexts mention most, and then the first of the cast."""

    name = "names"
    inputs = ("contexts",)
    is_control = True
    _lists_cast = False

    def prepare(self, job: Job) -> None:
        self._lists_cast = job.task.lists_cast

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [" and ".join(self._likeliest(row["contexts"])[:2]) or _NOBODY for row in rows]

    def _likeliest(self, contexts: Sequence[str]) -> list[str]:
        cast = characters_in(contexts[-1]) if self._lists_cast and contexts else ()
        mentions = count_names("\n".join(contexts[:-1] if cast else contexts))
        if not cast:
            return [name for name, _ in mentions.most_common()]
        # A character goes by the word that the contexts use for them, or else by their first name.
        characters = [words for character in cast if (words := list(count_names(character)))]
        names = dict.fromkeys(max(words, key=mentions.__getitem__) for words in characters)
        return sorted(names, key=lambda name: -mentions[name])


class PastedContext(Predictor):
    """The first context, whole."""

    name = "context"
    inputs = ("contexts",)
    is_control = True

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [" ".join(row["contexts"][0].split()) if row["contexts"] else "" for row in rows]


class Title(Predictor):
    """The video's title. It is metadata, which is what makes this a control."""

    name = "title"
    inputs = ("title",)

    def predict(self, rows: Sequence[Row]) -> list[str]:
        return [row["title"] or "" for row in rows]


def _most_typical(captions: Sequence[str]) -> str:
    """The caption that shares most words with the others, for its length."""
    word_sets = [set(plain_words(caption)) for caption in captions]
    counts = Counter(word for words in word_sets for word in words)
    usual_length = max(1, counts.total() / len(captions))
    overlaps = [sum(counts[word] for word in words) / (len(words) + usual_length) for words in word_sets]
    return captions[overlaps.index(max(overlaps))]


def _commonest_name(contexts: Sequence[str]) -> str:
    commonest = count_names("\n".join(contexts)).most_common(1)
    return commonest[0][0] if commonest else _NOBODY
