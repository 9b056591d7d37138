"""Running a baseline over a split."""

from pathlib import Path

from ..benchmark.dataset import StrPath, load_inputs
from ..benchmark.errors import InputError
from ..benchmark.files import write_jsonl
from .extractive import EXTRACTORS


def predict(
    model: str, dataset: StrPath, *, config: str | None = None, split: str = "test", out: StrPath | None = None
) -> dict[str, str]:
    """A baseline's caption for each id of the split; with `out`, also written there as JSON Lines."""
    if model not in EXTRACTORS:
        raise InputError(f"There is no model {model!r}. Choose from: {', '.join(EXTRACTORS)}.")
    extractor, rows = EXTRACTORS[model], load_inputs(dataset, config, split)
    if not set(extractor.columns) <= set(rows.column_names) or not any(rows["contexts"]):
        raise InputError(
            f"{model} reads {' and '.join(extractor.columns)}, which this config of {dataset} lacks. "
            "Choose one with contexts, such as --config lsmdc-context-ad."
        )
    captions = {row["id"]: extractor.caption(row) for row in rows}
    if out is not None:
        write_jsonl(Path(out), ({"id": key, "caption": caption} for key, caption in captions.items()))
    return captions
