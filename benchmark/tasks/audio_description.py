"""The three public test sets of audio description, to which we add the cast as a context."""

from dataclasses import replace

from . import lsmdc
from .base import FACT_METRICS, TEXT_METRICS, Access, Column, Example, Paper, Task
from .columns import CLIP_PATH, FRAME_NUMBERS, SPAN_COLUMNS, VIDEO_PATH, VIDEO_URL

_CAPTION = Column("caption", "string", "target", "The audio description, as published")
_CAST = Column("contexts", "strings", "input", "The cast, with one `Character (Actor)` a line", source="contexts")
_FILM = (
    Column("group", "string", "metadata", "The film's IMDb id"),
    Column("film_title", "string", "metadata", "The film's title"),
)
_NAMES = Column("names", "strings", "target", "The cast's characters that the caption names, in its spelling")
_SHOT_BY_SHOT = (
    "The captions are transcripts of commercial audio description, from a repository under Apache-2.0 "
    "(Jyxarthur/shot-by-shot)."
)
_OWNERS = "The videos are their owners' copyright. ctxcap's MIT licence covers its code, not this text."
_EXAMPLE = Example(
    video="A woman in an oilskin coat carries a lantern up a spiral staircase.",
    context="The cast lists Ingrid and Tobias.",
    caption="Ingrid climbs the stairs with a lantern.",
)

CMD_AD = Task(
    name="cmd-ad",
    description="Film clips captioned by audio description, with the scene's description and the cast as contexts.",
    about=(
        "A model watches a few seconds of a film, reads a short description of the scene and the film's cast, and "
        "writes a caption that says who does what. The references are the evaluation set of CMD-AD, from the films' "
        "audio description for blind viewers. The contexts are ctxcap's addition, so published scores on CMD-AD were "
        "made with other inputs and cannot be compared with these."
    ),
    columns=(
        Column("id", "string", "metadata", "The film's IMDb id, the video's YouTube id, and the start in seconds"),
        _CAPTION,
        replace(_CAST, description="The video's description, and then the cast, with one `Character (Actor)` a line"),
        *_FILM,
        Column("video_id", "string", "metadata", "The YouTube id of the video that holds the clip"),
        _NAMES,
        VIDEO_URL,
        VIDEO_PATH,
        *SPAN_COLUMNS,
    ),
    video_columns=("video_id", "video_start", "video_end"),
    metrics=(*FACT_METRICS, *TEXT_METRICS, "name_recovery", "name_f1"),
    paper_metrics=("cider", "recall_1_of_5", "critic", "llm_judge"),
    terms=(
        f"{_SHOT_BY_SHOT} The descriptions and casts are from m-bain/CondensedMovies, which states no licence. "
        f"{_OWNERS}"
    ),
    citation=(
        'Han, Bain, Nagrani, Varol, Xie and Zisserman, "AutoAD III: The Prequel - Back to the Pixels", CVPR 2024, and '
        'Bain, Nagrani, Brown and Zisserman, "Condensed Movies: Story Based Retrieval with Contextual Embeddings", '
        "ACCV 2020."
    ),
    papers=(
        Paper("AutoAD III: The Prequel - Back to the Pixels", "https://arxiv.org/abs/2404.14412"),
        Paper("Condensed Movies: Story Based Retrieval with Contextual Embeddings", "https://arxiv.org/abs/2005.04208"),
    ),
    lists_cast=True,
    genre="films",
    is_public=True,
    prompt=lsmdc.AD.prompt,
    example=replace(_EXAMPLE, context=f"Ingrid relights the lighthouse during a storm.\n{_EXAMPLE.context}"),
    access=Access(
        "The captions and the contexts are public, and the name cmd-ad stands for the dataset. For the clips, run "
        "`ctxcap fetch cmd-ad RAW --videos`."
    ),
)

MAD_EVAL = replace(
    CMD_AD,
    name="mad-eval",
    description="Clips of ten of LSMDC's films, captioned by audio description, with the cast as the context.",
    about=(
        "A model watches a few seconds of a film, reads the film's cast, and writes a caption that says who does "
        "what. The references are MAD-Eval with the characters' names, from the films' audio description."
    ),
    columns=(
        Column("id", "string", "metadata", "LSMDC's id of the clip"),
        _CAPTION,
        _CAST,
        *_FILM,
        Column("film", "string", "metadata", "LSMDC's id of the film"),
        _NAMES,
        VIDEO_PATH,
        *SPAN_COLUMNS,
        CLIP_PATH,
    ),
    video_columns=("film", "video_start", "video_end"),
    paper_metrics=("cider", "recall_5_of_16", "critic", "llm_judge"),
    terms=f"{_SHOT_BY_SHOT} The casts are from TengdaHan/AutoAD, which states no licence. {_OWNERS}",
    citation='Han, Bain, Nagrani, Varol, Xie and Zisserman, "AutoAD: Movie Description in Context", CVPR 2023.',
    papers=(Paper("AutoAD: Movie Description in Context", "https://arxiv.org/abs/2303.16899"),),
    example=_EXAMPLE,
    access=Access(
        "The captions and the casts are public, and the name mad-eval stands for the dataset. For the video you need "
        "LSMDC's clips or the films."
    ),
)

TV_AD = replace(
    CMD_AD,
    name="tv-ad",
    description="Clips of two television series, captioned by audio description, with the cast as the context.",
    about=(
        "A model sees a few seconds of Friends or The Big Bang Theory, reads the episode's cast, and writes a caption "
        "that says who does what. The references are the evaluation set of TV-AD, from the audio description."
    ),
    columns=(
        Column("id", "string", "metadata", "The episode's IMDb id, and the start in seconds"),
        _CAPTION,
        _CAST,
        Column("group", "string", "metadata", "The episode's IMDb id"),
        Column("film_title", "string", "metadata", "The series, season and episode"),
        Column("video_id", "string", "metadata", "TVQA's name of the video that holds the clip"),
        Column("start", "float64", "metadata", "When the description starts in the episode, in seconds"),
        Column("end", "float64", "metadata", "When it ends"),
        _NAMES,
        VIDEO_PATH,
        *SPAN_COLUMNS,
        FRAME_NUMBERS,
    ),
    video_columns=("video_id", "video_frame_numbers"),
    span=("start", "end"),
    terms=f"{_SHOT_BY_SHOT} The casts are from there too. {_OWNERS}",
    citation=(
        'Xie, Han, Bain, Nagrani, Varol, Xie and Zisserman, "AutoAD-Zero: A Training-Free Framework for Zero-Shot '
        'Audio Description", ACCV 2024.'
    ),
    papers=(
        Paper(
            "AutoAD-Zero: A Training-Free Framework for Zero-Shot Audio Description", "https://arxiv.org/abs/2407.15850"
        ),
    ),
    example=_EXAMPLE,
    access=Access(
        "The captions and the casts are public, and the name tv-ad stands for the dataset. For the video you need "
        "TV-AD's tar files of frames."
    ),
)

SETS = (CMD_AD, MAD_EVAL, TV_AD)
