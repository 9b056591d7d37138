"""The keeper's copy of a board's references and contexts."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec

from ..benchmark.errors import InputError
from ..benchmark.files import write_jsonl
from ..benchmark.formats.references import Reference, References
from .clips import TITLE, URL, clip_links, group_titles


@dataclass(frozen=True)
class _Line:
    id: str
    captions: tuple[str, ...]
    group: str | None = None
    names: tuple[str, ...] | None = None
    contexts: tuple[str, ...] | None = None  # boards of version 1 kept none
    cast: tuple[str, ...] | None = None
    video_id: str | None = None
    video_start: float | None = None
    film_title: str | None = None
    video_url: str | None = None  # at the clip's start
    main_cast: tuple[str, ...] | None = None


def write_kept_references(path: Path, references: References) -> None:
    """In a form that `--references` reads too."""
    titles = group_titles(references)
    links = clip_links(references)
    lines = []
    for place, item in enumerate(references.items):
        contexts = references.contexts[place] if references.has_contexts else None
        line = _Line(id=item.id, captions=item.captions, group=item.group, names=item.names, contexts=contexts)
        line = replace(line, film_title=titles.get(item.group or ""), video_url=links.get(item.id))
        if item.cast:
            line = replace(line, cast=item.cast, video_id=item.video, video_start=item.start)
        line = replace(line, main_cast=item.main_cast or None)
        lines.append({key: value for key, value in asdict(line).items() if value is not None})
    write_jsonl(path, lines)


def read_kept_references(path: Path) -> References:
    """Not as a user's file is read: with the contexts, it may be over the limit on their size."""
    try:
        with path.open("rb") as file:
            lines = [msgspec.json.decode(line, type=_Line) for line in file if line.strip()]
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} is not as `ctxcap leaderboard init` wrote it: {error}. Restore it, or give --dataset."
        ) from error
    items = tuple(
        Reference(
            line.id,
            line.captions,
            line.names,
            line.group,
            line.cast or (),
            line.video_id,
            line.video_start,
            line.main_cast or (),
        )
        for line in lines
    )
    has_contexts = all(line.contexts is not None for line in lines)
    columns = (TITLE, URL, "contexts") if has_contexts else (TITLE, URL)

    def read_column(name: str) -> dict[str, object]:
        return {line.id: getattr(line, name) for line in lines}

    return References(items, str(path), columns=columns, read_column=read_column)
