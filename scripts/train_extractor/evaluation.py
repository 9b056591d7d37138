"""Trigger and argument F1 on examples that were held out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ctxcap.benchmark.knowledge.ontology import ACE_ROLES, EVENT_TYPES
from ctxcap.benchmark.knowledge.reading import Reading, Sentence
from ctxcap.benchmark.output.display import markdown_table

from .examples import Example

Labelled = tuple[str, frozenset[str]]  # a role, or nothing for a trigger; and the span's words
Counts = dict[tuple[str, str, str], Counter[str]]  # by source, type, and "triggers" or "arguments"


def count(examples: Iterable[Example], readings: Mapping[Sentence, Reading]) -> Counts:
    """A type counts in an example that labels all of it."""
    counts: Counts = defaultdict(Counter)
    for example in examples:
        found = readings[tuple(example.words)].events

        def words(span: range, of: Sequence[str] = example.words) -> frozenset[str]:
            return frozenset(word for word in of[span.start : span.stop] if word.isalnum())

        for kind in example.complete:
            ours = [event for event in found if event[0] == kind]
            theirs = [mention for mention in example.events if mention.type == kind]
            _add(
                counts[example.source, kind, "triggers"],
                [("", words(range(at, at + 1))) for _, at, _ in ours],
                [("", words(mention.trigger)) for mention in theirs],
            )
            if all(mention.has_arguments for mention in theirs):
                roles = ACE_ROLES[kind]
                _add(
                    counts[example.source, kind, "arguments"],
                    list(dict.fromkeys((role, words(span)) for event in ours for role, span in event[2])),
                    list(
                        dict.fromkeys((roles[thematic], words(span)) for m in theirs for thematic, span in m.arguments)
                    ),
                )
    return counts


def table(counts: Counts) -> str:
    sources = list(dict.fromkeys(source for source, _, _ in counts))
    rows = [[kind, *(_cell(counts, source, [kind]) for source in sources)] for kind in EVENT_TYPES]
    rows = [row for row in rows if any(row[1:])]
    rows.append(["All", *(_cell(counts, source, EVENT_TYPES) for source in sources)])
    return markdown_table(["Type", *sources], rows)


def _add(counts: Counter[str], found: Sequence[Labelled], wanted: Sequence[Labelled]) -> None:
    """Two spans match when they share at least half of their words."""
    left = list(wanted)
    for label, words in found:
        close = (
            other for other in left if other[0] == label and 4 * len(words & other[1]) >= len(words) + len(other[1])
        )
        if match := next(close, None):
            left.remove(match)
    counts.update(matched=len(wanted) - len(left), found=len(found), wanted=len(wanted))


def _cell(counts: Counts, source: str, kinds: Sequence[str]) -> str:
    """Trigger F1 / argument F1 (labelled events)."""
    sums = [sum((counts[source, kind, what] for kind in kinds), Counter[str]()) for what in ("triggers", "arguments")]
    scores = (f"{2 * c['matched'] / (c['found'] + c['wanted']):.2f}" if c["wanted"] else "-" for c in sums)
    return f"{' / '.join(scores)} ({sums[0]['wanted']})" if sums[0]["wanted"] else ""
