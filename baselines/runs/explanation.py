"""The page of `predict --explain`: which words a pointer copied, and from where. It follows Rimle's Figure 3."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...benchmark.dataset.folder import open_split
from ...benchmark.dataset.manifest import Row, captions_of
from ...benchmark.files import write_text
from ...benchmark.output.pages import render
from ..models.base import Caption, Word
from ..prediction.inputs import offers
from ..prediction.predictor import Job

_COPIED = 0.5  # the copy share from which a word counts as copied


def write_explanation(page: Path, job: Job, captions: Mapping[str, Caption], *, model: str, run: Path) -> None:
    """`captions` are by id, and `run` is the folder that the model came from."""
    split = open_split(job.dataset, job.config, job.split)
    references = [name for name in ("caption", "captions") if offers(split, name)]
    rows = [row for row in split.rows("id", *references) if row["id"] in captions]
    words = [word for row in rows for word in captions[row["id"]].words]
    text = render(
        __package__,
        "explanation.html",
        title=f"What {model} copied",
        model=model,
        run=run.resolve().name,
        dataset=job.dataset.resolve().name,
        split=split,
        shuffled=job.shuffled,
        points_at_names="context_entities" in job.inputs,
        words=sum(map(_length, words)),
        copied=sum(_length(word) for word in words if _is_copied(word)),
        threshold=_COPIED,
        items=[_item_for_script(row, captions[row["id"]]) for row in rows],
    )
    write_text(page, text)


def _is_copied(word: Word) -> bool:
    return word.source is not None and word.copy_share >= _COPIED


def _length(word: Word) -> int:
    """KaVD writes a name of several words in one step."""
    return len(word.text.split())


def _item_for_script(row: Row, caption: Caption) -> dict[str, Any]:
    most = max((attention for _, attention in caption.coverage), default=0) or 1
    words = [
        {
            "text": word.text,
            "length": _length(word),
            "share": round(word.copy_share, 2),
            "pGen": round(word.p_gen, 3),
            "source": word.source if _is_copied(word) else None,
        }
        for word in caption.words
    ]
    return {
        "id": row["id"],
        "references": captions_of(row) if "caption" in row else [],
        "words": words,
        "context": [token for token, _ in caption.coverage],
        "attention": [round(attention / most, 2) for _, attention in caption.coverage],
    }
