"""Seeded films in a made-up language, whose true alignment is known."""

import random
import re
import textwrap
from dataclasses import dataclass, field

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
CAST = ("Orla", "Benedek", "Suvi", "Tam")


@dataclass
class Scene:
    heading: str
    beats: list  # (speaker or None, text)


@dataclass
class Film:
    id: str
    scenes: list
    clips: list = field(default_factory=list)  # (start, end, scene number, the action sentence shown)
    cues: list = field(default_factory=list)  # (start, end, text)
    times: dict = field(default_factory=dict)  # (start, end) by scene number


def invent(film_id="1801_Test", seed=0, scenes=24, order=None, rewritten=0.0):
    """`order` lists the scenes as filmed; `rewritten` is the share of lines that the actors say otherwise."""
    rng = random.Random(seed)
    words = ["".join(rng.choices(SYLLABLES, k=3)) for _ in range(3000)]

    def sentence(low, high):
        return " ".join(rng.choices(words, k=rng.randint(low, high))) + "."

    film = Film(film_id, [])
    for _ in range(scenes):
        beats = []
        for _ in range(4):
            beats.append((None, f"{rng.choice(CAST)} {sentence(8, 16)}"))
            beats += [(rng.choice(CAST).upper(), sentence(4, 14).capitalize()) for _ in range(rng.randint(1, 2))]
        film.scenes.append(Scene(f"INT. {rng.choice(words).upper()} - DAY", beats))
    now = 40.0
    for number in order or range(scenes):
        scene_start = now
        for speaker, text in film.scenes[number].beats:
            start, now = now, now + len(text.split()) * rng.uniform(0.25, 0.45)
            if speaker is None:
                film.clips.append((start, now, number, text))
            else:
                film.cues.append((start, now, sentence(4, 14) if rng.random() < rewritten else text))
            now += rng.uniform(0.1, 0.6)
        film.times[number] = (scene_start, now)
    return film


def screenplay(film, action=0, dialogue=10, speaker=20, gap_after_speech=True):
    text = ""
    for scene in film.scenes:
        text += f"\n{' ' * action}{scene.heading}\n\n"
        for name, words in scene.beats:
            if name:
                text += f"\n{' ' * speaker}{name}\n" + textwrap.indent(textwrap.fill(words, 35), " " * dialogue)
                text += "\n\n" if gap_after_speech else "\n"
            else:
                text += textwrap.indent(textwrap.fill(words, 60), " " * action) + "\n"
    return text


def stamp(seconds, separator=".", point="."):
    ms = round(seconds * 1000)
    return f"{ms // 3600000:02d}{separator}{ms // 60000 % 60:02d}{separator}{ms // 1000 % 60:02d}{point}{ms % 1000:03d}"


def subtitles(film, scale=1.0, offset=0.0):
    """On a clock that needs `scale` and `offset` to become the clips'."""
    return "".join(
        f"{number}\n" + " --> ".join(stamp((time - offset) / scale, ":", ",") for time in times) + f"\n{text}\n\n"
        for number, (*times, text) in enumerate(film.cues, start=1)
    )


def clip_id(film, clip):
    return f"{film.id}_{stamp(clip[0])}-{stamp(clip[1])}"


def annotations(film, captions=None):
    captions = captions or [clip[3] for clip in film.clips]
    return "".join(
        "\t".join([clip_id(film, clip), *[stamp(clip[0]), stamp(clip[1])] * 2, caption]) + "\n"
        for clip, caption in zip(film.clips, captions, strict=True)
    )


def write_raw(raw, *films, named=True, someone=False, **clock):
    for folder in ("annotations", "scripts", "subtitles"):
        (raw / folder).mkdir(parents=True, exist_ok=True)
    for film in films:
        (raw / f"scripts/{film.id}.txt").write_text(screenplay(film))
        (raw / f"subtitles/{film.id}.srt").write_text(subtitles(film, **clock))
        if named:
            (raw / f"annotations/{film.id}.csv").write_text(annotations(film))
        if someone:
            (raw / f"annotations/{film.id}_someone.csv").write_text(
                re.sub("|".join(CAST), "SOMEONE", annotations(film))
            )
    return raw


def load(folder, config="lsmdc-context-ad", **options):
    """Every row by id, as a researcher loads it, with its split added."""
    from datasets import load_dataset

    splits = load_dataset(str(folder), config, **options)
    return {row["id"]: {**row, "split": name} for name, split in splits.items() for row in split}
