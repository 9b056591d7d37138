"""CMD-AD's part of the page that `inspect` writes: films by their titles, and what each context is."""

from collections.abc import Sequence

from ...benchmark.dataset.folder import Split
from ...benchmark.dataset.manifest import Manifest, Row
from ..inspection_parts import ContextSource, Inspection, RowNotes


def inspect_clips(manifest: Manifest, splits: Sequence[Split]) -> Inspection:
    return Inspection(group_name="Film", notes=_notes)


def _notes(row: Row) -> RowNotes:
    film = f"{row['film_title']} ({row['group']})"
    if len(row["contexts"]) == 1:
        return RowNotes(group=film, warnings=["It lacks either the video's description or the film's cast."])
    return RowNotes(group=film, sources=[ContextSource("Description of the video"), ContextSource("Cast")])
