"""What the site's example browser shows: each system's caption, with its names marked."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...benchmark.formats.references import Reference
from ...benchmark.metrics.base import OUTCOMES
from ...benchmark.text.words import fold
from ..rescoring import Output
from ..standings import Standing

_MOST_ITEMS = 1000
_LONGEST_CAPTION = 1000  # characters that are shown
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")

Names = dict[str, list[str]]  # matched, missed and invented
Pieces = list[tuple[str, str]]  # a text in parts, each "matched", "invented" or ""


def examples(
    standings: Sequence[Standing],
    references: Sequence[Reference],
    results: Mapping[str, Output],
    show_references: bool,
) -> dict[str, Any]:
    """Evenly spaced items. Missed names are the references' words, so without those only their number is given."""
    items = []
    shown = min(len(references), _MOST_ITEMS)
    for number in (step * len(references) // shown for step in range(shown)):
        outputs = []
        for system in (standing.system for standing in standings):
            caption = results[system].captions[number]
            findings = next((found[number] for found in results[system].findings.values()), [])
            own = {outcome: [one.text for one in findings if one.outcome == outcome] for outcome in OUTCOMES}
            pieces = mark(caption[:_LONGEST_CAPTION] + "…" * (len(caption) > _LONGEST_CAPTION), own)
            outputs.append({"pieces": pieces, "missed": own["missed"] if show_references else len(own["missed"])})
        item = references[number]
        items.append({"id": item.id, "references": item.captions if show_references else [], "outputs": outputs})
    has_names = any(result.findings for result in results.values())
    return {"systems": [s.model for s in standings], "items": items, "names": has_names, "references": show_references}


def mark(text: str, names: Names) -> Pieces:
    """Wherever a matched or invented name stands; the longest, where several start at one word."""
    kinds = {tuple(map(fold, _WORD.findall(name))): kind for kind in ("invented", "matched") for name in names[kind]}
    lengths = sorted({len(words) for words in kinds if words}, reverse=True)
    spans = list(_WORD.finditer(text))
    words, pieces, done = tuple(fold(span[0]) for span in spans), Pieces(), 0
    for at, span in enumerate(spans):
        name = next((words[at : at + length] for length in lengths if words[at : at + length] in kinds), None)
        if name and span.start() >= done:
            end = spans[at + len(name) - 1].end()
            pieces += [(text[done : span.start()], ""), (text[span.start() : end], kinds[name])]
            done = end
    return [piece for piece in [*pieces, (text[done:], "")] if piece[0]]
