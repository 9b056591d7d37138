"""Controls, which show what a score is worth. Both read what no model may: a title, or captions."""

from collections import Counter
from collections.abc import Callable

from ...benchmark.dataset.folder import Split, open_split
from ...benchmark.errors import InputError
from ...benchmark.text.words import plain_words


def _title(split: Split) -> dict[str, str]:
    if "title" not in split.columns:
        raise InputError(f"title copies a video's title, which {split.config} lacks. Use it on News Video.")
    return {row["id"]: row["title"] or "" for row in split.rows("id", "title")}


def _constant(split: Split) -> dict[str, str]:
    """The training caption that shares most words with the others, for its length."""
    training = open_split(split.folder, split.config, "train").rows("caption")
    words = [set(plain_words(row["caption"])) for row in training]
    counts = Counter(word for caption in words for word in caption)
    usual_length = max(1, counts.total() / len(words))
    overlaps = [sum(counts[word] for word in caption) / (len(caption) + usual_length) for caption in words]
    typical: str = training[overlaps.index(max(overlaps))]["caption"]
    return {row["id"]: typical for row in split.rows("id")}


CONTROLS: dict[str, Callable[[Split], dict[str, str]]] = {"title": _title, "constant": _constant}
