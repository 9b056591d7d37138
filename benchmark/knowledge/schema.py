"""What an extractor gives, which is also what `ctxcap extract` prints."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, Protocol, TypedDict, runtime_checkable

from ..errors import InputError
from .ontology import ENTITY_TYPES, EVENT_TYPES, ROLES

# "float32" is exact. "auto" makes a first pass in bfloat16, where the hardware has it.
Precision = Literal["auto", "float32"]


class Entity(TypedDict):
    text: str
    type: str
    subtype: NotRequired[str]


class Argument(TypedDict):
    role: str
    text: str


class Event(TypedDict):
    type: str
    trigger: str
    arguments: list[Argument]


class Knowledge(TypedDict):
    entities: list[Entity]
    events: list[Event]


@runtime_checkable
class Extractor(Protocol):
    """Results are cached by `version` and by the file of `extract`, so other weights need a new version."""

    version: str

    def extract(self, texts: Sequence[str]) -> Sequence[Knowledge]: ...


def checked(value: object, where: str) -> Knowledge:
    """A person's or a plug-in's result, with its labels spelled as ours are. A misspelt one would never match."""
    try:
        return {
            "entities": [_entity(entity) for entity in _objects(value, "entities")],
            "events": [_event(event) for event in _objects(value, "events")],
        }
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


def _entity(fields: Mapping[str, object]) -> Entity:
    entity: Entity = {"text": _text(fields, "text"), "type": _label(fields, "type", ENTITY_TYPES)}
    if fields.get("subtype"):
        entity["subtype"] = _text(fields, "subtype")
    return entity


def _event(fields: Mapping[str, object]) -> Event:
    event_type = _label(fields, "type", EVENT_TYPES)
    arguments: list[Argument] = [
        {"role": _label(argument, "role", ROLES[event_type]), "text": _text(argument, "text")}
        for argument in _objects(fields, "arguments")
    ]
    return {"type": event_type, "trigger": _text(fields, "trigger"), "arguments": arguments}


def _objects(fields: object, key: str) -> list[dict[str, object]]:
    values: Any = fields.get(key) if isinstance(fields, Mapping) else None
    if not isinstance(values, list | tuple) or not all(isinstance(value, Mapping) for value in values):
        raise InputError(f'"{key}" is not a list of objects. Fill it in, with [] for none.')
    return [{str(name).lower(): inner for name, inner in value.items()} for value in values]


def _text(fields: Mapping[str, object], key: str) -> str:
    value = fields.get(key)
    if not isinstance(value, str) or not value.strip():
        raise InputError(f'{fields!r:.100} has no "{key}". Give it as a text.')
    return value


def _label(fields: Mapping[str, object], key: str, choices: Sequence[str]) -> str:
    given = _text(fields, key)
    plain = given.replace(".", ":").rpartition(":")[2].strip().lower()  # ACE writes Conflict:Attack
    label = next((choice for choice in choices if choice.lower() == plain), None)
    if label is None:
        raise InputError(f"there is no {key} {given!r:.50}. Choose from: {', '.join(choices)}.")
    return label
