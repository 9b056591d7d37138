import json

import numpy as np
import pytest
from ctxcap.builders.features.store import NOTES, Store

from ctxcap import InputError, extract_features


def test_features_of_an_earlier_version_are_made_again_or_the_folder_is_refused(tmp_path):
    store = Store(tmp_path)
    store.save("key", "a.npy", np.zeros((1, 2), np.float16))
    note = json.loads((tmp_path / NOTES / "key").read_text())
    (tmp_path / NOTES / "key").write_text(json.dumps({"file": note["file"], "sha256": note["sha256"]}))
    store.check_replaceable(["a.npy", "b.npy"], overwrite=False)
    with pytest.raises(InputError, match=r"earlier ctxcap.*a\.npy"):
        store.check_replaceable(["b.npy"], overwrite=True)


def test_features_from_elsewhere_are_not_replaced(tmp_path):
    store = Store(tmp_path)
    store.save("key", "ours.npy", np.ones((1, 2), np.float16))
    np.save(tmp_path / "theirs.npy", np.zeros(2))
    store.check_replaceable(["ours.npy", "new.npy"], overwrite=False)
    store.check_replaceable(["theirs.npy"], overwrite=True)
    with pytest.raises(InputError, match=r"theirs\.npy.*--overwrite"):
        extract_features("theirs.mp4", "resnet18.a1_in1k", tmp_path)
