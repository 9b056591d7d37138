"""Running a baseline over a split."""

import os
from pathlib import Path

from ..benchmark.dataset.folder import load_inputs, open_split
from ..benchmark.errors import InputError
from ..benchmark.files import StrPath, write_jsonl
from .data import examples
from .settings import recipes
from .untrained.controls import CONTROLS
from .untrained.extractive import EXTRACTORS


def predict(
    model: StrPath,
    dataset: StrPath,
    *,
    config: str | None = None,
    split: str = "test",
    out: StrPath | None = None,
    explain: StrPath | None = None,
    shuffle_contexts: bool = False,
) -> dict[str, str]:
    """A caption for each id of the split; with `out`, also written there as JSON Lines.

    `model` is a run folder, or the name of a baseline that needs no training. `explain` is a page to write, which
    shows what a pointer copied. `shuffle_contexts` gives every row another's contexts, as a control.
    """
    name = os.fspath(model)
    if isinstance(model, str) and (name in EXTRACTORS or name in CONTROLS):
        if explain is not None:
            raise InputError(f"{name} has no pointer, so there is no p_gen to show. Leave --explain out.")
        if name in CONTROLS:
            captions = CONTROLS[name](open_split(dataset, config, split))
        else:
            captions = _extract(name, dataset, config, split, shuffle_contexts)
    elif Path(name).is_dir():
        from .runs.run import Baseline

        baseline = Baseline.from_pretrained(name)
        captions = baseline.predict(
            dataset, config=config, split=split, explain=explain, shuffle_contexts=shuffle_contexts
        )
    elif name in recipes():
        raise InputError(f"{name} needs training. Run `ctxcap train {name} DATASET --out RUN`, and predict with RUN.")
    else:
        raise InputError(
            f"There is no model or run folder {name!r}. Give a folder made by `ctxcap train`, or one of: "
            f"{', '.join([*EXTRACTORS, *CONTROLS])}."
        )
    if out is not None:
        write_jsonl(Path(out), ({"id": key, "caption": caption} for key, caption in captions.items()))
    return captions


def _extract(name: str, dataset: StrPath, config: str | None, split: str, shuffled: bool) -> dict[str, str]:
    extractor, inputs = EXTRACTORS[name], load_inputs(dataset, config, split)
    if not set(extractor.columns) <= set(inputs.column_names) or not any(inputs["contexts"]):
        raise InputError(
            f"{name} reads {' and '.join(extractor.columns)}, which this config of {dataset} lacks. "
            "Choose one with contexts, such as --config lsmdc-context-ad."
        )
    rows = inputs.select_columns(["id", *extractor.columns]).to_list()
    return {row["id"]: extractor.caption(row) for row in (examples.shuffle_contexts(rows) if shuffled else rows)}
