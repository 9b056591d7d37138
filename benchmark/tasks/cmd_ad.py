"""CMD-AD (Han et al. 2024): film clips from YouTube, to which we add a description and the cast as contexts."""

from . import lsmdc
from .base import FACT_METRICS, TEXT_METRICS, Access, Column, Example, Paper, Task
from .columns import LOCATION_COLUMNS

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
        Column("caption", "string", "target", "The audio description, as published"),
        Column(
            "contexts",
            "strings",
            "input",
            "The video's description, and then the film's cast, with one `Character (Actor)` a line",
            source="contexts",
        ),
        Column("group", "string", "metadata", "The film's IMDb id"),
        Column("film_title", "string", "metadata", "The film's title"),
        Column("video_id", "string", "metadata", "The YouTube id of the video that holds the clip"),
        Column("names", "strings", "target", "The cast's characters that the caption names, in its spelling"),
        *LOCATION_COLUMNS,
    ),
    video_columns=("video_id", "video_start", "video_end"),
    metrics=(*FACT_METRICS, *TEXT_METRICS, "name_recovery", "name_f1"),
    terms=(
        "The captions are transcripts of commercial audio description, from a repository under Apache-2.0 "
        "(Jyxarthur/shot-by-shot). The descriptions and casts are from m-bain/CondensedMovies, which states no "
        "licence. The videos are their owners' copyright. ctxcap's MIT licence covers its code, not this text."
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
    genre="films",
    is_public=True,
    prompt=lsmdc.AD.prompt,
    example=Example(
        video="A woman in an oilskin coat carries a lantern up a spiral staircase.",
        context="Ingrid relights the lighthouse during a storm.\nThe cast lists Ingrid and Tobias.",
        caption="Ingrid climbs the stairs with a lantern.",
    ),
    access=Access(
        "The captions and the contexts are public. Add --videos to the first command to download the clips too.",
        commands=("ctxcap fetch cmd-ad RAW", "ctxcap build cmd-ad RAW DATASET"),
    ),
)
