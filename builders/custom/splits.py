"""Which clips belong together, and so each clip's group and split."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence

from ...benchmark.disjoint_sets import DisjointSets
from ...benchmark.tasks.base import SplitName
from ...benchmark.text.words import plain_words
from ..download.video_record import youtube_id
from .clips import Clip

# The kinds of mark that clips may share. The first that an origin has names it.
_RANKS = _GROUP, _VIDEO, _FILE, _ID, _TEXT = range(5)
_TELLING_WORDS = 7
# Columns that say which video or picture a clip is from, besides the file itself.
_VIDEO_COLUMNS = re.compile(
    r"(?:source_|parent_|original_)?(?:(?:video|image|youtube|yt)_?(?:id|name|url|link)|video|vid|url)"
)
# What two spellings of one video differ in: the scheme, the place to start at, and the file's ending.
_NOT_THE_VIDEO = re.compile(
    r"^https?://(?:www\.)?|[?&](?:t|start|end)=[^&#]*|(?:\.(?:mp4|mkv|webm|avi|mov)|/)?(?:#.*)?$"
)


def split_by_hash(origin: str, validation_share: float, test_share: float) -> SplitName:
    """By the origin's name alone, so that adding other clips never moves it."""
    place = int.from_bytes(hashlib.sha256(origin.encode()).digest()[:6]) / 2**48
    if place < test_share:
        return "test"
    return "validation" if place < test_share + validation_share else "train"


def find_origins(
    clips: Sequence[Clip], first_copy: Mapping[str, str], ranks: Container[int] = _RANKS
) -> dict[str, str]:
    """By id, one name for all clips that marks of these ranks link, directly or through others."""
    origins = DisjointSets[tuple[int, str]]()
    marks = {clip.id: [mark for mark in _marks(clip, first_copy) if mark[0] in ranks] for clip in clips}
    for own in marks.values():
        origins.join(own)
    return {clip_id: origins.least(own[0])[1] for clip_id, own in marks.items()}


def _marks(clip: Clip, first_copy: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    yield from ((_GROUP, _plain_group(str(clip.values[name]))) for name in ("group", "group_id") if name in clip.values)
    videos = [str(value) for name, value in clip.values.items() if name != "video" and _VIDEO_COLUMNS.fullmatch(name)]
    yield from ((_VIDEO, youtube_id(video) or _NOT_THE_VIDEO.sub("", _folded(video))) for video in videos)
    if "video" in clip.values:
        yield _FILE, first_copy[clip.values["video"]]
    yield _ID, clip.id
    contexts = [*clip.values.get("contexts", []), *clip.values.get("context_files", [])]
    # One caption alone may be common. So may a short one within a film, whose clips their videos tell apart.
    is_telling = len(plain_words(" ".join(clip.captions))) >= _TELLING_WORDS or not (videos or "video" in clip.values)
    if is_telling and (contexts or len(set(clip.captions)) > 1):
        yield _TEXT, repr([sorted(map(plain_words, texts)) for texts in (clip.captions, contexts)])


def assign_groups(clips: Sequence[Clip], first_copy: Mapping[str, str], *, by_file_only: bool) -> dict[str, str]:
    """By id. Without a group of its own, a piece of a video has that video as its group, and any other clip its id."""
    origins = find_origins(clips, first_copy, (_FILE, _ID) if by_file_only else (_VIDEO, _FILE, _ID, _TEXT))
    spellings = sorted((clip.values["group"] for clip in clips if "group" in clip.values), reverse=True)
    first_spellings = {_plain_group(group): group for group in spellings}
    clip_counts = Counter(origins.values())
    groups = {}
    for clip in clips:
        is_timed = "start" in clip.values or "end" in clip.values
        if group := clip.values.get("group"):
            groups[clip.id] = group if by_file_only else first_spellings[_plain_group(group)]
        elif is_timed or clip_counts[origins[clip.id]] > 1:
            groups[clip.id] = origins[clip.id]
        else:
            groups[clip.id] = clip.id
    return groups


def _plain_group(group: str) -> str:
    return " ".join(re.sub(r"_|(?<=\w)-(?=\w)", " ", _folded(group)).split())


def _folded(name: str) -> str:
    """Without letter case, and 7 for the 7.0 that pandas writes."""
    return re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFKC", name).casefold())
