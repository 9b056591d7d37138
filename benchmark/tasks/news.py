"""News Video (Whitehead et al. 2018): news videos, with articles on the same story as contexts."""

from .base import FACT_METRICS, TEXT_METRICS, Access, Column, Example, ExtraInput, Paper, PublishedResults, Task
from .columns import VIDEO_PATH, VIDEO_URL
from .lsmdc import RIMLE

_WHITEHEAD = Paper(
    "Incorporating Background Knowledge into Video Description Generation", "https://aclanthology.org/D18-1433/"
)

NEWS_VIDEO = Task(
    name="news-video",
    description="News videos captioned by their descriptions, with articles on the same story as contexts.",
    about=(
        "A model watches a short news video, reads a few articles on the same story, and writes a caption that says "
        "who was involved, where it was and what happened. The references are the descriptions that the publisher "
        "gave the videos."
    ),
    columns=(
        Column("id", "string", "metadata", "The video's id"),
        Column("caption", "string", "target", "The video's description, without the channel's boilerplate"),
        Column("contexts", "strings", "input", "Articles, best first, each its headline and body", source="contexts"),
        Column("group", "string", "metadata", "The story: the id, or the least id of videos with nearly one caption"),
        Column("title", "string", "metadata", "The video's title, which nearly gives the caption away"),
        Column("tags", "strings", "metadata", "The video's tags, without the channel's own"),
        Column("date", "string", "metadata", "The day of the upload, as YYYY-MM-DD"),
        Column("duration", "float64", "metadata", "In seconds; null where unknown"),
        Column("article_urls", "strings", "metadata", "Each context's address, or else its id in the article folder"),
        Column("article_dates", "strings", "metadata", "Each context's day of publication"),
        VIDEO_URL,
        VIDEO_PATH,
    ),
    video_columns=("id", "duration"),
    metrics=(*FACT_METRICS, *TEXT_METRICS, "entity_f1", "event_f1"),
    paper_metrics=("meteor", "rouge_l", "cider", "entity_f1", "event_f1"),
    normalisation="news",
    terms="The descriptions and articles are their publishers' copyright. Keep this folder private.",
    citation=(
        'Whitehead, Ji, Bansal, Chang and Voss, "Incorporating Background Knowledge into Video Description '
        'Generation", EMNLP 2018.'
    ),
    papers=(_WHITEHEAD, RIMLE),
    published=(
        PublishedResults(
            "Whitehead et al. 2018, Table 2",
            ("METEOR", "ROUGE-L", "Entity F1, manual", "Entity F1, auto", "Event F1, manual", "Event F1, auto"),
            {
                "Article-only": (8.6, 13.2, 8.7, 8.5, 1.9, 3.6),
                "VD": (9.1, 17.9, 2.5, 1.5, 1.0, 7.3),
                "VD + entity pointer": (9.7, 18.1, 15.3, 13.6, 5.7, 7.0),
                "VD + knowledge gate": (9.8, 18.5, 10.2, 10.7, 6.7, 8.3),
                "Entity pointer + knowledge gate": (10.1, 18.7, 23.7, 20.9, 2.2, 9.9),
                "KaVD": (10.2, 18.9, 22.1, 19.7, 9.6, 8.9),
            },
        ),
        PublishedResults(
            "Rimle et al. 2020, Table II",
            ("METEOR", "ROUGE-L", "CIDEr"),
            {
                "KaVD, from Whitehead et al.": (10.2, 18.9, None),
                "Video-only": (7.1, 16.4, 10.2),
                "Article-only": (9.3, 17.2, 20.5),
                "S2VT-Pointer": (10.8, 18.6, 25.7),
            },
        ),
    ),
    genre="news",
    is_rebuilt=True,
    prompt=(
        "Write the description that a news agency would publish with this video: one sentence that says who is "
        "involved, where it is and what happens. Answer with the description alone."
    ),
    extra_inputs=(ExtraInput(option="query", value="tags+title", name="titles"),),
    example=Example(
        video="People with banners march along a quay, past idle cranes.",
        context=(
            "Velmouth dockers call a strike\nThe Harbour Workers' Union will stop work on Monday, after talks on pay "
            "with the port of Velmouth broke down."
        ),
        caption="Members of the Harbour Workers' Union march through Velmouth as their strike over pay begins.",
    ),
    access=Access(
        "Nobody may pass the videos or the articles on, so ctxcap fetches them from YouTube and from news archives. "
        "Some will have gone since the board was made.",
        commands=("ctxcap fetch videos RAW", "ctxcap fetch articles RAW", "ctxcap build news-video RAW DATASET"),
    ),
)
