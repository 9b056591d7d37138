"""The raw folder's rows, from a table, an image folder's metadata, COCO's or MSR-VTT's JSON, or subtitle tracks."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ...benchmark.errors import InputError, first_few
from ...benchmark.files import read_text
from ...benchmark.formats.columns import Table
from ...benchmark.formats.forms import read_form
from ...benchmark.formats.objects import Row, refuse_workbook
from ...benchmark.video.files import VIDEO_SUFFIXES
from ...benchmark.video.pictures import PICTURE_SUFFIXES
from ..lsmdc.alignment.cue_blocks import cue_blocks
from ..lsmdc.alignment.subtitles import SIZE_LIMIT, cue_texts
from .cells import SPLIT_NAMES, is_blank

FILE_COLUMNS = ("video", "video_path", "video_file", "image", "image_path", "image_file", "picture", "file_name")

_TABLE = r"\.(?:csv|tsv|jsonl|json|parquet)"
# The paths of the files to read, of which the first kind that is there counts, and whether it may be several files.
_LAYOUTS = (
    (f"captions{_TABLE}", False),
    (f"metadata{_TABLE}", False),
    (f".+/metadata{_TABLE}", True),
    (r"(?:.+/)?(?:captions_[^/]+|[^/]*videodatainfo[^/]*)\.json", True),
    (rf"(?:annotations/)?(?:captions[_-])?(?:{'|'.join(SPLIT_NAMES)}){_TABLE}", True),
    (rf"(?:annotations/)?[^/]+(?<!\.info){_TABLE}", False),
    (r".+\.(?:vtt|srt)", True),
)
# With those that are then refused, since they may be validation or test.
_ANY_SPLIT = re.compile(rf"(?:{'|'.join(SPLIT_NAMES)}|eval|evaluation|h[eo]ld.?out)[ _-]?(?:set|20\d\d)?")
_SPLIT_WORD = re.compile(rf"(?<![a-z])({'|'.join(SPLIT_NAMES)})(?![a-z])")


def read_layout(raw: Path) -> tuple[list[Path], Table]:
    """The files that were read, and their rows, with the paths of videos and pictures from the raw folder."""
    names = find_sources(raw)
    has_tracks = names[0].lower().endswith((".vtt", ".srt"))
    media = defaultdict(list)
    for file in _files(raw):
        if file.lower().endswith(VIDEO_SUFFIXES if has_tracks else VIDEO_SUFFIXES + PICTURE_SUFFIXES):
            media[Path(file).stem].append(file)
    rows = []
    lists_clips = False
    videos_with_tracks: dict[str, str] = {}
    for name in names:
        if has_tracks:
            found = _cues(raw, name, media, videos_with_tracks)
            split = _split_in(name.rpartition("/")[0])  # a video's own name may well hold the word "train"
        else:
            table = read_form(raw / name, times=10)
            lists_clips = table.lists_clips
            found = _table_rows(table, raw, name, media)
            split = _split_in(name)
            if any(names_splits(table, column) for column in table.names):
                split = {}
            elif not split:
                found = _split_by_folders(list(found))
        place = f"{name}, " if len(names) > 1 else ""
        rows += [(place + where, split | fields) for where, fields in found]
    return [raw / name for name in names], Table("", rows, lists_clips=lists_clips)


def names_splits(table: Table, column: str) -> bool:
    values = [str(value).strip().lower() for value in table.sample(column) if not is_blank(value)]
    return 2 * sum(bool(_ANY_SPLIT.fullmatch(value)) for value in values) > len(values)


def _files(raw: Path) -> list[str]:
    """Four levels deep, since a link to a folder may lead in a circle."""
    paths = (path.relative_to(raw).as_posix() for depth in range(4) for path in raw.glob("*/" * depth + "*.*"))
    return sorted(path for path in paths if not re.search(r"(?:^|/)(?:\.|__MACOSX/)", path))


def find_sources(raw: Path) -> list[str]:
    if not raw.is_dir():
        raise InputError(f"{raw} is not a folder. Give the folder that holds captions.csv and the videos.")
    files = _files(raw)
    for pattern, may_be_several in _LAYOUTS:
        found = list(filter(re.compile(pattern, re.IGNORECASE).fullmatch, files))
        if len(found) > 1 and not may_be_several:
            raise InputError(f"{raw} has {' and '.join(found[:5])}. Name only the one to build from captions.")
        if found:
            return found
    for file in files:
        refuse_workbook(raw / file)
    raise InputError(
        f"{raw} has no table of captions, and no .vtt or .srt track. Name the table captions.csv, .tsv, .jsonl, .json "
        "or .parquet."
    )


def _split_in(name: str) -> dict[str, str]:
    """As in test/metadata.csv or captions_val2017.json."""
    splits = {SPLIT_NAMES[word] for word in _SPLIT_WORD.findall(name.lower())}
    return {"split": splits.pop()} if len(splits) == 1 else {}


def _split_by_folders(rows: list[Row]) -> Iterator[Row]:
    """As where one table lists train/1.png and test/2.png."""
    paths = [next((str(fields[key]) for key in FILE_COLUMNS if fields.get(key)), "") for _, fields in rows]
    splits = [_split_in("/".join(SPLIT_NAMES.keys() & re.split(r"[/\\]", path.lower())[:-1])) for path in paths]
    is_split = all(splits) and any(split != splits[0] for split in splits)
    return (
        (where, split | fields if is_split else fields) for (where, fields), split in zip(rows, splits, strict=True)
    )


def _table_rows(table: Table, raw: Path, name: str, media: dict[str, list[str]]) -> Iterator[Row]:
    folder = name.rpartition("/")[0]
    for where, fields in table.rows:
        if table.lists_clips:
            yield where, _with_file(fields, media, f"{raw / name}, {where}")
        elif folder not in ("", "annotations"):
            yield where, fields | {key: f"{folder}/{fields[key]}" for key in FILE_COLUMNS if fields.get(key)}
        else:
            yield where, fields


def _with_file(fields: dict[str, object], media: dict[str, list[str]], where: str) -> dict[str, object]:
    """COCO gives a picture's name without its folder, and MSR-VTT only an id. Without any files, the text is enough."""
    columns = [key for key in (*FILE_COLUMNS, "filename") if key in fields]
    # MSR-VTT's times count in the YouTube video, from which its files are cut already.
    renamed = {"start_time": "source_start", "end_time": "source_end"} if "url" in fields and not columns else {}
    kept = {renamed.get(key, key): value for key, value in fields.items() if key not in columns}
    name = str(fields[columns[0]] if columns else fields.get("video_id", fields.get("image_id")))
    if not kept.keys() & {"id", "image_id", "video_id"}:
        kept["id"] = name
    if not media:
        return kept
    found = media.get(name) or media.get(Path(name).stem, [])
    found = [file for file in found if f"/{file}".endswith(f"/{name}")] or found
    if len(found) > 1 and name not in found:
        raise InputError(f"{where}: its file could be {first_few(found)}. Keep only one of them.")
    return kept | {"video": found[0] if len(found) == 1 else name}


