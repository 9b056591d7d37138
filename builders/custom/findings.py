"""What a build found that could make scores too high, for the terminal and the card."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...benchmark.dataset.manifest import Row
from ...benchmark.errors import first_few
from ...benchmark.output.display import markdown_text
from ...benchmark.tasks.base import SplitName
from ...benchmark.text.overlap import leaks
from .splits import crossing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Findings:
    crossing_videos: list[str]
    crossing_groups: list[str]
    captions_in_contexts: list[str]  # the clips' ids

    def sentences(self) -> list[str]:
        found = {
            "Videos that are in more than one split, so that a model is tested on what it has seen": (
                self.crossing_videos
            ),
            "Groups that are in more than one split": self.crossing_groups,
            "Clips whose contexts hold half or more of a reference word for word, so that a model can copy it": (
                self.captions_in_contexts
            ),
        }
        return [f"{title} ({len(items):,}): {first_few(items)}." for title, items in found.items() if items]

    def warn(self) -> None:
        for sentence in self.sentences():
            log.warning("%s", sentence)

    def card_section(self) -> str:
        if not self.sentences():
            return "No video or group is in two splits, and no context holds its caption."
        listed = "\n".join(f"- {markdown_text(sentence)}" for sentence in self.sentences())
        return f"{listed}\n\n`manifest.json` names them all under `details`."


def find_leaks(splits: Mapping[SplitName, Sequence[Row]], first_copy: Mapping[str, str]) -> Findings:
    """Copies of one file count as one video."""
    placed = [(row, split) for split, rows in splits.items() for row in rows]
    videos = crossing((first_copy[row["video_path"]], split) for row, split in placed if row.get("video_path"))
    groups = crossing((row["group"], split) for row, split in placed)
    return Findings(
        crossing_videos=videos,
        crossing_groups=sorted(set(groups) - set(videos)),  # a video is its clips' group by default
        captions_in_contexts=[row["id"] for row, _ in placed if _gives_away(row)],
    )


def _gives_away(row: Row) -> bool:
    return any(leaks(caption, context) for context in row["contexts"] for caption in row["captions"])
