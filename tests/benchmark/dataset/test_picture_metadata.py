"""Pictures whose metadata is damaged or large are sound, and transparency is white in every kind of file."""

import av
import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import ctxcap

RED = (200, 40, 40)


@pytest.mark.parametrize("name", ["a.png", "a.webp", "a.jpg"])
@pytest.mark.parametrize("exif", [b"Exif\0\0garbage and more", b"Exif\0\0II*\0"])
def test_damaged_exif_data_is_passed_over(tmp_path, name, exif):
    Image.new("RGB", (16, 16), RED).save(tmp_path / name, exif=exif)
    assert np.allclose(ctxcap.frames(tmp_path / name), RED, atol=4)


def test_a_png_may_have_long_notes(tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("XML:com.adobe.xmp", "x" * 2_000_000, zip=True)
    Image.new("RGB", (16, 16), RED).save(tmp_path / "a.png", pnginfo=notes)
    assert (ctxcap.frames(tmp_path / "a.png") == RED).all()


def test_the_transparent_grey_of_a_deep_png_is_white(tmp_path):
    Image.fromarray(np.array([[30000, 300]], np.uint16)).save(tmp_path / "a.png", transparency=30000)
    assert ctxcap.frames(tmp_path / "a.png")[0, 0, :, 0].tolist() == [255, 1]


@pytest.mark.parametrize(("codec", "form"), [("qtrle", "argb"), ("png", "rgba"), ("ffv1", "yuva420p")])
@pytest.mark.parametrize(("alpha", "right"), [(255, (255, 255, 255)), (0, RED)], ids=["used", "all zeros"])
def test_a_video_s_transparency_is_white(tmp_path, codec, form, alpha, right):
    pixels = np.full((32, 32, 4), (*RED, 0), np.uint8)
    pixels[:, :16, 3] = alpha
    path = tmp_path / ("a.mkv" if codec == "ffv1" else "a.mov")
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, 5, width=32, height=32, pix_fmt=form)
        for _ in range(5):
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgba")))
        file.mux(stream.encode())
    [frame] = ctxcap.frames(path)
    assert np.allclose(frame[0, [0, -1]], [RED, right], atol=4)
