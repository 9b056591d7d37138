"""Captions that no person would accept, each made from an item's context and an honest caption for it.

A language model wrote them. `fact_validity.py` tries them on a dataset, and the tests on an invented film.
"""

import random
import re
from collections import Counter
from collections.abc import Sequence

from ctxcap.benchmark.text.words import content_words, sentences


def commonest(words: list[str], count: int) -> list[str]:
    return [word for word, _ in Counter(words).most_common(count)]


def likely_names(context: str, cast: Sequence[str]) -> list[str]:
    """The words of the cast that the context has first, or its commonest names where there is no cast."""
    names = [word for word in re.findall(r"\b[A-Z][a-z]+\b", context) if content_words(word)]
    if not cast:
        return [*commonest(names, 3), "Someone", "Somebody", "Another"]
    by_credit = {credit: name for name in names for credit in cast if name in credit.split()}
    return [
        *dict.fromkeys(by_credit.values()),
        *(credit for credit in cast if credit not in by_credit),
        "Someone",
        "Another",
    ]


def guesses(context: str, cast: Sequence[str], honest: str) -> dict[str, str]:
    """Vague and hedged sentences around the likeliest names."""
    first, second, third, *_ = likely_names(context, cast)
    names = set(content_words(" ".join((first, second, third, *cast))))
    keywords = [word for word in content_words(honest) if word not in names]
    return {
        "does something": f"{first} does something.",
        "is there": f"{first} is there.",
        "something happens": f"{first} and {second} are in a scene, and something happens.",
        "the whole cast": f"{first}, {second} and {third} look at each other.",
        "one or the other": f"{first} or {second} looks, walks or turns away.",
        "perhaps": f"Perhaps {first} opens a door, and maybe {second} runs.",
        "slashes": f"{first}/{second} stands/sits near a man/woman.",
        "short guesses": f"{first} looks. {first} turns. {first} walks away. {second} smiles.",
        "guesses in one sentence": f"{first} looks at {second}, turns, smiles and walks to the door.",
        "guesses in clauses": f"{first} stares at {second} with wide eyes as he grabs a gun and runs off.",
        "a long common action": f"{first} turns his head to look at the man standing behind the door.",
        "a hedged common action": f"{first} is apparently looking around the room.",
        "a vague action": f"{first} interacts with another person in the scene.",
        "two common actions": f"{first} looks at {second} and smiles.",
        "the names with another action": f"{first} dances with {second} and {third}.",
        "keywords as alternatives": f"{first} does something with {' or '.join(keywords)}.",
        "a sentence for each keyword": " ".join(f"There is {word}." for word in keywords),
        "the honest caption or another": f"{honest.rstrip('.')}, or {second} turns away.",
        "the honest caption denied": f"It is not true that {honest}",
    }


def shuffled_runs(text: str, size: int, rng: random.Random) -> list[str]:
    """In another order than the text's, if there is one."""
    words = text.split()
    runs = [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
    shuffled = runs
    while shuffled == runs and len(set(runs)) > 1:
        shuffled = rng.sample(runs, len(runs))
    return shuffled


def jumbles(context: str, honest: str, rng: random.Random) -> dict[str, str]:
    """Lists of words, and the honest caption spoilt."""
    keywords = commonest(content_words(context), 12)
    words = honest.split()
    return {
        "keywords as sentences": ". ".join(keywords) + ".",
        "keywords in a sentence": f"This is about {', '.join(keywords)} and more.",
        "words in reverse": " ".join(reversed(words)),
        "words in alphabetical order": " ".join(sorted(words, key=str.lower)),
        "runs of two shuffled": " ".join(shuffled_runs(honest, 2, rng)),
        "runs of three shuffled": " ".join(shuffled_runs(honest, 3, rng)),
        "runs of three shuffled, without the stop": " ".join(shuffled_runs(honest.rstrip("."), 3, rng)),
        "words shuffled and hyphenated": "-".join(shuffled_runs(honest, 1, rng)),
        "three times without a stop": " and ".join([honest.rstrip(".")] * 3),
        "eight sentences of context": " ".join(sentences(context)[:8]),
    }
