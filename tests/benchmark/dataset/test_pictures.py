"""Pillow writes the pictures and says how they look. The package reads them without it."""

import numpy as np
import pytest
from ctxcap.benchmark.dataset.frames import check_video
from PIL import Image, ImageOps

import ctxcap


def quarters():
    colours = np.array([[(250, 10, 10), (10, 200, 10)], [(20, 20, 220), (128, 128, 128)]], np.uint8)
    return Image.fromarray(colours.repeat(32, axis=0).repeat(48, axis=1))


def assert_looks_like(path, image):
    (frame,) = ctxcap.frames(path, fps=60)
    wanted = np.asarray(image.convert("RGB"))
    assert frame.shape == wanted.shape
    assert np.abs(frame.astype(int) - wanted).mean() < 6


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.bmp", "a.tiff", "a.gif", "a.tga", "100%d [é].jpg"])
def test_a_picture_is_one_frame(tmp_path, name):
    quarters().save(tmp_path / name, dpi=(72, 144))
    assert_looks_like(tmp_path / name, quarters())
    assert ctxcap.frames(tmp_path / name, count=3, size=32, start=5).shape == (3, 32, 32, 3)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, name, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    quarters().save(tmp_path / name, exif=exif)
    with Image.open(tmp_path / name) as saved:
        assert_looks_like(tmp_path / name, ImageOps.exif_transpose(saved))


@pytest.mark.parametrize("kind", ["L.jpg", "L.png", "LA.png", "P.png", "1.png", "CMYK.jpg", "CMYK.tiff"])
def test_colour_modes(tmp_path, kind):
    image = quarters().convert(kind.split(".")[0])
    image.save(tmp_path / kind)
    assert_looks_like(tmp_path / kind, image)


@pytest.mark.parametrize("name", ["a.png", "a.webp", "a.gif"])
def test_what_is_transparent_is_white(tmp_path, name):
    image = quarters().convert("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 48, 32))
    image.save(tmp_path / name)
    assert_looks_like(tmp_path / name, Image.alpha_composite(Image.new("RGBA", image.size, "white"), image))


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp"])
def test_half_a_picture_is_refused(tmp_path, name):
    path = tmp_path / name
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8)).save(path)
    assert not check_video(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    (error,) = check_video(path).values()
    assert error.reason == "unreadable"
