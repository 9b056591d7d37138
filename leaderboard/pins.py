"""Scoring exactly as a board is pinned. Its file gives names and versions, and never makes ctxcap import code."""

import logging
from dataclasses import replace
from pathlib import Path

from ..benchmark.dataset.manifest import caption_hash
from ..benchmark.errors import InputError, first_few
from ..benchmark.files import StrPath, value_hash
from ..benchmark.formats.options import Columns
from ..benchmark.formats.references import References, ReferenceSource, load_references
from ..benchmark.knowledge.extraction import built_in_extractor
from ..benchmark.knowledge.schema import Extractor
from ..benchmark.metrics.base import Metric
from ..benchmark.metrics.registry import MetricChoice, built_in_metric, find_metrics, is_built_in
from ..benchmark.scoring.scorer import SetScorer
from ..benchmark.scoring.selection import OWN_EXTRACTOR
from ..benchmark.text.tokenizer import TOKENIZERS
from .board import KEPT_REFERENCES, Board, signature_parts
from .kept_references import read_kept_references

log = logging.getLogger(__name__)


def pinned_references(
    board: Board, folder: Path, references: ReferenceSource | None, dataset: StrPath | None, columns: Columns | None
) -> References:
    """The keeper's copy, or else those given, provided that they are the board's."""
    if dataset is not None:
        given = load_references(references, dataset, board.config, board.split, columns=columns)
    elif references is not None:
        given = load_references(references, None, None, "test", columns=columns)
    elif (folder / KEPT_REFERENCES).is_file():
        given = read_kept_references(folder / KEPT_REFERENCES)
    elif board.task.is_public:
        given = load_references(None, board.config, board.config, board.split)
    else:
        raise InputError(
            f"Only the board's keeper has {folder / KEPT_REFERENCES}. Give --dataset with the same references."
        )

    by_id = {item.id: item for item in given.items}
    advice = "Give the references that the board was pinned to."
    if missing := [item.id for item in board.items if item.id not in by_id]:
        raise InputError(f"{given.source} lacks the board's {first_few(missing)}. {advice}")
    pinned = replace(given, items=tuple(by_id[item.id] for item in board.items), task=board.task)
    if pinned.hash != board.references:
        changed = [item.id for item in board.items if item.caption not in (None, caption_hash(by_id[item.id].captions))]
        raise InputError(
            f"{given.source} differs from the board in {first_few(changed) or 'references, names or groups'}. {advice}"
        )
    return _without_other_contexts(pinned, board)


def pinned_scorer(
    board: Board, folder: Path, references: References, metrics: MetricChoice | None, extractor: Extractor | str | None
) -> SetScorer:
    """`metrics` and `extractor` bring the code of those that are not built in."""
    version = signature_parts(board.signature).get("extractor")
    if version is not None and extractor is None and OWN_EXTRACTOR not in signature_parts(board.signature):
        extractor = built_in_extractor(version)
        if extractor is None:
            raise InputError(
                f"{folder} is pinned to the extractor {version!r:.70}, which is not part of this ctxcap. "
                "Give it with --extractor module:name, or upgrade ctxcap."
            )
    tokenizer = signature_parts(board.signature).get("tok")
    references = replace(references, pinned_tokenizer=tokenizer if tokenizer in TOKENIZERS else None)
    scorer = SetScorer(references, _pinned_metrics(board, folder, metrics), None, extractor)
    if scorer.signature != board.signature:
        raise InputError(
            f"{folder} is pinned to {board.signature}, but this would score as {scorer.signature}. "
            "Use the extractor, the judge and the ctxcap that the board was made with."
        )
    return scorer


def _pinned_metrics(board: Board, folder: Path, asked: MetricChoice | None) -> dict[str, Metric]:
    pinned = board.versioned_metrics
    given = {metric.versioned_name: metric for metric in find_metrics(asked, board.task).values()} if asked else {}
    # Anything else would look like a choice of metrics, which the board would then ignore.
    repeats_the_pins = list(given) == list(pinned.values())
    brings_only_code = all(name in pinned.values() and not is_built_in(metric) for name, metric in given.items())
    if not (repeats_the_pins or brings_only_code):
        raise InputError(
            f"{folder} is pinned to the metrics {', '.join(pinned.values())}, and not to {', '.join(given)}. "
            "Give --metrics only for those of them that are not part of ctxcap."
        )

    metrics = {}
    for key, name in pinned.items():
        metric = given.get(name) or built_in_metric(name)
        if metric is None:
            raise InputError(
                f"{folder} is pinned to the metric {name!r:.130}, which is not part of this ctxcap. "
                "Give it with --metrics module:name, or upgrade ctxcap."
            )
        metrics[key] = metric
    return metrics


def _without_other_contexts(references: References, board: Board) -> References:
    """Contexts that are not the board's would give other shares of copied words under the same signature."""
    if not references.has_contexts:
        return references
    pairs = zip(board.items, references.contexts, strict=True)
    changed = [item.id for item, contexts in pairs if value_hash(contexts) != item.contexts]
    if not changed:
        return references
    difference = f"The contexts of {first_few(changed)} in {references.source} are not the board's"
    if "contexts" in signature_parts(board.signature):
        raise InputError(f"{difference}, and its metrics read them. Give the build that the board was pinned to.")
    log.warning("%s, so the shares of copied words are left out.", difference)
    return replace(references, columns=tuple(name for name in references.columns if name != "contexts"))
