"""M2E2, WikiEvents and RAMS as examples with ACE's types."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ctxcap.benchmark.errors import InputError
from ctxcap.benchmark.files import MEGABYTE, read_text
from ctxcap.benchmark.knowledge.ontology import ACE_ROLES

from .examples import M2E2, M2E2_TYPES, RAMS, WIKIEVENTS, Example, Mention, Tokens, share_of, thematic_role_of

_HELD_OUT = 0.3  # of M2E2's documents

_WIKIEVENTS_TYPES = {
    "Conflict.Attack": "Attack",
    "Conflict.Demonstrate": "Demonstrate",
    "Contact.Contact.Correspondence": "Phone-Write",
    "Contact.Contact.Meet": "Meet",
    "Justice.Acquit": "Acquit",
    "Justice.ArrestJailDetain": "Arrest-Jail",
    "Justice.ChargeIndict": "Charge-Indict",
    "Justice.Convict": "Convict",
    "Justice.ReleaseParole": "Release-Parole",
    "Justice.Sentence": "Sentence",
    "Justice.TrialHearing": "Trial-Hearing",
    "Life.Die": "Die",
    "Life.Injure": "Injure",
    "Movement.Transportation": "Transport",
    "Personnel.EndPosition": "End-Position",
    "Personnel.StartPosition": "Start-Position",
    "Transaction.ExchangeBuySell": "Transfer-Ownership",
}
# Its labellers passed over most journeys and jobs, and seldom said how people were in contact.
_WIKIEVENTS_PARTLY = {"Transport", "End-Position", "Start-Position", "Meet", "Phone-Write"}
_WIKIEVENTS_COMPLETE = frozenset(_WIKIEVENTS_TYPES.values()) - _WIKIEVENTS_PARTLY
_RAMS_TYPES = {  # by the start of RAMS's name; the first that fits counts
    "conflict.attack": "Attack",
    "conflict.demonstrate": "Demonstrate",
    "contact.collaborate.correspondence": "Phone-Write",
    "contact.discussion.meet": "Meet",
    "justice.arrestjaildetain": "Arrest-Jail",
    "justice.initiatejudicialprocess.chargeindict": "Charge-Indict",
    "justice.initiatejudicialprocess.trialhearing": "Trial-Hearing",
    "justice.judicialconsequences.convict": "Convict",
    "justice.judicialconsequences.execute": "Execute",
    "justice.judicialconsequences.extradite": "Extradite",
    "life.die": "Die",
    "life.injure": "Injure",
    "movement.transportartifact.bringcarryunload": "Transport",
    "movement.transportartifact.smuggleextract": "Transport",
    "movement.transportperson.bringcarryunload": "Transport",
    "movement.transportperson.evacuationrescue": "Transport",
    "movement.transportperson.smuggleextract": "Transport",
    "personnel.elect": "Elect",
    "personnel.endposition": "End-Position",
    "personnel.startposition": "Start-Position",
    "transaction.transfermoney.borrowlend": "Transfer-Money",
    "transaction.transfermoney.giftgrantprovideaid": "Transfer-Money",
    "transaction.transfermoney.payforservice": "Transfer-Money",
    "transaction.transfermoney.purchase": "Transfer-Ownership",
    "transaction.transferownership.purchase": "Transfer-Ownership",
}
_THEMATIC_ROLE_OF = {
    role: thematic
    for thematic, roles in {
        "agent": "attacker demonstrator executioner extraditer injurer jailer killer participant placeofemployment "
        "prosecutor transporter voter",
        "patient": "acquiredentity artifact candidate defendant detainee employee passenger passengerartifact "
        "target victim",
        "place": "place",
        "instrument": "explosivedevice instrument vehicle",
        "source": "giver origin",
        "goal": "destination recipient",
        "judge": "judgecourt",
        "beneficiary": "beneficiary",
    }.items()
    for role in roles.split()
}
_AFTER_HEAD = frozenset("of in on at from with for to who that which near against by , (".split())  # noqa: SIM905


def read_m2e2(folder: Path) -> Iterator[Example]:
    for row in read_rows(folder, "m2e2*.jsonl"):
        tokens = Tokens(row["words"])
        held_out = share_of("held out " + row["id"].rpartition("_")[0]) < _HELD_OUT
        example = Example(M2E2, held_out, tokens.words, M2E2_TYPES)
        for event in row["events"]:
            spans = [
                (thematic_role_of(event["type"], a["role"]), tokens.span(a["start"], a["end"]))
                for a in event["arguments"]
            ]
            trigger = tokens.span(event["trigger"]["start"], event["trigger"]["end"])
            example.events.append(
                Mention(event["type"], trigger, [(thematic, span) for thematic, span in spans if thematic])
            )
        yield example


def read_wikievents(folder: Path) -> Iterator[Example]:
    for name in ("train", "dev", "test"):
        for row in read_rows(folder, f"wikievents/{name}.jsonl"):
            yield from _wikievents_sentences(row, held_out=name == "test")


def read_rams(folder: Path) -> Iterator[Example]:
    for name in ("dev", "test"):
        for row in read_rows(folder, f"rams/{name}.jsonl*"):  # published as .jsonlines
            start, end, ((label, _),) = row["evt_triggers"][0]
            event_type = next((ours for theirs, ours in _RAMS_TYPES.items() if label.startswith(theirs)), None)
            first = 0
            for sentence in row["sentences"]:
                if event_type and first <= start and end < first + len(sentence):
                    tokens = Tokens(sentence)
                    mention = Mention(event_type, tokens.span(start - first, end + 1 - first))
                    for _, (left, right), role in row["gold_evt_links"]:
                        if first <= left and right < first + len(sentence):
                            span = tokens.span(left - first, right + 1 - first)
                            add_head(mention, _THEMATIC_ROLE_OF.get(role[11:].lower()), span, tokens.words)
                    yield Example(RAMS, False, tokens.words, frozenset(), [mention])
                first += len(sentence)


def names_in(folder: Path) -> dict[str, list[str]]:
    """Real names by WikiEvents' entity type, to fill the model-labelled sentences with."""
    names = defaultdict(set)
    for row in read_rows(folder, "wikievents/dev.jsonl"):
        for entity in row["entity_mentions"]:
            text = entity["text"]
            is_full = entity["entity_type"] != "PER" or text.count(" ") == 1
            if is_full and text.istitle() and not text.endswith(("an", "ans", "ish", "ese", "i")) and len(text) > 3:
                names[entity["entity_type"]].add(text)
    return {kind: sorted(found) for kind, found in names.items()}


