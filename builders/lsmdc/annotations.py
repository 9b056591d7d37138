"""All annotation files together: each film's clips, with named and SOMEONE captions joined."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...benchmark.errors import InputError, first_few
from ...benchmark.formats.lsmdc_files import read_annotation_file
from .alignment.subtitles import LONGEST_FILM

log = logging.getLogger(__name__)

_SOMEONE = re.compile(r"\bsomeone\b", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"___|PERSON\d")  # the fill-in and re-identification tasks' files have these for names
# Of a film's captions. Most have SOMEONE once names are replaced; a few per cent have it anyway.
_ANONYMOUS_SHARE = 0.2


@dataclass(slots=True)
class Clip:
    id: str
    start: float
    end: float
    named: str | None = None
    someone: str | None = None


def read_films(paths: Sequence[Path]) -> dict[str, list[Clip]]:
    """Each film's clips in time order. Where two files caption a clip differently, LSMDC's outranks MPII-MD's."""
    clips: dict[str, dict[str, Clip]] = defaultdict(dict)
    versions: dict[str, list[dict[str, str]]] = defaultdict(list)  # a film's captions by clip, once for each file
    for path in sorted(paths, key=lambda path: (not path.name.lower().startswith("lsmdc"), path.name, path.as_posix())):
        for film, captions in _read_captions(path, clips).items():
            versions[film].append(captions)
    conflicts: list[str] = []
    for film, found in versions.items():
        for captions, anonymous in zip(found, _are_anonymous(found), strict=True):
            kind = "someone" if anonymous else "named"
            for clip_id, caption in captions.items():
                if (earlier := getattr(clips[film][clip_id], kind)) is None:
                    setattr(clips[film][clip_id], kind, caption)
                elif earlier != caption:
                    conflicts.append(clip_id)
    if conflicts:
        log.warning(
            "Annotation files disagree on the captions of %s. Files named LSMDC... count first, then others by name.",
            first_few(conflicts),
        )
    return {film: sorted(clips[film].values(), key=lambda clip: (clip.start, clip.id)) for film in sorted(clips)}


def _read_captions(path: Path, clips: dict[str, dict[str, Clip]]) -> dict[str, dict[str, str]]:
    """One file's captions by film and clip. Its clips are added to `clips`."""
    captions: dict[str, dict[str, str]] = defaultdict(dict)
    seen = set()
    rows = 0
    placeholders = 0
    for row in read_annotation_file(path):
        if max(row.start, row.end) > LONGEST_FILM:
            raise InputError(f"{path}: {row.id} is timed over six hours into its film. Mend that line.")
        clips[row.film].setdefault(row.id, Clip(row.id, row.start, max(row.start, row.end)))
        rows += 1
        if _PLACEHOLDER.search(row.sentence):
            placeholders += 1
        if row.sentence and (key := hash((row.id, row.sentence))) not in seen:
            seen.add(key)
            earlier = captions[row.film].get(row.id)
            captions[row.film][row.id] = f"{earlier} {row.sentence}" if earlier else row.sentence
    if not rows:
        log.warning("%s has no clip ids, and is not used.", path)
    elif placeholders >= _ANONYMOUS_SHARE * rows:
        log.warning("%s has blanks or person ids in place of names, and is not used.", path)
        return {}
    return captions


def _are_anonymous(versions: list[dict[str, str]]) -> list[bool]:
    """Which versions of a film's captions say SOMEONE. File names don't tell: the 2016 files do so without a suffix."""
    shares = [sum(bool(_SOMEONE.search(text)) for text in captions.values()) / len(captions) for captions in versions]
    anonymous = [share >= _ANONYMOUS_SHARE and 2 * share > max(shares) for share in shares]
    # A small excerpt of another version may by chance have too few or too many, and is what that version is.
    for number, captions in enumerate(versions):
        for other, whole in enumerate(versions):
            if len(captions) < len(whole) and captions.items() <= whole.items():
                anonymous[number] = shares[other] >= _ANONYMOUS_SHARE and anonymous[other]
                break
    return anonymous
