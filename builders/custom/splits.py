"""Each clip's group and split, and what crosses splits."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.errors import InputError
from ...benchmark.tasks.base import SplitName
from .clips import Clip


@dataclass(frozen=True)
class Shares:
    """Of the groups, for a table without splits. The rest are for training."""

    validation_share: float
    test_share: float

    def __post_init__(self) -> None:
        shares = (self.validation_share, self.test_share)
        if not (min(shares) >= 0 and sum(shares) <= 1):
            raise InputError("The shares of validation and test must add up to between 0 and 1. Give them like 0.1.")


def split_by_hash(group: str, shares: Shares) -> SplitName:
    """By the group's name alone, so that adding other groups never moves it."""
    place = int.from_bytes(hashlib.sha256(group.encode()).digest()[:6]) / 2**48
    if place < shares.test_share:
        return "test"
    return "validation" if place < shares.test_share + shares.validation_share else "train"


def assign_groups(clips: Sequence[Clip], first_copy: Mapping[str, str]) -> dict[str, str]:
    """By id. Without a group of its own, a piece of a video has that video as its group, and any other clip its id."""
    videos = {clip.id: first_copy[clip.values["video"]] for clip in clips if "video" in clip.values}
    clip_counts = Counter(videos.values())
    groups = {}
    for clip in clips:
        video = videos.get(clip.id)
        is_timed = "start" in clip.values or "end" in clip.values
        if "group" in clip.values:
            groups[clip.id] = clip.values["group"]
        elif video is not None and (is_timed or clip_counts[video] > 1):
            groups[clip.id] = video
        else:
            groups[clip.id] = clip.id
    return groups


def has_own_splits(clips: Sequence[Clip], table: Path) -> bool:
    """Whether the table gives the splits, which it must do for all clips or for none."""
    without = [clip for clip in clips if "split" not in clip.values]
    if without and len(without) < len(clips):
        raise InputError(
            f"{table}, {without[0].where}: the id {without[0].id!r:.60} has no split, although others have. "
            "Give every clip a split, or take the column out."
        )
    return not without


def crossing(placed: Iterable[tuple[str, str]]) -> list[str]:
    """Of pairs of a video or group and its split, the videos or groups that are in several splits."""
    splits_of = defaultdict(set)
    for name, split in placed:
        splits_of[name].add(split)
    return sorted(name for name, splits in splits_of.items() if len(splits) > 1)
