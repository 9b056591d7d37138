"""The task of a dataset that is built from the user's own table.

It is not in the registry, since its columns and metrics depend on the table. Each manifest holds its own declaration.
"""

from .base import FACT_METRICS, Column, Task
from .columns import CAPTIONS, SPAN_COLUMNS, VIDEO_PATH, VIDEO_URL

COLUMNS = (
    Column("id", "string", "metadata", "The clip's id"),
    Column("caption", "string", "target", "The clip's first reference"),
    CAPTIONS,
    Column("contexts", "strings", "input", "Background texts, best first; there may be none", source="contexts"),
    Column("group", "string", "metadata", "Clips of one group are split and resampled together"),
)
PLACE_COLUMNS = (VIDEO_PATH, *SPAN_COLUMNS)
OPTIONAL_COLUMNS = (*PLACE_COLUMNS, VIDEO_URL, Column("names", "strings", "target", "The names in the references"))
ALL_COLUMNS = (*COLUMNS, *OPTIONAL_COLUMNS)

CUSTOM = Task(
    name="custom",
    description="Clips or pictures with their captions, from a table.",
    about=(
        "A model sees a clip or a picture, with any background texts that come with it, and writes a caption. "
        "The caption is compared with the references that the dataset's authors give."
    ),
    terms="The captions, contexts and videos are under the terms of those who made them.",
)


def usual_metrics(*, has_contexts: bool, has_names: bool, is_english: bool) -> tuple[str, ...]:
    """For a task that chooses none. Without contexts CIDEr ranks, as is usual in plain captioning."""
    if not is_english:
        return ("cider", "rouge_l", "bleu_4", *(["name_recovery"] if has_names else []))
    metrics = list(FACT_METRICS) if has_contexts else []
    metrics += ["cider", "meteor", "rouge_l", "bleu_4"]
    if has_names:
        metrics += ["name_recovery", "name_f1"]
    return tuple(metrics)
