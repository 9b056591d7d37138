"""The knowledge columns: entities and events of the contexts and the caption, and KaVD's gate."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..benchmark.dataset.folder import Row
from ..benchmark.knowledge.extraction import extract_with
from ..benchmark.knowledge.matching import agreement, names_of
from ..benchmark.knowledge.schema import Extractor, Knowledge
from .cluster import cluster, map_on_ray
from .features.options import Options


def add_knowledge(
    splits: Mapping[str, Sequence[Row]], extractor: Extractor, options: Options, gate_types: list[str] | None = None
) -> dict[str, Any]:
    """Add the columns to the rows. Returns the gate's types, by default the training contexts', and some counts."""
    rows = [row for split in splits.values() for row in split]
    texts = list(dict.fromkeys(text for row in rows for text in (row["caption"], *row["contexts"])))
    with cluster(options.engine, options.ray_address) as resources:
        found = dict(zip(texts, extract_with(extractor, texts, map_on_ray if resources else map), strict=True))
    if gate_types is None:
        gate_types = sorted({kind for row in splits["train"] for c in row["contexts"] for kind in _types(found[c])})

    counts = dict.fromkeys(("mentions", "entities", "entities_found", "event_types", "event_types_found"), 0)
    for row in rows:
        caption, contexts = found[row["caption"]], [found[text] for text in row["contexts"]]
        types = {kind for context in contexts for kind in _types(context)}
        row["context_entities"] = [e for n, context in enumerate(contexts) for e in _entities(context, n)]
        row["context_events"] = [{"context": n, **e} for n, context in enumerate(contexts) for e in context["events"]]
        row["knowledge_gate"] = [int(kind in types) for kind in gate_types]
        row["caption_entities"] = _entities(caption, None)
        row["caption_events"] = [{"context": None, **event} for event in caption["events"]]

        names, kinds = names_of(caption), {event["type"] for event in caption["events"]}
        pooled: Knowledge = {
            "entities": [entity for context in contexts for entity in context["entities"]],
            "events": [],
        }
        counts["mentions"] += len(caption["entities"])
        counts["entities"] += len(names)
        counts["entities_found"] += len(agreement(names, names_of(pooled)).matched)
        counts["event_types"] += len(kinds)
        counts["event_types_found"] += len(kinds & types)
    return {"gate_types": gate_types, "knowledge": counts}


def _types(knowledge: Knowledge) -> set[str]:
    subtypes = {f"{entity['type']}.{entity['subtype']}" for entity in knowledge["entities"] if "subtype" in entity}
    return subtypes | {e["type"] for e in knowledge["entities"]} | {e["type"] for e in knowledge["events"]}


def _entities(knowledge: Knowledge, context: int | None) -> list[Row]:
    """Each spelling once, in order of appearance, with a finer type if any mention states one."""
    entities: dict[str, Row] = {}
    for entity in knowledge["entities"]:
        first = entities.setdefault(entity["text"].lower(), {"context": context, "subtype": None, **entity})
        if first["subtype"] is None and first["type"] == entity["type"]:
            first["subtype"] = entity.get("subtype")
    return list(entities.values())
