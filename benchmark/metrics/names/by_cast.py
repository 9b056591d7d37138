"""Judging a caption's names by who they stand for. Names that are no character's are still judged by their words."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ...formats.references import Reference
from ..characters.cast import Cast, Character, Mention
from ..characters.films import Films
from .by_words import Name, SetNames, Verdict


def verdict_by_cast(
    caption: str, item: Reference, films: Films, names: SetNames, name_words: Collection[str]
) -> Verdict:
    cast = films.cast(item)
    if cast is None:
        return names.verdict_with_strangers(caption, item, name_words)
    if item.names is None:
        found = (text[mention.start : mention.end] for text in item.captions for mention in cast.mentions(text))
        item = replace(item, names=tuple(found))
    by_words = names.verdict(caption, item)
    mentions = cast.mentions(caption)
    named = {mention.character: names.name(caption[mention.start : mention.end]) for mention in reversed(mentions)}

    wanted = {}
    recovered = {}
    characters: set[Character] = set()
    others = []  # names that fit two characters, or none
    for name, text in by_words.wanted.items():
        character = _character_named(name, item, cast, names)
        if character is None:
            others.append(set(name))
        elif character in characters:
            continue
        else:
            characters.add(character)
        wanted[name] = text
        if own_name := named.get(character) if character else by_words.recovered.get(name):
            recovered[name] = own_name

    # It is no mistake to name the one whom the reference calls "he", nor to say which of the Hales it means.
    for text in item.captions:
        characters |= cast.characters_in(text) | {pronoun.character for pronoun in films.pronouns(item, text)}
    wrong = {
        name
        for character, name in named.items()
        if character not in characters and not any(other <= set(name) for other in others)
    }
    rest = names.verdict_with_strangers(_without(mentions, caption), item, name_words)
    return Verdict(wanted, recovered, wrong | rest.wrong)


def _character_named(name: Name, item: Reference, cast: Cast, names: SetNames) -> Character | None:
    """As the references have it, since a list of names has no titles: Hale may be Mr. Hale or Mrs. Hale."""
    for text in item.captions:
        for mention in cast.mentions(text):
            if set(name) <= set(names.split(text[mention.start : mention.end])):
                return mention.character
    is_in_text = any(set(name) <= set(names.split(text)) for text in item.captions)
    return None if is_in_text else next((mention.character for mention in cast.mentions(" ".join(name))), None)


def _without(mentions: Sequence[Mention], text: str) -> str:
    starts = [0, *(mention.end for mention in mentions)]
    ends = [*(mention.start for mention in mentions), len(text)]
    return ", ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
