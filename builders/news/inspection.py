"""News Video's part of the page that `inspect` writes: what each video's articles were found by, and how well."""

from collections.abc import Sequence
from functools import partial
from statistics import quantiles

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Manifest, Row
from ..inspection_parts import ContextSource, Inspection, RowNotes
from .manifest_parts import read_details

_Scores = dict[str, list[float]]  # of each video's articles, by its id

_SCORE = (
    "How well an article matches the video's query, which is its tags and, if the build asked for that, its title. "
    "It is the BM25 score, less a fifth for each day between the article and the video. It has no upper limit, and "
    "grows with the number of rare words in the query."
)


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
