"""LSMDC-Context (Rimle et al. 2020): film clips, with the screenplay as context."""

from dataclasses import replace

from .base import FACT_METRICS, TEXT_METRICS, Access, Column, Example, Paper, PublishedResults, Task
from .columns import VIDEO_PATH, VIDEO_URL

RIMLE = Paper("Enriching Video Captions With Contextual Text", "https://arxiv.org/abs/2007.14682")

_CLIP_COLUMNS = (
    Column("id", "string", "metadata", "LSMDC's clip id"),
    Column("caption", "string", "target", "The clip's sentences, in file order"),
    Column(
        "contexts",
        "strings",
        "input",
        "Headings and action from the screenplay: one text; none in lsmdc-star, or if the place is unknown",
        source="contexts",
    ),
    Column("group", "string", "metadata", "The film; ids of the upstream list that share a screenplay are one group"),
    Column("film", "string", "metadata", "LSMDC's film id"),
    Column("start", "float64", "metadata", "The clip's start in the film, in seconds"),
    Column("end", "float64", "metadata", "The clip's end in the film, in seconds"),
    VIDEO_URL,
    VIDEO_PATH,
)
_CONTEXT_COLUMNS = (
    Column(
        "context_position",
        "int32",
        "input",
        "Character offset in the context of the sentence at the clip's place",
        source="contexts",
    ),
    Column(
        "scene_heading", "string", "input", "Heading of the scene at the clip's place; may be empty", source="contexts"
    ),
    Column("screenplay_position", "int32", "metadata", "Index of that sentence among all headings and action, or -1"),
    Column("alignment_confidence", "float64", "metadata", "1 at surely matched dialogue, 0.5 half a minute from it"),
    Column("someone_caption", "string", "target", "The caption with SOMEONE for names; null where unknown"),
    Column("names", "strings", "target", "The character names in the caption"),
)
_PUBLISHED_METRICS = ("Name recovery", "METEOR", "ROUGE-L", "CIDEr")
_EXAMPLE_VIDEO = "A woman in an oilskin coat carries a lantern up a spiral staircase."
_EXAMPLE_CONTEXT = (
    "INT. LIGHTHOUSE - NIGHT\nThe great lamp has gone out. INGRID takes the lantern from Tobias. "
    "She climbs toward the lamp room."
)

STAR = Task(
    name="lsmdc-star",
    description="Every captioned clip, with SOMEONE for names and no context, for pretraining.",
    about=(
        "A model watches a few seconds of a film and writes a caption that says what happens. It gets no context, "
        "and so the captions say SOMEONE in place of every character's name."
    ),
    columns=_CLIP_COLUMNS,
    video_columns=("film", "start", "end"),
    span=("start", "end"),
    metrics=TEXT_METRICS,
    paper_metrics=("meteor", "rouge_l", "cider"),
    terms=(
        "The captions are LSMDC's, which is available by agreement and may not be passed on. The screenplays are "
        "their owners' copyright. Keep this folder private. ctxcap's MIT licence covers its code, not this text."
    ),
    citation=(
        'Rimle, Dogan and Gross, "Enriching Video Captions With Contextual Text", arXiv:2007.14682, 2020, and the '
        "Large Scale Movie Description Challenge (LSMDC), https://sites.google.com/site/describingmovies."
    ),
    papers=(RIMLE,),
    has_contexts=False,
    genre="films",
    is_rebuilt=True,
    pretraining="lsmdc-star",
    prompt=(
        "Say what happens in this film clip, in one short sentence in the present tense. "
        "Call each person SOMEONE. Answer with the sentence alone."
    ),
    example=Example(video=_EXAMPLE_VIDEO, caption="SOMEONE climbs the stairs with a lantern."),
    access=Access(
        "Ask LSMDC's organisers for access, at sites.google.com/site/describingmovies. Put their annotation files in "
        "RAW/annotations, and each film's subtitles in RAW/subtitles. ctxcap then fetches the screenplays.",
        commands=("ctxcap fetch scripts RAW", "ctxcap build lsmdc-context RAW DATASET"),
    ),
)
AD = replace(
    STAR,
    name="lsmdc-context-ad",
    description="Film clips captioned by audio description, with character names, and the screenplay as context.",
    about=(
        "A model watches a few seconds of a film, reads the part of the screenplay around that moment, and writes a "
        "caption that says who does what. The references are from the film's audio description for blind viewers, "
        "and they name the characters, which the pictures alone cannot do."
    ),
    columns=_CLIP_COLUMNS + _CONTEXT_COLUMNS,
    metrics=(*FACT_METRICS, *TEXT_METRICS, "name_recovery", "name_f1"),
    paper_metrics=("name_recovery", "meteor", "rouge_l", "cider"),
    published=(
        PublishedResults(
            "Rimle et al. 2020, Table III",
            _PUBLISHED_METRICS,
            {"Video-only": (None, 3.4, 10.1, 5.2), "S2VT-Pointer": (37.4, 5.8, 14.0, 15.3)},
        ),
    ),
    has_contexts=True,
    prompt=(
        "Write the audio description of this film clip: one short sentence in the present tense that says who does "
        "what. Call the characters by their names. Answer with the sentence alone."
    ),
    example=Example(video=_EXAMPLE_VIDEO, context=_EXAMPLE_CONTEXT, caption="Ingrid climbs the stairs with a lantern."),
)
SCRIPT = replace(
    AD,
    name="lsmdc-context-script",
    description="Film clips captioned by sentences of the script, and the screenplay as context.",
    about=(
        "A model watches a few seconds of a film, reads the part of the screenplay around that moment, and writes a "
        "caption that says who does what. The references are themselves sentences of the screenplay, so the context "
        "usually holds the answer, and the model has to find it."
    ),
    published=(
        PublishedResults(
            "Rimle et al. 2020, Table IV",
            _PUBLISHED_METRICS,
            {"Video-only": (None, 3.5, 10.1, 4.7), "S2VT-Pointer": (60.0, 13.8, 25.3, 13.4)},
        ),
    ),
    prompt=(
        "Write the screenplay's sentence for this film clip: one sentence in the present tense that says who does "
        "what. Call the characters by their names. Answer with the sentence alone."
    ),
    example=Example(video=_EXAMPLE_VIDEO, context=_EXAMPLE_CONTEXT, caption="She climbs toward the lamp room."),
)
