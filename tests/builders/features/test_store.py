import json

import numpy as np
import pytest
from ctxcap.builders.features.store import NOTES, Store
from videos import write_tracks, write_video

from ctxcap import InputError, extract_features


def test_features_from_the_first_release_are_reused_unless_they_may_be_of_a_cover(tmp_path):
    plain = write_video(tmp_path / "plain.mkv", range(3))
    with_cover = write_tracks(tmp_path / "cover.mkv", [[900], range(3)])
    store = Store(tmp_path)
    path = store.save("key", "a.npy", np.zeros((1, 2), np.float16))
    assert store.find("key", plain) == store.find("key", with_cover) == path

    note = json.loads((tmp_path / NOTES / "key").read_text())
    (tmp_path / NOTES / "key").write_text(json.dumps({"file": note["file"], "sha256": note["sha256"]}))
    assert store.find("key", plain) == path
    assert store.find("key", with_cover) is None


def test_features_from_elsewhere_are_not_replaced(tmp_path):
    store = Store(tmp_path)
    store.save("key", "ours.npy", np.ones((1, 2), np.float16))
    np.save(tmp_path / "theirs.npy", np.zeros(2))
    store.check_replaceable(["ours.npy", "new.npy"], overwrite=False)
    store.check_replaceable(["theirs.npy"], overwrite=True)
    with pytest.raises(InputError, match=r"theirs\.npy.*--overwrite"):
        extract_features("theirs.mp4", "resnet18.a1_in1k", tmp_path)
