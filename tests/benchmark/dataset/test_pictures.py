"""Pictures come out as a viewer shows them."""

import struct

import numpy as np
import pytest
from ctxcap.benchmark.dataset.frames import check_video
from PIL import Image, ImageCms

import ctxcap


def quarters():
    colours = np.array([[(250, 10, 10), (10, 200, 10)], [(20, 20, 220), (128, 128, 128)]], np.uint8)
    return Image.fromarray(colours.repeat(32, axis=0).repeat(48, axis=1))


def assert_looks_like(path, image):
    (frame,) = ctxcap.frames(path, fps=60)
    wanted = np.asarray(image.convert("RGB"))
    assert frame.shape == wanted.shape
    assert np.abs(frame.astype(int) - wanted).mean() < 6


@pytest.mark.parametrize(
    "name", ["a.jpg", "a.png", "a.webp", "a.bmp", "a.tiff", "a.gif", "a.tga", "a.avif", "a.jp2", "100%d [é].jpg"]
)
def test_a_picture_is_one_frame(tmp_path, name):
    quarters().save(tmp_path / name, dpi=(72, 144))
    assert_looks_like(tmp_path / name, quarters())
    assert ctxcap.frames(tmp_path / name, count=3, size=32, start=5).shape == (3, 32, 32, 3)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tiff", "a.avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(tmp_path, name, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    quarters().save(tmp_path / name, exif=exif)
    stored = np.asarray(quarters())
    upright = stored.swapaxes(0, 1) if orientation > 4 else stored
    flips = {1: (), 2: (1,), 3: (0, 1), 4: (0,), 5: (), 6: (1,), 7: (0, 1), 8: (0,)}[orientation]
    assert_looks_like(tmp_path / name, Image.fromarray(np.flip(upright, flips)))


@pytest.mark.parametrize("kind", ["L.jpg", "L.png", "LA.png", "P.png", "1.png", "CMYK.jpg", "CMYK.tiff"])
def test_colour_modes(tmp_path, kind):
    image = quarters().convert(kind.split(".")[0])
    image.save(tmp_path / kind)
    assert_looks_like(tmp_path / kind, image)


@pytest.mark.parametrize("name", ["a.png", "a.webp", "a.gif", "a.avif", "a.tiff"])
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


def swapped_profile():
    """sRGB with its red and green exchanged."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, green = profile.index(b"rXYZ"), profile.index(b"gXYZ")
    struct.pack_into("4s", profile, red, b"gXYZ")
    struct.pack_into("4s", profile, green, b"rXYZ")
    return bytes(profile)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tiff", "a.webp", "a.avif"])
def test_a_colour_profile_is_applied_and_a_damaged_one_passed_over(tmp_path, name):
    quarters().save(tmp_path / name, icc_profile=swapped_profile())
    assert_looks_like(tmp_path / name, Image.fromarray(np.asarray(quarters())[..., [1, 0, 2]]))
    quarters().save(tmp_path / name, icc_profile=b"not a profile" * 20)
    assert_looks_like(tmp_path / name, quarters())


def test_a_tiff_in_jpeg_and_a_picture_under_another_name(tmp_path):
    quarters().save(tmp_path / "a.tif", compression="jpeg")
    assert_looks_like(tmp_path / "a.tif", quarters())
    assert_looks_like((tmp_path / "a.tif").rename(tmp_path / "a.mp4"), quarters())


@pytest.mark.parametrize("name", ["a.png", "a.tiff", "a.pgm"])
def test_sixteen_bits_of_grey(tmp_path, name):
    grey = quarters().convert("L")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / name)
    assert_looks_like(tmp_path / name, grey)


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "a.avif"])
def test_an_animation_is_a_video(tmp_path, name):
    first, *others = (Image.new("RGB", (32, 32), (grey,) * 3) for grey in (0, 100, 200))
    first.save(
        tmp_path / name, save_all=True, append_images=others, duration=[500, 1000, 500], icc_profile=swapped_profile()
    )
    assert ctxcap.frames(tmp_path / name, fps=2).mean((1, 2, 3)) == pytest.approx([0, 100, 100, 200], abs=3)


def test_a_tiffs_further_pages_are_no_animation(tmp_path):
    quarters().save(tmp_path / "a.tiff", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    assert_looks_like(tmp_path / "a.tiff", quarters())
