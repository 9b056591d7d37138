"""A build's figures beside the paper's."""

from collections import Counter

from ...benchmark.dataset.manifest import Manifest
from ...benchmark.output.display import markdown_table, text_table
from ...benchmark.text.normalisation import normalise_news
from ...benchmark.text.words import sentence_spans
from ..base import Config
from ..writer.summary import sizes_text
from .manifest_parts import Counts, read_details

_HEADER = ("Figure", "This build", "The paper")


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
