"""Invented news, written out as the raw files that a real build reads.

Only a video's pictures show what kind of event it is, and only its articles say who and where.
"""

import html
import json
import random
import textwrap
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from pathlib import Path

from ...benchmark.files import write_text
from ..news.splits import split_by_id
from .pictures import render

NOTICE = (
    "This sample is invented. Its people, places, articles and videos are fiction, generated for ctxcap's demo and "
    "under its MIT licence. Scores on it say nothing about real news."
)

_SIZES = {"train": 150, "validation": 18, "test": 36}
# Nothing tells a model the wording or the number, so none can write the captions word for word.
_CAPTIONS = {
    "protest": (
        "Crowds protest against {person} in the streets of {town}, and {number} shops close.",
        "Crowds protest against {person} as {number} banners fill {town}.",
    ),
    "flood": (
        "Rescuers evacuate {person} as floods cover {number} farms near {town}.",
        "Rescuers evacuate {person} and {number} others when floods reach {town}.",
    ),
    "fire": (
        "A fire at night injures {person} and burns {number} homes in {town}.",
        "A fire injures {person} and leaves {number} families of {town} homeless.",
    ),
    "meeting": (
        "{person} meets {number} local leaders for talks in {town}.",
        "{person} meets leaders of {town} for talks that last {number} minutes.",
    ),
    "arrest": (
        "Police arrest {person} outside a court in {town} after {number} days.",
        "Police arrest {person} on {number} charges in {town}.",
    ),
    "arrival": (
        "{person} arrives by plane with {number} guests for a visit to {town}.",
        "{person} arrives in {town} by plane, {number} minutes late.",
    ),
}
_OPENINGS = (
    "All eyes in {town} were on {person} on {weekday}, residents said.",
    "It was a long {weekday} for {person}, and few in {town} talked of anything else.",
    "People in {town} will remember what happened to {person} this {weekday}.",
)
_BACKGROUND = (
    "The town lies {number} miles from the coast and is known for its market.",
    "{other}, who keeps a shop near the square, said that nobody had expected it.",
    "A spokesman in {elsewhere} promised a statement within {number} hours.",
    "Buses to {elsewhere} ran late for most of the afternoon.",
    "The last census counted {number} thousand inhabitants.",
    "{other}, a teacher, said that the schools would stay open.",
)
_STARTS = ("Bal", "Cor", "Dra", "Fen", "Gal", "Hol", "Jor", "Kes", "Lum", "Mor", "Nev", "Ost", "Pel", "Ryn", "Tav")
_MIDDLES = ("a", "e", "i", "o", "u", "ar", "en", "il", "om")
_FAMILIES, _TOWNS = ("vek", "dran", "sko", "meth", "quin"), ("burg", "ford", "grad", "mouth", "wick")
_GIVEN = ("Ansa", "Borin", "Celda", "Doran", "Elvi", "Farro", "Ilka", "Joren", "Mirel", "Tovin")


def write_news_sample(raw: Path) -> None:
    chance = random.Random(0)
    families, towns = _names(_FAMILIES, chance), _names(_TOWNS, chance)
    for number, key in enumerate(_ids()):
        kind, day = chance.choice(list(_CAPTIONS)), date(2016, 1, 1) + timedelta(number // 2)
        person, other = (f"{chance.choice(_GIVEN)} {next(families)}" for _ in range(2))
        names = {"person": person, "other": other, "town": next(towns), "elsewhere": next(towns)}
        caption = chance.choice(_CAPTIONS[kind]).format(**names, number=chance.randint(2, 99))
        _write_video(raw, key, f"{kind.title()} in {names['town']}", caption, names["town"], day)
        render(raw / "videos" / f"vid.{key}.mp4", kind, chance)
        lines = [chance.choice(_OPENINGS), *chance.sample(_BACKGROUND, 4)]
        body = [line.format(**names, weekday=f"{day:%A}", number=chance.randint(10, 90)) for line in lines]
        _write_page(raw, key, f"{names['town']} talks of {person}", body, day)
        if number % 50 == 0:  # a page that prints the description, which the builder must pass over
            _write_page(raw, f"{key}-wire", f"From the wires: {names['town']}", [caption, *body[1:]], day)
    write_text(raw / "NOTICE.txt", textwrap.fill(NOTICE, 100) + "\n")


def _ids() -> Iterator[str]:
    """Chosen so that validation, which gets 3% of ids, is large enough to use."""
    left = Counter(_SIZES)
    for key in (f"fiction-{number:04d}" for number in count()):
        if left[split := split_by_id(key)]:
            left[split] -= 1
            yield key
        if not left.total():
            return


def _names(endings: tuple[str, ...], chance: random.Random) -> Iterator[str]:
    """No name comes twice, so a model has to copy those of the test split."""
    names = [start + middle + ending for start in _STARTS for middle in _MIDDLES for ending in endings]
    return iter(chance.sample(names, len(names)))


def _write_video(raw: Path, key: str, title: str, caption: str, tag: str, day: date) -> None:
    info = {
        "id": key,
        "title": title,
        "description": f"{caption}\n\nSubscribe to Fiction Wire for more: https://wire.example/subscribe",
        "tags": ["NEWS", "Fiction Wire", tag],
        "uploader": "Fiction Wire",
        "upload_date": f"{day:%Y%m%d}",
        "duration": 3,
        "webpage_url": f"https://wire.example/videos/{key}",
    }
    write_text(raw / "videos" / f"vid.{key}.info.json", json.dumps(info, indent=1))


def _write_page(raw: Path, key: str, headline: str, body: list[str], day: date) -> None:
    title, paragraphs = html.escape(headline), "\n".join(f"<p>{html.escape(line)}</p>" for line in body)
    page = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<link rel="canonical" href="https://gazette.example/news/{key}">
<meta property="article:published_time" content="{day}T09:00:00Z"></head>
<body><nav><a href="/">The Invented Gazette</a></nav>
<article><h1>{title}</h1>
{paragraphs}
</article><footer>All of this is fiction.</footer></body></html>
"""
    write_text(raw / "articles" / f"{key}.html", page)