def _wikievents_sentences(row: dict[str, Any], *, held_out: bool) -> Iterator[Example]:
    entities = {entity["id"]: entity for entity in row["entity_mentions"]}
    first = 0
    for sentence, _ in row["sentences"]:
        tokens = Tokens([token[0] for token in sentence])
        end = first + len(sentence)
        example = Example(WIKIEVENTS, held_out, tokens.words, _WIKIEVENTS_COMPLETE)
        for event in row["event_mentions"]:
            event_type = _wikievents_type(event)
            trigger = event["trigger"]
            if event_type and first <= trigger["start"] and trigger["end"] <= end:
                mention = Mention(event_type, tokens.span(trigger["start"] - first, trigger["end"] - first))
                for argument in event["arguments"]:
                    entity = entities[argument["entity_id"]]
                    if first <= entity["start"] and entity["end"] <= end:
                        span = tokens.span(entity["start"] - first, entity["end"] - first)
                        _add(mention, _THEMATIC_ROLE_OF.get(argument["role"].lower()), span, tokens.words)
                example.events.append(mention)
        yield example
        first = end


def _add(mention: Mention, thematic: str | None, span: range, words: list[str]) -> None:
    if span and thematic in ACE_ROLES[mention.type]:
        has_article = len(span) > 1 and words[span.start] in ("the", "a", "an")
        mention.arguments.append((str(thematic), span[1:] if has_article else span))


def add_head(mention: Mention, thematic: str | None, span: range, words: list[str]) -> None:
    """RAMS and GENEVA mark whole phrases, where the others mark a name or the head word."""
    end = next((at for at in span[1:] if words[at] in _AFTER_HEAD), span.stop)
    head = range(end - 1, end)
    mention.unsure.update(at for at in span if at < head.start)
    _add(mention, thematic, head if span else span, words)


def _wikievents_type(event: dict[str, Any]) -> str | None:
    name = event["event_type"]
    return _WIKIEVENTS_TYPES.get(name) or _WIKIEVENTS_TYPES.get(".".join(name.split(".")[:2]))


def read_rows(folder: Path, pattern: str) -> Iterator[dict[str, Any]]:
    paths = sorted(folder.glob(pattern))
    if not paths:
        raise InputError(f"{folder} has no {pattern}. docs/extractor.md says what the folder holds.")
    for path in paths:
        yield from (json.loads(line) for line in read_text(path, 200 * MEGABYTE).split("\n") if line.strip())
