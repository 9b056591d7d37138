"""Every item with each system's caption and the metrics' reasons, as the site's script reads them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...benchmark.formats.references import Reference
from ...benchmark.metrics.base import Finding
from ..rescoring import Output
from .marks import MARK_KINDS, mark_caption

LONGEST_CAPTION = 2000  # characters that are shown and searched; a system may paste whole articles


def items_for_script(
    references: Sequence[Reference], outputs: Mapping[str, Output], *, show_references: bool
) -> list[dict[str, Any]]:
    """Each item's `captions` are in the order of `outputs`."""
    return [
        {
            "id": item.id,
            "references": item.captions if show_references else [],
            "captions": [_shortened(output.captions[number]) for output in outputs.values()],
        }
        for number, item in enumerate(references)
    ]


def reasons_for_script(
    references: Sequence[Reference], outputs: Mapping[str, Output], kind: str, *, show_references: bool
) -> Iterator[list[list[Sequence[int | str]]]]:
    """For each item, each system's marks of one kind of reasons, such as "entities"."""
    for number, item in enumerate(references):
        yield [
            _marks(output.captions[number], item, output.findings[kind][number], show_references)
            for output in outputs.values()
        ]


def _shortened(caption: str) -> str:
    return caption if len(caption) <= LONGEST_CAPTION else f"{caption[:LONGEST_CAPTION]}…"


def _marks(
    caption: str, item: Reference, findings: Sequence[Finding], show_references: bool
) -> list[Sequence[int | str]]:
    """Each is its kind's number, and then its start and end, a text to list under the caption, or nothing to show."""
    written: list[Sequence[int | str]] = []
    for mark in mark_caption(caption, item.captions, findings):
        kind = MARK_KINDS.index(mark.kind)
        if mark.kind == "missed" and not show_references:
            written.append([kind])
            continue
        if mark.span and mark.span[1] <= LONGEST_CAPTION:
            written.append([kind, *mark.span])
        if mark.label:
            written.append([kind, f"{mark.text} ({', '.join(mark.label)})"])
        elif mark.span is None:
            written.append([kind, mark.text])
    return written
