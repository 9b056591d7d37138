"""The sentences in `model_labelled.txt`, which a language model wrote and labelled for the types with few labels."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from ctxcap.benchmark.knowledge.ontology import EVENT_TYPES

from .examples import MODEL_LABELLED, Example, Mention, Tokens, thematic_role_of

_MARK = re.compile(r"\[([^]:]+)(?::([\w-]+))?\]|([^[]+)")
_BLANKS = {"PERSON": "PER", "PLACE": "GPE", "GROUP": "ORG"}
_COPIES = 3  # each with other names


def read_model_labelled(names: Mapping[str, Sequence[str]]) -> Iterator[Example]:
    rng = random.Random(0)
    event_type = ""
    for line in files(__package__).joinpath("model_labelled.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            event_type = line[2:]
        elif line and not line.startswith("#"):
            for _ in range(_COPIES):
                filled = re.sub("|".join(_BLANKS), lambda blank: rng.choice(names[_BLANKS[blank[0]]]), line)
                yield _example(filled, event_type)


def _example(line: str, event_type: str) -> Example:
    marks = list(_MARK.finditer(line))
    tokens = Tokens([mark[1] or mark[3] for mark in marks])
    spans = [(mark[2], tokens.span(at, at + 1)) for at, mark in enumerate(marks) if mark[1]]
    example = Example(MODEL_LABELLED, False, tokens.words, frozenset(EVENT_TYPES))
    arguments = []
    for label, span in spans:
        if label in EVENT_TYPES:
            example.events.append(Mention(label, span, has_arguments=False))
        elif label is not None:
            if (thematic := thematic_role_of(event_type, label)) is None:
                raise ValueError(f"{event_type} has no role {label}: {line}")
            arguments.append((thematic, span))
    example.events += [Mention(event_type, span, arguments) for label, span in spans if label is None]
    return example
