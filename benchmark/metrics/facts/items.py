"""A caption and its references as statements, with each character under one name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...formats.references import Reference
from ..characters.cast import Cast
from ..characters.films import Films
from ..characters.pronouns import Pronoun
from ..characters.words import words_of
from .statements import Edit, Statement, Statements, statements


@dataclass(frozen=True, order=True)
class Item:
    caption: Statements
    references: tuple[Statements, ...]  # sorted; those that have a word
    own_texts: tuple[str, ...]  # the references as they were given, which are no part of the chance level
    names: tuple[str, ...] = ()  # the words of the statements that are names in the item's film


def plain_item(caption: str, references: Sequence[str]) -> Item:
    texts = tuple(sorted(references))
    return Item(statements(caption), tuple(filter(None, map(statements, texts))), texts)


def item_with_characters(caption: str, reference: Reference, films: Films) -> Item:
    cast = films.cast(reference)
    if cast is None:
        item = plain_item(caption, reference.captions)
        words = {word for text in (item.caption, *item.references) for statement in text for word in _words(statement)}
        return replace(item, names=tuple(sorted(words & films.listed_names(reference))))
    texts = tuple(sorted(reference.captions))
    references = [
        _with_usual_names(text, cast, _worth_naming(films.pronouns(reference, text), text, caption, cast))
        for text in texts
    ]
    own = _with_usual_names(caption, cast)
    names = {name for text in (own, *references) for statement in text for name in _names_in(statement, cast)}
    return Item(own, tuple(filter(None, references)), texts, tuple(sorted(names)))


def _names_in(statement: Statement, cast: Cast) -> set[str]:
    """Of characters, and also those that fit two characters or none."""
    given = {word.text for edit in statement.edits for word in words_of(edit.text)}
    return given | (_words(statement) & cast.name_words)


def _words(statement: Statement) -> set[str]:
    return {word.removesuffix("'s") for word in statement.words}


def _worth_naming(pronouns: Sequence[Pronoun], reference: str, caption: str, cast: Cast) -> list[Pronoun]:
    """A pronoun stays unless the caption has a name in its place, so that a caption that also says "he" is right."""
    if not pronouns:
        return []
    added = cast.characters_in(caption) - cast.characters_in(reference)
    words = {word.text for word in words_of(caption)}
    return [pronoun for pronoun in pronouns if pronoun.character in added or (added and pronoun.word not in words)]


def _with_usual_names(text: str, cast: Cast, pronouns: Sequence[Pronoun] = ()) -> Statements:
    """Each pronoun is the first such word of the text."""
    waiting = {pronoun.word: pronoun for pronoun in pronouns}

    def edited(statement: Statement) -> Statement:
        edits = [Edit(one.start, one.end, one.character.usual_name) for one in cast.mentions(statement.original)]
        for word in words_of(statement.original) if waiting else ():
            if pronoun := waiting.pop(word.text, None):
                name = pronoun.character.usual_name
                edits.append(Edit(word.start, word.end, f"{name}'s" if pronoun.is_possessive else name))
        return replace(statement, edits=tuple(sorted(edits)))

    return tuple(map(edited, statements(text)))
