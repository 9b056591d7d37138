"""The retrieval baseline."""

import json

import numpy as np
import pytest

from ctxcap import InputError, build_custom, predict, score


def test_it_finds_the_clips_that_look_alike_under_a_large_shared_mean(clips):
    seeing, shuffled = (
        score(predict("retrieval", clips, shuffle_videos=shuffle), dataset=clips, metrics=["cider"])["cider"]
        for shuffle in (False, True)
    )
    assert seeing > max(400, 3 * shuffled)


def test_it_takes_the_caption_that_the_others_agree_with_and_never_a_rows_own(tmp_path):
    captions = {"a": ["Some odd words", "A red kite flies", "The red kite flies high"], "b": ["Rain falls"]}
    looks = {"a": [1, 0], "b": [0, 1], "new": [0.9, 0.1]}
    rows = [{"id": key, "split": "train", "caption": text} for key in captions for text in captions[key]]
    rows.append({"id": "new", "split": "test", "caption": "Never read"})
    (tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "features/looks").mkdir(parents=True)
    for key, look in looks.items():
        np.save(tmp_path / f"features/looks/{key}.npy", np.float32([look]))
    dataset = build_custom(tmp_path, tmp_path / "dataset", features="looks")
    assert "red kite" in predict("retrieval", dataset)["new"]
    assert predict("retrieval", dataset, split="train")["a"] == "Rain falls"


@pytest.mark.parametrize("neighbours", [0, "many", 1.5])
def test_a_wrong_number_of_neighbours_is_refused(clips, neighbours):
    with pytest.raises(InputError, match="neighbours"):
        predict("retrieval", clips, settings={"neighbours": neighbours})
