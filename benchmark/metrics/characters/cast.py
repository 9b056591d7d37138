"""A film's characters, and where a text names them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from ...knowledge.matching.tables import genders
from ...text.words import STOP_WORDS, TITLES
from .tables import EITHER, PRONOUNS, is_given_name, name_keys, person_nouns, titles_in
from .words import Word, by_case, has_case, is_possessive, words_of

_REMARK = re.compile(r"\([^()]*\)|(?:\s-\s|,)[^/]*")  # (voice), and the rest of "Tam, the Ferryman"
_ALIAS = re.compile(r"/|\ba\.?k\.?a\b", re.IGNORECASE)
_SURNAME_FIRST = re.compile(r"^(\S+), (\S+)$")
_NUMBERED_EXTRA = re.compile(r"#\s*\d")
_AGES = frozenset(("young", "younger", "old", "older", "little", "teen", "teenage", "baby", "adult", "child", "age"))
_PREPOSITIONS = frozenset(("at", "in", "on", "of", "with", "from"))
_NEVER_NAMES = (STOP_WORDS - {"will", "may"}) | {"jr", "sr"}
_DETERMINERS = frozenset(("a", "an", "the", "his", "its", "their", "some", "another"))
_ANYONE = frozenset(("man", "woman", "boy", "girl"))  # "a smiling man" is not Iron Man
_BEFORE_NAME = frozenset(
    "and as at behind beside between but by for from near on past then to toward towards when while with".split()  # noqa: SIM905
)
_VERB_ENDINGS = ("s", "ed", "ing", "ly")  # or an adverb's
_LONGEST_NAME = 8  # words


@dataclass(eq=False)
class Character:
    names: list[tuple[str, ...]]  # each as its words, without titles
    titles: frozenset[str]
    gender: str = EITHER
    usual_name: str = ""  # which no other character has

    def can_be(self, gender: str) -> bool:
        return EITHER in (gender, self.gender) or gender == self.gender

    def has_given_name(self, name: tuple[str, ...]) -> bool:
        return any(own[:-1] == name and own[-1] not in person_nouns() for own in self.names)


@dataclass(frozen=True)
class Mention:
    character: Character
    start: int  # in the text; with any title, and without the possessive
    end: int


class Cast:
    """A credit holds names (Mara Voss) or ordinary words (Night Guard), and a name may be an ordinary word (Rose).

    The film's `references` and the `everyday` words of the whole set tell them apart.
    """

    def __init__(self, credits: Sequence[str], references: Sequence[str], everyday: Collection[str]) -> None:
        lower, self._capitalised = by_case(references)
        self._usually_names = set(self._capitalised - lower)
        self._everyday = everyday
        self.characters = self._characters(credits)
        self._by_word: dict[str, set[Character]] = defaultdict(set)
        self._by_key: dict[str, set[Character]] = defaultdict(set)
        for character in self.characters:
            for word in {word for name in character.names for word in name}:
                self._by_word[word].add(character)
                for key in name_keys(word):
                    self._by_key[key].add(character)
        self._learn_from(references)
        # References also name people whom the cast lacks.
        cased = {word.text for text in references if has_case(text) for word in words_of(text)}
        self.name_words = {
            word for word in (*self._by_word, *cased) if not self._is_everyday(word) and word.isalpha()
        } - _NEVER_NAMES

    def mentions(self, text: str) -> list[Mention]:
        """In the text's order. A name that fits two characters is no mention."""
        words = words_of(text)
        mentions = []
        free = 0  # the first word that no earlier name has
        for run, candidates in self._runs(words):
            first = run.start
            while first > free and words[first].is_joined and titles_in([words[first - 1].text]):
                first -= 1
            free = run.stop
            titles = titles_in(word.text for word in words[first : run.start])
            name = tuple(word.text for word in words[run.start : run.stop])
            is_named = bool(titles) or len(run) > 1 or self._is_used_as_name(words, run.start)
            if is_named and (character := _the_one(candidates, name, titles)):
                mentions.append(Mention(character, words[first].start, words[run.stop - 1].end))
        return mentions

    def characters_in(self, text: str) -> set[Character]:
        return {mention.character for mention in self.mentions(text)}

    def _characters(self, credits: Sequence[str]) -> list[Character]:
        """Each once, though several actors may play one: at two ages, for example."""
        characters: dict[object, Character] = {}
        at_other_ages = []
        for credit in credits:
            parts = _credit_parts(credit)
            names = [name for part in parts if self._is_name(name := _name_in(part), part)]
            words = {word for part in parts for word in part}
            if names:
                # Beside a name, ordinary words can be another: Tony Stark / Iron Man.
                names += [name for name in map(_name_in, parts) if len(name) > 1 and name not in names]
                character = Character(names, titles_in(words), _stated_gender(parts[0]))
                characters.setdefault((frozenset(names), character.titles), character)
                if parts[0] and not _AGES.isdisjoint((parts[0][0], *parts[0][2:])):
                    at_other_ages.append(character)
        own_ages = [character for character in characters.values() if character not in at_other_ages]
        known = {word for character in own_ages for name in character.names for word in name}
        return [
            character
            for character in characters.values()
            if character in own_ages or character.names[0][0] not in known
        ]

    def _is_name(self, name: Sequence[str], credit: Sequence[str]) -> bool:
        if any(word in self._usually_names or is_given_name(word) for word in name):
            return True
        is_role = not credit or credit[-1] in person_nouns()
        return not is_role and any(word in self._capitalised or word not in self._everyday for word in name)

    def _is_everyday(self, word: str) -> bool:
        return (word in self._everyday or word in person_nouns()) and word not in self._usually_names

    def _bearers(self, word: str) -> set[Character]:
        if word in self._by_word:
            return self._by_word[word]
        if self._is_everyday(word) and not is_given_name(word):
            return set()
        return {character for key in name_keys(word) for character in self._by_key.get(key, ())}

    def _runs(self, words: Sequence[Word]) -> Iterator[tuple[range, set[Character]]]:
        """Words in a row that can be one character's, with those characters."""
        start = 0
        while start < len(words):
            candidates = self._bearers(words[start].text)
            end = start + 1
            while candidates and end < len(words) and words[end].is_joined:
                is_initial = len(words[end].text) == 1 and end + 1 < len(words) and words[end + 1].is_joined
                last = end + is_initial
                if (
                    not (shared := candidates & self._bearers(words[last].text))
                    or words[last].text == words[start].text
                ):
                    break
                candidates = shared
                end = last + 1
            if candidates:
                yield range(start, end), candidates
            start = end

    def _is_used_as_name(self, words: Sequence[Word], at: int) -> bool:
        word = words[at]
        previous = words[at - 1].text if word.is_joined else None
        following = words[at + 1].text if at + 1 < len(words) and words[at + 1].is_joined else None
        if previous in _DETERMINERS or word.text in _ANYONE:
            return word.text in self._usually_names
        if previous in genders() and not self._bearers(previous):
            return False  # someone else of that family
        if not self._is_everyday(word.text):
            return True
        can_begin = previous is None or previous in _BEFORE_NAME or previous.endswith(("s", "ing"))
        return can_begin and (following is None or following in STOP_WORDS or following.endswith(_VERB_ENDINGS))

    def _learn_from(self, references: Sequence[str]) -> None:
        """What the references call each character, and which pronouns they go on with."""
        spellings: Counter[str] = Counter()
        pronouns: dict[Character, Counter[str]] = defaultdict(Counter)
        for text in references:
            words = words_of(text)
            spellings.update(word.text for word in words)
            mentions = self.mentions(text)
            if len(mentions) == 1 and mentions[0].start == 0:
                pronouns[mentions[0].character].update(_subjects_gender(words))
        for character in self.characters:
            own = [word for name in character.names for word in name if len(self._by_word[word]) == 1]
            usual = max(own, key=lambda word: (not self._is_everyday(word), spellings[word]), default=None)
            character.usual_name = usual or " ".join((*sorted(character.titles), *character.names[0]))
            for gender, count in pronouns[character].items():
                if character.gender == EITHER and count > 2 * (pronouns[character].total() - count):
                    character.gender = gender


