"""Columns that any task may have."""

from .base import Column

CAPTIONS = Column("captions", "strings", "target", "All references, of which `caption` is the first")
FEATURES = Column("features", "features", "input", "float16: frames x dims, or frames x places x dims", source="video")
# No dataset stores this. It is worked out from the task's `span`, since a description has to fit its gap.
DURATION = Column("duration", "float64", "input", "The clip's length in seconds; null where unknown", source="video")

VIDEO_URL = Column("video_url", "string", "metadata", "Where the video was published; null where unknown")
VIDEO_PATH = Column("video_path", "string", "metadata", "The video's file within the raw folder, for `ctxcap.frames`")
SPAN_COLUMNS = (
    Column("video_start", "float64", "metadata", "Where the clip starts in that file, in seconds; null for its start"),
    Column("video_end", "float64", "metadata", "Where the clip ends in that file, in seconds; null for its end"),
)
CLIP_PATH = Column("video_clip_path", "string", "metadata", "A file with the clip alone, which is used if it is there")
FRAME_NUMBERS = Column(
    "video_frame_numbers", "int32s", "metadata", "The clip's frames, if that file is a tar of frames"
)
# These say where a row's pixels are.
LOCATION_COLUMNS = (VIDEO_URL, VIDEO_PATH, *SPAN_COLUMNS, CLIP_PATH, FRAME_NUMBERS)

# A build adds these when it is given an extractor.
KNOWLEDGE_COLUMNS = (
    Column(
        "context_entities",
        "entities",
        "input",
        "Each context's names, by the context's index, each name once",
        source="contexts",
    ),
    Column("context_events", "events", "input", "Each context's events, by the context's index", source="contexts"),
    Column(
        "knowledge_gate",
        "int32s",
        "input",
        "1 for each of the manifest's `gate_types` that the contexts have",
        source="contexts",
    ),
    Column("caption_entities", "entities", "target", "The caption's names; their `context` is null"),
    Column("caption_events", "events", "target", "The caption's events; their `context` is null"),
)
CONTEXT_KNOWLEDGE = frozenset(column.name for column in KNOWLEDGE_COLUMNS if column.source == "contexts")
