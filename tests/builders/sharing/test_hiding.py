"""`publish --hide-test`."""

import json

import pyarrow.parquet
import pytest
from ctxcap.benchmark.dataset.manifest import caption_hash, read_manifest
from locations import DATA

import ctxcap
from ctxcap import InputError

TABLE = """id,split,contexts,names,in_german,caption
a,train,The ferry is late.,Mara,Mara wartet.,Mara waits.
b,test,The bakery opens.,Odo,Odo backt.,Odo bakes.
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/captions.csv").write_text(TABLE)
    return ctxcap.build_custom(tmp_path / "raw", tmp_path / "out")


def test_nothing_that_is_sent_tells_a_test_reference(command, folder, local_hub, tmp_path):
    assert "but for the test references" in command("publish", folder, "lab/set", "--hide-test")
    copy = local_hub.download("lab/set", tmp_path / "copy")
    texts = [str(pyarrow.parquet.read_table(path).to_pylist()) for path in copy.rglob("*.parquet")]
    sent = " ".join([*texts, (copy / "README.md").read_text(), (copy / "manifest.json").read_text()])
    assert "Mara waits." in sent and "The bakery opens." in sent
    assert not any(
        secret in sent for secret in ("Odo", caption_hash(["Odo bakes."]), read_manifest(folder).rows[1].other)
    )


@pytest.mark.slow
def test_entrants_load_verify_and_predict_but_cannot_score(folder, local_hub, tmp_path):
    import datasets

    ctxcap.publish_dataset(folder, "lab/set", hide_test=True)
    copy = local_hub.download("lab/set", tmp_path / "copy")
    assert datasets.load_dataset(str(copy), split="test")[0]["caption"] == ""
    assert ctxcap.verify_dataset(copy, against=folder).ok
    ctxcap.inspect_dataset(copy, tmp_path / "page.html")
    predictions = ctxcap.predict("lead", copy)
    with pytest.raises(InputError, match="without the references"):
        ctxcap.score(predictions, dataset=copy, metrics="cider")
    assert ctxcap.score(predictions, dataset=folder, metrics="rouge_l")["rouge_l"] == 0


@pytest.mark.parametrize("with_text", [False, True])
def test_a_repository_whose_history_has_the_references_is_refused(folder, local_hub, with_text):
    for _ in range(2):
        ctxcap.publish_dataset(folder, "lab/new", hide_test=True)
    ctxcap.publish_dataset(folder, "lab/set", i_hold_the_rights=with_text)
    with pytest.raises(InputError, match="history"):
        ctxcap.publish_dataset(folder, "lab/set", hide_test=True)


def test_other_peoples_text_still_needs_the_rights(local_hub, tmp_path):
    news = DATA / "news-format-1"
    with pytest.raises(InputError, match="--i-hold-the-rights"):
        ctxcap.publish_dataset(news, "lab/set", hide_test=True)
    ctxcap.publish_dataset(news, "lab/set", hide_test=True, i_hold_the_rights=True)
    copy = local_hub.download("lab/set", tmp_path)
    assert ctxcap.verify_dataset(copy).ok
    assert ctxcap.load_inputs(copy, "news-video.resnet18.a1_in1k").with_format("numpy")[0]["features"].shape == (3, 512)


def test_a_folder_of_format_version_2_opens():
    folder = DATA / "hidden-format-2"
    assert json.loads((folder / "manifest.json").read_text())["format_version"] == 2
    assert ctxcap.verify_dataset(folder).ok
    manifest = read_manifest(folder)
    assert (manifest.hidden_splits, len(manifest.leaks)) == (["test"], 2)
    assert ctxcap.predict("lead", folder)["c1"] == "The ferry came in at noon with Mara aboard."


def test_a_custom_folder_from_before_the_leak_checks_is_refused(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["options"]["allow_leaks"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="before leak checks"):
        ctxcap.publish_dataset(folder, "lab/set", hide_test=True, dry_run=True)
