"""High dynamic range as an ordinary screen shows it, by the curves of ITU-R BT.2100 and the white of BT.2408."""

import numpy as np
from numpy.typing import NDArray

PQ = 16  # the transfer characteristics' numbers in H.273
HLG = 18

_WHITE = 203  # candelas a square metre
_KNEE = 0.8  # of white; what is brighter is compressed into the rest of the range
_LUMINANCE = np.array([0.2627, 0.6780, 0.0593], np.float32)
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)

Floats = NDArray[np.floating]


def tone_mapped(pixels: NDArray[np.uint16], transfer: int, *, is_bt709: bool) -> NDArray[np.uint8]:
    """From 16-bit RGB. `is_bt709` says that its primaries are not BT.2020's, as they usually are."""
    signal = pixels.astype(np.float32) / 65535
    light = (_pq(signal) if transfer == PQ else _hlg(signal)) / _WHITE
    if not is_bt709:
        light = np.maximum(light @ _BT2020_TO_BT709.T, 0)
    # All channels are scaled alike, which keeps the hue.
    peak = np.maximum(light.max(-1, keepdims=True), _KNEE)
    light *= (_KNEE + (1 - _KNEE) * np.tanh((peak - _KNEE) / (1 - _KNEE))) / peak
    return np.round(255 * light ** (1 / 2.4)).astype(np.uint8)


def _pq(signal: Floats) -> Floats:
    power = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)


def _hlg(signal: Floats) -> Floats:
    """On the reference display, which has 1,000 candelas a square metre."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    light: Floats = 1000 * scene * (scene @ _LUMINANCE)[..., None] ** 0.2
    return light
