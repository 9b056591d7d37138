"""Each row's overlap and warnings, and the rows as the page's script reads them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ....benchmark.dataset.folder import Split
from ....benchmark.dataset.manifest import Row, captions_of
from ....benchmark.output.pages import web_link
from ....benchmark.text.clock import clock_time
from ....benchmark.text.words import sentence_spans
from ...inspection_parts import ContextSource, Inspection, RowNotes, spaced_words, word_overlap

_SHORTEST_QUOTE = 5  # words; "He opens the door" may be in a context by chance


@dataclass(frozen=True)
class JudgedRow:
    split: Split
    row: Row
    number: int  # in the dataset's own order
    notes: RowNotes
    shared_words: list[str]
    overlap: float | None  # None without a context, or without a content word in the caption
    warnings: list[str]

    @property
    def group(self) -> str:
        return str(self.notes.group or self.row["group"])


def judge_rows(splits: Sequence[Split], own: Inspection) -> list[JudgedRow]:
    """All rows, config by config, and within a config the worst first."""
    rows = [(split, row) for split in splits for row in split.rows(*split.columns)]
    splits_of_group = defaultdict(set)
    for split, row in rows:
        splits_of_group[split.config, row["group"]].add(split.name)

    judged = []
    for number, (split, row) in enumerate(rows):
        notes = own.notes(row)
        warnings = [*notes.warnings, *_context_warnings(split, row, notes)]
        if others := sorted(splits_of_group[split.config, row["group"]] - {split.name}):
            warnings.append(f"Its {own.group_name.lower()}, {row['group']}, also has rows in {' and '.join(others)}.")
        shared_words, overlap = word_overlap(captions_of(row), row["contexts"]) if row["contexts"] else ([], None)
        judged.append(JudgedRow(split, row, number, notes, shared_words, overlap, warnings))

    configs = [split.config for split in splits]

    def rank(each: JudgedRow) -> tuple[float, ...]:
        overlap = 1 if each.overlap is None else each.overlap
        config = configs.index(each.split.config)
        return config, -len(each.warnings), each.notes.confidence, overlap, len(each.row["caption"])

    return sorted(judged, key=rank)


def _context_warnings(split: Split, row: Row, notes: RowNotes) -> list[str]:
    if split.task.has_contexts and not any(row["contexts"]):
        return ["It has no context."]
    if not notes.may_quote_context:
        for caption in captions_of(row):
            quote = spaced_words(caption)
            if len(quote.split()) >= _SHORTEST_QUOTE and any(quote in spaced_words(text) for text in row["contexts"]):
                return ["Its context holds the caption word for word, so a model can copy the answer."]
    return []


def rows_for_script(rows: Sequence[JudgedRow], videos: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each distinct line of the contexts stands once, since neighbouring clips share most of theirs."""
    lines: dict[str, int] = {}
    written = [_row_for_script(judged, lines) | {"video": video} for judged, video in zip(rows, videos, strict=True)]
    return {"rows": written, "lines": list(lines)}


def _row_for_script(judged: JudgedRow, lines: dict[str, int]) -> dict[str, Any]:
    row = judged.row
    names = [*(row.get("names") or []), *(entity["text"] for entity in row.get("caption_entities") or [])]
    facts = {
        **judged.notes.facts,
        "Time in the video": _times(row),
        "Overlap": "" if judged.overlap is None else f"{judged.overlap:.0%}",
    }
    # A column that is there but empty is worth seeing: nothing was found.
    if "names" in row or "caption_entities" in row:
        facts["Names"] = ", ".join(dict.fromkeys(names)) or "none"
    if "caption_events" in row:
        facts["Events"] = "; ".join(map(_event_text, row["caption_events"] or [])) or "none"
    return {
        "id": row["id"],
        "number": judged.number,
        "config": judged.split.config,
        "split": judged.split.name,
        "group": judged.group,
        "captions": captions_of(row),
        "facts": [(label, text) for label, text in facts.items() if text],
        "warnings": judged.warnings,
        "sharedWords": judged.shared_words,
        "contexts": [_context_for_script(judged, index, lines) for index in range(len(row["contexts"]))],
    }


def _times(row: Row) -> str:
    start = row.get("video_start")
    end = row.get("video_end")
    if start is None and end is None:
        return ""
    return f"{clock_time(start or 0)} to {'its end' if end is None else clock_time(end)}"


def _context_for_script(judged: JudgedRow, index: int, lines: dict[str, int]) -> dict[str, Any]:
    row = judged.row
    text = row["contexts"][index]
    sources = judged.notes.sources
    source = sources[index] if index < len(sources) else ContextSource(f"Context {index + 1}")
    names = [entity["text"] for entity in row.get("context_entities") or [] if entity["context"] == index]
    events = [_event_text(event) for event in row.get("context_events") or [] if event["context"] == index]
    context = {
        "title": source.title,
        "note": source.note,
        "source": source.url,
        "link": web_link(source.url),
        "lines": [lines.setdefault(line, len(lines)) for line in text.split("\n")],
        "place": None if source.place is None else _sentence_at(text, source.place),
        "join": source.join,
        "names": ", ".join(names),
        "events": "; ".join(events),
    }
    return {key: value for key, value in context.items() if value}


def _sentence_at(text: str, offset: int) -> tuple[int, int]:
    """The start and end of the sentence that begins at an offset."""
    line = text[offset:].partition("\n")[0]
    spans = sentence_spans(line)
    return offset, offset + (spans[0][1] if spans else 0)


def _event_text(event: Mapping[str, Any]) -> str:
    """Such as: Attack (“shelled”, Place: Velmouth)."""
    parts = [f"“{event['trigger']}”", *(f"{argument['role']}: {argument['text']}" for argument in event["arguments"])]
    return f"{event['type']} ({', '.join(parts)})"
