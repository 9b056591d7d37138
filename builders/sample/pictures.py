"""Tiny videos in which shapes and colours stand for a kind of event."""

import random
from pathlib import Path

import av
from PIL import Image, ImageDraw

_SIDE, _RATE, _SECONDS = 64, 2, 3
# The sky's colour and the ground's; and the things on it: their shape, colour, number and size.
_SCENES = {
    "protest": ("lightgrey", "dimgrey", "ellipse", "crimson", 30, 5),
    "flood": ("slategrey", "royalblue", "rectangle", "saddlebrown", 4, 10),
    "fire": ("black", "maroon", "triangle", "orange", 7, 18),
    "meeting": ("wheat", "sienna", "ellipse", "navy", 2, 22),
    "arrest": ("midnightblue", "black", "bar", "white", 6, 3),
    "arrival": ("skyblue", "forestgreen", "triangle", "white", 1, 34),
}
KINDS = tuple(_SCENES)


def render(path: Path, kind: str, chance: random.Random) -> None:
    sky, ground, shape, colour, number, size = _SCENES[kind]
    horizon = chance.randint(24, 40)
    places = [(chance.randint(0, _SIDE - size), chance.randint(12, _SIDE - size)) for _ in range(number)]
    with av.open(str(path), "w") as file:
        stream = file.add_stream("mpeg4", _RATE, width=_SIDE, height=_SIDE)
        for step in range(_RATE * _SECONDS):
            image = Image.new("RGB", (_SIDE, _SIDE), sky)
            draw = ImageDraw.Draw(image)
            draw.rectangle((0, horizon, _SIDE, _SIDE), ground)
            for x, y in ((x + step, y) for x, y in places):
                if shape == "triangle":
                    draw.polygon([(x, y + size), (x + size, y + size), (x + size // 2, y)], colour)
                elif shape == "ellipse":
                    draw.ellipse((x, y, x + size, y + size), colour)
                else:
                    draw.rectangle((x, 0, x + size, _SIDE) if shape == "bar" else (x, y, x + size, y + size), colour)
            file.mux(stream.encode(av.VideoFrame.from_image(image)))  # type: ignore[no-untyped-call]
        file.mux(stream.encode())
