"""What a build says of itself: its figures beside the paper's, and how well each video's articles match it."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from statistics import quantiles

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Manifest, Row
from ...benchmark.output.display import markdown_table, text_table
from ...benchmark.text.normalisation import normalise_news
from ...benchmark.text.words import sentence_spans
from ..base import Config
from ..inspection_parts import ContextSource, Inspection, RowNotes
from ..writer.summary import sizes_text
from .manifest_parts import Counts, read_details

_HEADER = ("Figure", "This build", "The paper")

_Scores = dict[str, list[float]]  # of each video's articles, by its id

_SCORE = (
    "How well an article matches the video's query, which is its tags and, if the build asked for that, its title. "
    "It is the BM25 score, less a fifth for each day between the article and the video. It has no upper limit, and "
    "grows with the number of rare words in the query."
)


def count(config: Config) -> Counts:
    rows = list(config.rows())
    splits_of_group = Counter(group for split in config.splits.values() for group in {row["group"] for row in split})
    return Counts(
        videos=len(rows),
        sentences=sum(len(sentence_spans(row["caption"])) for row in rows),
        vocabulary=len({word for row in rows for word in normalise_news(row["caption"]).split()}),
        articles=sum(len(row["contexts"]) for row in rows),
        without_articles=sum(not row["contexts"] for row in rows),
        crossing_groups=sum(count > 1 for count in splits_of_group.values()),
    )


def card_sections(manifest: Manifest) -> dict[str, str]:
    note = "The vocabulary is counted after the paper's preprocessing. Its entities and events are other extractors'."
    return {"Beside the paper": f"{markdown_table(_HEADER, _figures(manifest))}\n\n{note}"}


def summary(manifest: Manifest) -> str:
    return f"{text_table(_HEADER, _figures(manifest))}\n\n{sizes_text(manifest)}"


def _figures(manifest: Manifest) -> list[tuple[str, str, str]]:
    """The paper's are from Whitehead's Table 1 and section 2.1."""
    details = read_details(manifest)
    counts = details.counts
    knowledge = manifest.details.get("knowledge")

    def share(kind: str) -> str:
        return f"{knowledge[kind + '_found'] / knowledge[kind]:.1%}" if knowledge and knowledge[kind] else "-"

    return [
        ("Videos", f"{counts.videos:,}", "2,883"),
        ("Sentences", f"{counts.sentences:,}", "3,302"),
        ("Vocabulary", f"{counts.vocabulary:,}", "9,179"),
        ("Entities a sentence", f"{knowledge['mentions'] / counts.sentences:.1f}" if knowledge else "-", "2.1"),
        ("Articles a video", f"{counts.articles / counts.videos:.1f}", "3.1"),
        ("Caption's entities in its articles", share("entities"), "70.6%"),
        ("Caption's event types in its articles", share("event_types"), "68.8%"),
        ("Videos without articles", f"{counts.without_articles:,}", "-"),
        ("Articles passed over for holding the description", f"{details.leaks_avoided:,}", "-"),
        ("Groups that cross splits", f"{counts.crossing_groups:,}", "-"),
    ]


def inspect_news(manifest: Manifest, splits: Sequence[Split]) -> Inspection:
    scores = read_details(manifest).retrieval_scores
    terms = {
        "Story": "Videos that have nearly the same caption. Most videos are a story of their own.",
        "Retrieval score": f"{_SCORE} {_usual(scores)}",
    }
    return Inspection(group_name="Story", notes=partial(_notes, scores), terms=terms)


def _usual(scores: _Scores) -> str:
    if not scores:
        return "This build has none: it repeats another build's choice of articles, or is from ctxcap 0.1.0."
    best = [own[0] for own in scores.values() if own]
    if len(best) < 4:
        return ""
    low, _, high = quantiles(best)
    return f"In this build, the best article of half of the videos scores between {low:.1f} and {high:.1f}."


def _notes(scores: _Scores, row: Row) -> RowNotes:
    own = scores.get(row["id"], [])
    sources = []
    for index, (url, day) in enumerate(zip(row["article_urls"], row["article_dates"], strict=True)):
        score = f", retrieval score {own[index]:.1f}" if index < len(own) else ""
        sources.append(ContextSource(f"Article {index + 1}", f"{day}{score}", url))
    facts = {"Title": row["title"], "Tags": ", ".join(row["tags"]), "Date": row["date"]}
    return RowNotes(sources=sources, facts={label: text for label, text in facts.items() if text})
