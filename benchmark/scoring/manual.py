"""The paper's manual mode: people annotate a fixed sample, and entity and event F1 are counted from their files."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from ..dataset.named import dataset_folder
from ..errors import InputError, first_few
from ..files import StrPath, write_jsonl
from ..formats.cells import as_id
from ..formats.objects import read_objects
from ..formats.options import Columns, wrapping_choice
from ..formats.predictions import load_predictions
from ..formats.references import Reference, References, ReferenceSource, load_references
from ..knowledge.schema import Knowledge, checked
from ..metrics.registry import MetricChoice, find_metrics
from ..outputs import output_folder
from .results import Scores
from .scorer import SetScorer

SAMPLE = 50
PAPER_METRICS = ("entity_f1@exact", "event_f1@exact")


def export_manual_sample(
    predictions: StrPath | Sequence[StrPath],
    out: StrPath,
    references: ReferenceSource | None = None,
    *,
    dataset: StrPath | None = None,
    config: str | None = None,
    split: str = "test",
    columns: Columns | None = None,
    clean: bool = False,
    as_is: bool = False,
    overwrite: bool = False,
) -> list[Path]:
    """Write a file to annotate for the references and one for each system, all with the same 50 ids."""
    wrapping = wrapping_choice(clean=clean, as_is=as_is)
    whole = load_references(references, dataset, config, split, columns=columns)
    # By hash, so that a build which lacks a few videos still has nearly the same sample.
    ids = sorted((item.id for item in whole.items), key=lambda key: hashlib.sha256(key.encode()).digest())[:SAMPLE]
    sources = [predictions] if isinstance(predictions, str | os.PathLike) else predictions
    files = {"references.jsonl": {item.id: item.captions[0] for item in whole.items}}
    for source in sources:
        name = f"{Path(source).stem}.jsonl"
        if name.casefold() in map(str.casefold, files):
            raise InputError(f"Two files would be written as {Path(out, name)}. Rename {source}.")
        files[name] = load_predictions(source, whole, None, columns=columns, wrapping=wrapping)
        if missing := [key for key in ids if key not in files[name]]:
            raise InputError(f'{source} lacks {first_few(missing)} of the sample. Add them; "" is no caption.')
    inputs = [*sources, references, dataset and dataset_folder(dataset)]
    with output_folder(out, "manual export", files, inputs=inputs, overwrite=overwrite).writing() as folder:
        for name, texts in files.items():
            rows = ({"id": key, "caption": texts[key], "entities": None, "events": None} for key in ids)
            write_jsonl(folder / name, rows, readable=True)
    return [Path(out, name) for name in files]


def score_manual(predictions: StrPath, references: StrPath, *, metrics: MetricChoice = PAPER_METRICS) -> Scores:
    """Entity and event F1 from two files in `ctxcap extract`'s format: a system's annotations and the references'.

    As in the paper, a name or a triple must match exactly. `metrics` chooses other versions, such as "entity_f1@2".
    """
    if of_captions := [key for key, metric in find_metrics(metrics).items() if not metric.needs_extractor]:
        raise InputError(f"Annotations give only entity_f1 and event_f1. For {of_captions[0]}, run `ctxcap score`.")
    found, wanted = _annotations(Path(predictions)), _annotations(Path(references))
    if odd := sorted(found.keys() ^ wanted.keys()):
        raise InputError(f"Only one of {predictions} and {references} has {first_few(odd)}. Annotate both alike.")
    items = References(tuple(Reference(key, (text,)) for key, text in wanted.items()), str(references))
    scorer = SetScorer(items, metrics, None)
    scorer.use_annotations(lambda texts: [json.loads(text) for text in texts])
    return scorer.score([found[key] for key in wanted])


def _annotations(path: Path) -> dict[str, str]:
    """Each item's annotation as JSON, which takes the place of its caption; so the signature covers it."""
    annotations: dict[str, Knowledge] = {}
    for where, fields in read_objects(path):
        key = as_id(fields.get("id"), f"{path}, {where}")
        if key in annotations:
            raise InputError(f"{path}, {where}: the id {key} comes twice. Keep one.")
        annotations[key] = checked(fields, f"{path}, {where}")
    if not annotations:
        raise InputError(f"{path} holds no annotations. Start from `ctxcap manual export`.")
    return {key: json.dumps(knowledge) for key, knowledge in annotations.items()}