def _subjects_gender(words: Sequence[Word]) -> list[str]:
    """As the first pronoun gives it, if at all. In "Tam hugs her and wipes her eyes", that is someone else."""
    for at, word in enumerate(words):
        if word.text in person_nouns():
            break
        if word.text in PRONOUNS:
            is_object = word.text in ("him", "her") and not is_possessive(words, at)
            return [] if is_object else [PRONOUNS[word.text]]
    return []


def _credit_parts(credit: str) -> list[list[str]]:
    """The words of each name in a credit."""
    credit = _SURNAME_FIRST.sub(r"\2 \1", credit)
    return [_credit_words(part) for part in _ALIAS.split(_REMARK.sub(" ", credit))]


def _credit_words(credit: str) -> list[str]:
    """Of "Mara's Friend Tam at the Quay", the friend and Tam."""
    if _NUMBERED_EXTRA.search(credit):
        return []
    words = words_of(credit)[:_LONGEST_NAME]
    start = max((at + 1 for at, word in enumerate(words) if word.is_possessive), default=0)
    return list(takewhile(lambda word: word not in _PREPOSITIONS, (word.text for word in words[start:])))


def _name_in(credit: Sequence[str]) -> tuple[str, ...]:
    """A title or an age can be a surname, which stands last: Ann Young, or Ben King."""
    words = [word for word in credit if word not in _NEVER_NAMES and not word.isdigit()]
    if any(len(word) > 1 and word not in TITLES for word in words):  # a letter is an initial, except in Agent K
        words = [word for word in words if len(word) > 1]
    name = [word for word in words[:-1] if word not in TITLES and word not in _AGES]
    if words and (name or (words[-1] not in TITLES and words[-1] not in _AGES)):
        name.append(words[-1])
    return tuple(name)


def _stated_gender(words: Sequence[str]) -> str:
    """By a title or a given name. A surname says nothing, and stands last."""
    stated = (person_nouns().get(word) or genders().get(word, EITHER) for word in words[: max(1, len(words) - 1)])
    return next((gender for gender in stated if gender != EITHER), EITHER)


def _the_one(candidates: set[Character], name: tuple[str, ...], titles: frozenset[str]) -> Character | None:
    """A title can tell a family apart, and so can being all of someone's name, or the given name in it."""
    gender = _stated_gender([*titles, ""])
    fitting = [character for character in candidates if character.can_be(gender)]
    for chosen in (
        fitting,
        [character for character in fitting if titles & character.titles],
        [character for character in fitting if name in character.names and not character.titles],
        [character for character in fitting if not titles and character.has_given_name(name)],
    ):
        if len(chosen) == 1:
            return chosen[0]
    return None
