"""The tasks: one declaration for each config of a dataset, with its columns, metrics, terms and citation."""

from dataclasses import dataclass, replace
from typing import Literal

SPLITS = ("train", "validation", "test")

Role = Literal["input", "metadata", "target"]


@dataclass(frozen=True)
class Column:
    """A model may see an input. A target is the caption or derives from it."""

    name: str
    type: Literal["string", "strings", "int32", "int32s", "float64", "entities", "events", "features"]
    role: Role
    description: str


@dataclass(frozen=True)
class Task:
    name: str
    description: str
    columns: tuple[Column, ...]
    video_columns: tuple[str, ...]  # those that say which piece of video a row is
    metrics: tuple[str, ...]  # the first one ranks
    terms: str
    citation: str
    normalisation: str = "none"


FEATURES = Column("features", "features", "input", "float16: frames x dims, or frames x places x dims")
VIDEO_COLUMNS = (
    Column("video_url", "string", "metadata", "Where the video was published; null where unknown"),
    Column("video_path", "string", "metadata", "The video's file within the raw folder, for `ctxcap.frames`"),
)

_CLIP_COLUMNS = (
    Column("id", "string", "metadata", "LSMDC's clip id"),
    Column("caption", "string", "target", "The clip's sentences, in file order"),
    Column("contexts", "strings", "input", "Headings and action from the screenplay: one text, or none in lsmdc-star"),
    Column("group", "string", "metadata", "The film; ids of the upstream list that share a screenplay are one group"),
    Column("film", "string", "metadata", "LSMDC's film id"),
    Column("start", "float64", "metadata", "The clip's start in the film, in seconds"),
    Column("end", "float64", "metadata", "The clip's end in the film, in seconds"),
    *VIDEO_COLUMNS,
)
_CONTEXT_COLUMNS = (
    Column("context_position", "int32", "input", "Character offset in the context of the sentence at the clip's place"),
    Column("scene_heading", "string", "input", "Heading of the scene at the clip's place; may be empty"),
    Column("screenplay_position", "int32", "metadata", "Index of that sentence among all headings and action"),
    Column("alignment_confidence", "float64", "metadata", "1 at surely matched dialogue, 0.5 half a minute from it"),
    Column("someone_caption", "string", "target", "The caption with SOMEONE for names; null where unknown"),
    Column("names", "strings", "target", "The character names in the caption"),
)

_AD = Task(
    name="lsmdc-context-ad",
    description="Film clips captioned by audio description, with character names, and the screenplay as context.",
    columns=_CLIP_COLUMNS + _CONTEXT_COLUMNS,
    video_columns=("film", "start", "end"),
    metrics=("meteor", "rouge_l", "cider", "bleu_4", "name_recovery", "name_f1"),
    terms=(
        "The captions are LSMDC's, which is available by agreement and may not be passed on. The screenplays are "
        "their owners' copyright. Keep this folder private. ctxcap's MIT licence covers its code, not this text."
    ),
    citation=(
        'Rimle, Dogan and Gross, "Enriching Video Captions With Contextual Text", arXiv:2007.14682, 2020, and the '
        "Large Scale Movie Description Challenge (LSMDC), https://sites.google.com/site/describingmovies."
    ),
)
_SCRIPT = replace(
    _AD,
    name="lsmdc-context-script",
    description="Film clips captioned by sentences of the script, and the screenplay as context.",
)
_STAR = replace(
    _AD,
    name="lsmdc-star",
    description="Every captioned clip, with SOMEONE for names and no context, for pretraining.",
    columns=_CLIP_COLUMNS,
    metrics=tuple(metric for metric in _AD.metrics if not metric.startswith("name_")),
)

_NEWS = Task(
    name="news-video",
    description="News videos captioned by their descriptions, with articles on the same story as contexts.",
    columns=(
        Column("id", "string", "metadata", "The video's id"),
        Column("caption", "string", "target", "The video's description, without the channel's boilerplate"),
        Column("contexts", "strings", "input", "Articles, best first, each its headline and body"),
        Column("group", "string", "metadata", "The story: the id, or the least id of videos with nearly one caption"),
        Column("title", "string", "metadata", "The video's title, which nearly gives the caption away"),
        Column("tags", "strings", "metadata", "The video's tags, without the channel's own"),
        Column("date", "string", "metadata", "The day of the upload, as YYYY-MM-DD"),
        Column("duration", "float64", "metadata", "In seconds; null where unknown"),
        Column("article_urls", "strings", "metadata", "Each context's address, or else its id in the article folder"),
        Column("article_dates", "strings", "metadata", "Each context's day of publication"),
        *VIDEO_COLUMNS,
    ),
    video_columns=("id", "duration"),
    metrics=("meteor", "rouge_l", "cider", "bleu_4", "entity_f1", "event_f1"),
    terms="The descriptions and articles are their publishers' copyright. Keep this folder private.",
    citation=(
        'Whitehead, Ji, Bansal, Chang and Voss, "Incorporating Background Knowledge into Video Description '
        'Generation", EMNLP 2018.'
    ),
    normalisation="news",
)
# A News Video build has these too, unless it is made without knowledge.
KNOWLEDGE_COLUMNS = (
    Column("context_entities", "entities", "input", "Each context's names, by the context's index, each name once"),
    Column("context_events", "events", "input", "Each context's events, by the context's index"),
    Column("knowledge_gate", "int32s", "input", "1 for each of the manifest's `gate_types` that the contexts have"),
    Column("caption_entities", "entities", "target", "The caption's names; their `context` is null"),
    Column("caption_events", "events", "target", "The caption's events; their `context` is null"),
)

TASKS = {task.name: task for task in (_AD, _SCRIPT, _STAR, _NEWS)}
