"""Texts are read sentence by sentence, and what is found is quoted from the text as it was written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from .schema import Entity, Event, Knowledge
from .spans import Span
from .subtypes import subtype_of
from .words import Word, sentences_of

Sentence = tuple[str, ...]  # its folded words


@dataclass(frozen=True)
class Reading:
    """What one sentence says, by word offsets."""

    names: list[Span]
    events: list[tuple[str, int, list[Span]]]  # type, trigger and arguments


def read_by_sentence(
    texts: Sequence[str], read: Callable[[Sequence[Sentence]], Mapping[Sentence, Reading]]
) -> list[Knowledge]:
    split = [list(sentences_of(text)) for text in texts]
    readings = read([_spelling(sentence) for sentences in split for sentence in sentences])
    results = []
    for text, sentences in zip(texts, split, strict=True):
        knowledge: Knowledge = {"entities": [], "events": []}
        for sentence in sentences:
            reading = readings[_spelling(sentence)]
            knowledge["entities"] += (_entity(text, sentence, name) for name in reading.names)
            knowledge["events"] += (_event(text, sentence, *event) for event in reading.events)
        results.append(knowledge)
    return results


def _spelling(sentence: Sequence[Word]) -> Sentence:
    return tuple(word.text for word in sentence)


def _quote(text: str, sentence: Sequence[Word], span: range) -> str:
    return " ".join(text[sentence[span.start].start : sentence[span.stop - 1].end].split())


def _entity(text: str, sentence: Sequence[Word], name: Span) -> Entity:
    entity_type, span = name
    entity: Entity = {"text": _quote(text, sentence, span), "type": entity_type}
    if subtype := subtype_of(entity_type, _spelling(sentence), span):
        entity["subtype"] = subtype
    return entity


def _event(text: str, sentence: Sequence[Word], kind: str, trigger: int, arguments: Sequence[Span]) -> Event:
    return {
        "type": kind,
        "trigger": _quote(text, sentence, range(trigger, trigger + 1)),
        "arguments": [{"role": role, "text": _quote(text, sentence, span)} for role, span in arguments],
    }
