"""Small datasets with invented features, which need no download."""

import json

import numpy as np
import pytest
from ctxcap.builders.sample.films import write_film_sample

from ctxcap import build_custom, build_lsmdc_context

ANIMALS = ("cat", "dog", "horse", "goat", "duck", "frog")
ACTIONS = ("runs", "eats", "sleeps")


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """A custom dataset with two references a clip, and no contexts.

    As with a real network, its features share a mean that is far larger than what tells the clips apart.
    """
    raw = tmp_path_factory.mktemp("clips")
    (raw / "features/invented").mkdir(parents=True)
    rng = np.random.default_rng(0)
    shared = 5 + 5 * rng.random(32)
    looks = {word: rng.normal(size=32) for word in (*ANIMALS, *ACTIONS)}
    rows = []
    for number, split in enumerate(["train"] * 72 + ["validation"] * 18 + ["test"] * 18):
        animal = ANIMALS[number % 6]
        action = ACTIONS[number // 6 % 3]
        signal = looks[animal] + looks[action] + 0.3 * rng.normal(size=(2 + number % 2, 32))
        np.save(raw / f"features/invented/clip{number}.npy", shared + 0.03 * signal)
        for caption in (f"a {animal} {action}", f"the {animal} {action} outside"):
            rows.append({"id": f"clip{number}", "split": split, "caption": caption})
    (raw / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    # With so few words, every split has the same references.
    return build_custom(raw, raw / "dataset", features="invented", allow_leaks=True)


@pytest.fixture(scope="session")
def films(tmp_path_factory):
    """The demo's films, with noise as their released features."""
    raw = tmp_path_factory.mktemp("films") / "raw"
    clocks = dict.fromkeys(write_film_sample(raw), (1, 0))
    (raw / "features/noise").mkdir(parents=True)
    rng = np.random.default_rng(0)
    for clip in sorted((raw / "clips").rglob("*.*")):
        np.save(raw / f"features/noise/{clip.stem}.npy", rng.random((3, 16)))
    return build_lsmdc_context(raw, raw.parent / "out", clocks=clocks, features="noise")
