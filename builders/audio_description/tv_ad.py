"""TV-AD: a hundred episodes of two series, whose pictures are TVQA's archives of frames."""

import re
from pathlib import Path

from ...benchmark.dataset.manifest import Row
from ...benchmark.tasks.audio_description import TV_AD
from ..download.pinned import PinnedFile
from .cast import with_cast
from .tables import SHOT_BY_SHOT, Line, read_character_bank, read_clips, table_builder

CAPTIONS = PinnedFile(
    f"{SHOT_BY_SHOT}/annotations", "tvad_anno.csv", "8b3252cbc297ada96904901a2230c41dfb420f161ada1c28b515820de5e05ab4"
)
CASTS = PinnedFile(
    f"{SHOT_BY_SHOT}/charbanks",
    "tvad_charbank.json",
    "f716c6ae719a2b7a867faef776c670ae6e007d74812d2e31bba410fbfc3074e6",
)

_FPS = 3  # of the archives, whose frames are numbered from 1


def _rows(raw: Path) -> list[Row]:
    clips = read_clips(raw / CAPTIONS.name, ("text", "start", "end", "imdbid_pe", "tvad_name", "tvad_index"), _clip)
    return with_cast(clips, read_character_bank(raw / CASTS.name, {clip["group"] for clip in clips}), CASTS.name)


def _clip(line: Line) -> Row:
    episode = line.imdb_id("imdbid_pe")
    start, end = line.seconds("start"), line.seconds("end")
    name = line.matching("tvad_name", r"(friends_)?(s\d\de\d\d(?:-\d\d)?)\w{0,60}", "s01e01_seg02_clip_04")
    series, folder = ("Friends", "friends_frames") if name[1] else ("The Big Bang Theory", "bbt_frames")
    listed = line.matching("tvad_index", r"\[\d{1,5}(?:, ?\d{1,5}){0,999}\]", "[9, 9, 10]")[0]
    frames = [int(number) for number in re.findall(r"\d+", listed)]
    return {
        "id": f"{episode}_{start:.3f}",
        "caption": line.caption("text"),
        "group": episode,
        "film_title": f"{series} {name[2].upper()}",
        "video_id": name[0],
        "start": start,
        "end": end,
        "video_path": f"{folder}/{name[0]}.tar",
        "video_start": (min(frames) - 1) / _FPS,
        "video_end": max(frames) / _FPS,
        "video_frame_numbers": frames,
    }


BUILDER = table_builder(TV_AD, (CAPTIONS, CASTS), _rows)
