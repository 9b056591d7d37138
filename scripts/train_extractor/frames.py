"""MAVEN and GENEVA, whose types are FrameNet's frames, as examples with ACE's types."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .examples import GENEVA, MAVEN, Example, Mention, Tokens
from .sources import add_head, read_rows

_FRAMES_OF_TYPE = {
    "Arrest-Jail": "Arrest Prison",
    "Attack": "Attack Hostile_encounter Use_firearm",
    "Die": "Death Killing",
    "Extradite": "Extradition",
    "Injure": "Bodily_harm",
    "Meet": "Come_together",
    "Release-Parole": "Releasing",
    "Transfer-Money": "Commerce_pay",
    "Transfer-Ownership": "Commerce_buy Commerce_sell",
    "Transport": "Arriving Bringing Departing Escaping Sending Traveling",
}
_TYPE_OF_FRAME = {frame: name for name, frames in _FRAMES_OF_TYPE.items() for frame in frames.split()}
# The other types have triggers in frames that also hold much else, such as "moved" in Motion.
_COMPLETE = frozenset(("Arrest-Jail", "Die", "Injure"))
_FRAME_ELEMENTS = {
    "agent": "Agent Assailant Authorities Individuals Killer Sender Side_1 Sides",
    "patient": "Deceased Goods Side_2 Suspect Theme Traveler Traveller Victim",
    "instrument": "Carrier Instrument Weapon",
    "source": "Seller Source",
    "goal": "Buyer Goal Recipient",
}
_THEMATIC_ROLE_OF = {role: thematic for thematic, roles in _FRAME_ELEMENTS.items() for role in roles.split()}


def read_maven(folder: Path) -> Iterator[Example]:
    return (_example(MAVEN, row) for row in read_rows(folder, "maven*.jsonl"))


def read_geneva(folder: Path) -> Iterator[Example]:
    return (_example(GENEVA, row) for row in read_rows(folder, "geneva*.jsonl"))


def _example(source: str, row: dict[str, Any]) -> Example:
    tokens = Tokens(row["words"])
    example = Example(source, False, tokens.words, _COMPLETE)
    for event in row["events"]:
        trigger = tokens.span(event["trigger"]["start"], event["trigger"]["end"])
        if not trigger:
            continue
        example.frames[trigger.start] = event["type"]
        if event_type := _TYPE_OF_FRAME.get(event["type"]):
            # In Commerce_pay the buyer is the one who gives, so its roles would be the wrong way round.
            has_arguments = bool(event.get("arguments")) and event_type != "Transfer-Money"
            mention = Mention(event_type, trigger, has_arguments=has_arguments, has_places=False)
            for argument in event["arguments"] if has_arguments else ():
                span = tokens.span(argument["start"], argument["end"])
                add_head(mention, _THEMATIC_ROLE_OF.get(argument["role"]), span, tokens.words)
            example.events.append(mention)
    return example
