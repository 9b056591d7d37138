"""MAD-Eval: ten of LSMDC's films, with the characters' names."""

from pathlib import Path

from ...benchmark.dataset.manifest import Row
from ...benchmark.tasks.audio_description import MAD_EVAL
from ..download.pinned import PinnedFile
from .cast import with_cast
from .tables import SHOT_BY_SHOT, Line, read_character_bank, read_clips, table_builder

CAPTIONS = PinnedFile(
    f"{SHOT_BY_SHOT}/annotations",
    "madeval_anno.csv",
    "ea4c0262316a63249d8e3606d7b752c8a7e88a321a41648e3390dfc779af5980",
)
CASTS = PinnedFile(
    "TengdaHan/AutoAD/9cf094ab32c549510cc9b8c09395d1767dcf5837/autoad_ii/character_recognition",
    "MAD_charbank_2023mar.json",
    "ad06f1172f80c822c8c8e2f647293ebcb1ad50b8f933dabecc9f0074a07b11ee",
)

# LSMDC's ids shorten some titles, and drop their punctuation.
_TITLES = {
    "1005_Signs": "Signs",
    "1026_Legion": "Legion",
    "1027_Les_Miserables": "Les Misérables",
    "1051_Harry_Potter_and_the_goblet_of_fire": "Harry Potter and the Goblet of Fire",
    "3009_BATTLE_LOS_ANGELES": "Battle Los Angeles",
    "3015_CHARLIE_ST_CLOUD": "Charlie St. Cloud",
    "3031_HANSEL_GRETEL_WITCH_HUNTERS": "Hansel & Gretel: Witch Hunters",
    "3032_HOW_DO_YOU_KNOW": "How Do You Know",
    "3034_IDES_OF_MARCH": "The Ides of March",
    "3074_THE_ROOMMATE": "The Roommate",
}


def _rows(raw: Path) -> list[Row]:
    clips = read_clips(raw / CAPTIONS.name, ("movie", "sentence", "start", "end", "imdbid", "lsmdc_filename"), _clip)
    groups = {clip["film"]: clip["group"] for clip in clips}
    casts = read_character_bank(raw / CASTS.name, groups)
    return with_cast(clips, {groups[film]: cast for film, cast in casts.items()}, CASTS.name)


def _clip(line: Line) -> Row:
    film = line.matching("movie", r"\w[\w'&-]{0,150}", "1234_Title")[0]
    clip_id = line.matching("lsmdc_filename", r"\w[\w'&.-]{0,200}", "1234_Title_00.01.02.000-00.01.04.500")[0]
    group = line.imdb_id("imdbid")
    start, end = line.seconds("start"), line.seconds("end")
    return {
        "id": clip_id,
        "caption": line.caption("sentence"),
        "group": group,
        "film_title": _TITLES.get(film, film),
        "film": film,
        "video_path": f"{group}.mkv",
        "video_start": start,
        "video_end": end,
        "video_clip_path": f"{film}/{clip_id}.avi",
    }


BUILDER = table_builder(MAD_EVAL, (CAPTIONS, CASTS), _rows)