def _cues(raw: Path, name: str, media: dict[str, list[str]], taken: dict[str, str]) -> Iterator[Row]:
    """`film.vtt` and `film.en.vtt` describe `film.mp4`. `taken` has the track that each video has so far."""
    track = Path(name)
    stems = [track.name.rsplit(".", parts)[0] for parts in (1, 2, 3)]
    videos = next((media[stem] for stem in stems if stem in media), [])
    if not videos and len(media) == 1:
        [videos] = media.values()
    videos = sorted(videos, key=lambda video: Path(video).parent != track.parent)
    film = (videos[0] if videos else name).rpartition(".")[0]
    if taken.setdefault(film, name) != name:
        raise InputError(f"{raw} has {taken[film]} and {name} for one video. Keep only the one with the descriptions.")
    source = {"video": videos[0]} if videos else {"group": film}
    blocks = cue_blocks(read_text(raw / name, SIZE_LIMIT), keeps_numbers=True)
    for block, text in zip(blocks, cue_texts(blocks), strict=True):
        if block.times is None:
            raise InputError(f"{raw / name}, line {block.line}: write the times like 00:01:02.000 --> 00:01:04.500.")
        start, end = block.times
        fields = {"id": f"{film}_{start:09.3f}-{end:09.3f}", "start": start, "end": end, **source}
        caption = " ".join(html.unescape(text).split())
        yield f"line {block.line}", fields | {"caption": re.sub(r"^\[([^\[\]]*)\]$", r"\1", caption)}
