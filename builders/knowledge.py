"""The knowledge columns: entities and events of the contexts and the caption, and KaVD's gate."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..benchmark.dataset.manifest import Manifest, Row
from ..benchmark.knowledge.extraction import Mapper, at_precision, extract_with
from ..benchmark.knowledge.matching import agreement, names_of
from ..benchmark.knowledge.schema import Extractor, Knowledge
from ..benchmark.tasks.columns import KNOWLEDGE_COLUMNS
from .base import Config
from .cluster import cluster, map_on_ray
from .features.options import Options

PRECISION = "knowledge_precision"  # among a manifest's options; 0.1.0 wrote none, and was exact


def add_knowledge(
    configs: list[Config], extractor: Extractor, running: Options, replayed: Manifest | None
) -> tuple[list[Config], dict[str, object]]:
    """The configs with the columns, and their part of the manifest's details."""
    configs = [
        Config(
            replace(config.task, columns=(*config.task.columns, *KNOWLEDGE_COLUMNS)),
            {split: list(rows) for split, rows in config.splits.items()},
        )
        for config in configs
    ]
    rows = [row for config in configs for row in config.rows()]
    with cluster(running.engine, running.ray_address):
        mapper: Mapper = map_on_ray if running.engine == "ray" else map
        # Captions are targets, and short. They are always read exactly, as in scoring.
        of_caption = _by_text(extractor, (row["caption"] for row in rows), mapper)
        for_contexts = at_precision(extractor, running.precision)
        of_context = _by_text(for_contexts, (text for row in rows for text in row["contexts"]), mapper)

    if replayed and replayed.options.get("knowledge") == extractor.version:
        gate_types = replayed.gate_types  # so that one lost article cannot change every row's gate
    else:
        # A dataset that is only for testing still needs a gate, for models that were trained elsewhere.
        training = [row for config in configs for row in config.splits.get("train", ())] or rows
        gate_types = sorted(_types(of_context[text] for row in training for text in row["contexts"]))

    counts = Counter[str]()
    for row in rows:
        caption = of_caption[row["caption"]]
        contexts = [of_context[text] for text in row["contexts"]]
        row |= _columns(caption, contexts, gate_types)
        counts.update(_counts(caption, contexts))
    return configs, {"gate_types": gate_types, "knowledge": dict(counts)}


def _by_text(extractor: Extractor, texts: Iterable[str], mapper: Mapper) -> dict[str, Knowledge]:
    distinct = list(dict.fromkeys(texts))
    return dict(zip(distinct, extract_with(extractor, distinct, mapper), strict=True))


def _columns(caption: Knowledge, contexts: Sequence[Knowledge], gate_types: Sequence[str]) -> Row:
    types = _types(contexts)
    entities = []
    events = []
    for index, context in enumerate(contexts):
        entities += _entities(context, index)
        events += [{"context": index, **event} for event in context["events"]]
    return {
        "context_entities": entities,
        "context_events": events,
        "knowledge_gate": [int(kind in types) for kind in gate_types],
        "caption_entities": _entities(caption, None),
        "caption_events": [{"context": None, **event} for event in caption["events"]],
    }


def _counts(caption: Knowledge, contexts: Sequence[Knowledge]) -> dict[str, int]:
    names = names_of(caption)
    pooled: Knowledge = {"entities": [entity for context in contexts for entity in context["entities"]], "events": []}
    event_types = {event["type"] for event in caption["events"]}
    return {
        "mentions": len(caption["entities"]),
        "entities": len(names),
        "entities_found": len(agreement(names, names_of(pooled)).matched),
        "event_types": len(event_types),
        "event_types_found": len(event_types & _types(contexts)),
    }


def _types(texts: Iterable[Knowledge]) -> set[str]:
    """The types of their events and entities, and the entities' finer types."""
    types = set()
    for text in texts:
        types |= {event["type"] for event in text["events"]}
        types |= {entity["type"] for entity in text["entities"]}
        types |= {f"{entity['type']}.{entity['subtype']}" for entity in text["entities"] if "subtype" in entity}
    return types


def _entities(knowledge: Knowledge, context: int | None) -> list[Row]:
    """Each spelling once, in order of appearance, with a finer type if any mention states one."""
    entities: dict[str, Row] = {}
    for entity in knowledge["entities"]:
        first = entities.setdefault(entity["text"].lower(), {"context": context, "subtype": None, **entity})
        if first["subtype"] is None and first["type"] == entity["type"]:
            first["subtype"] = entity.get("subtype")
    return list(entities.values())
