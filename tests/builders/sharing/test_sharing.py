import json
import random
import shutil

import pytest
from invented import load

import ctxcap
from ctxcap import InputError, inspect_dataset, publish_dataset, verify_dataset


@pytest.fixture
def folder(demo, tmp_path):
    return shutil.copytree(demo / "lsmdc-context", tmp_path / "dataset")


def test_any_changed_byte_of_a_shard_is_caught(cli, folder):
    assert "matches" in cli("verify", folder).stdout
    chance = random.Random(0)
    for shard in sorted(folder.glob("data/*/*")):
        data = bytearray(whole := shard.read_bytes())
        data[chance.randrange(len(data))] ^= 1
        shard.write_bytes(data)
        assert [fault.split()[0] for fault in verify_dataset(folder).faults] == [shard.relative_to(folder).as_posix()]
        shard.write_bytes(whole)
    shard.unlink()
    assert f"{shard.name} is missing" in cli("verify", folder, ok=False).stdout


def test_a_card_or_row_hash_that_is_not_the_shards_is_caught(folder):
    card, manifest = (folder / "README.md").read_text(), (folder / "manifest.json").read_text()
    (folder / "README.md").write_text(card.replace("split: test", "split: other"))
    assert "README.md" in verify_dataset(folder).faults[0]
    (folder / "README.md").write_text(card)
    row = json.loads(manifest)["rows"][0]
    (folder / "manifest.json").write_text(manifest.replace(row["caption"], "0" * 16))
    assert row["id"] in verify_dataset(folder).faults[0]


@pytest.mark.parametrize(("name", "config"), [("lsmdc-context", "lsmdc-context-ad"), ("news-video", "news-video")])
def test_by_default_the_hub_gets_a_private_manifest_and_no_text(command, demo, local_hub, tmp_path, name, config):
    assert "without text, as a private" in command("publish", demo / name, "lab/set", "--endpoint", local_hub.url)
    repo = local_hub.repos["lab/set"]
    assert repo["private"] and set(repo["files"]) == {"README.md", "manifest.json"}
    sent = b"".join([*repo["files"].values(), *local_hub.received]).decode()
    for row in load(demo / name, config).values():
        texts = [row["caption"], row.get("title") or row["scene_heading"], *"\n".join(row["contexts"]).splitlines()]
        assert row["id"] in sent and not any(text[:30] in sent for text in texts)

    bare = local_hub.download("lab/set", tmp_path)
    assert verify_dataset(demo / name, against=bare).ok
    assert config in inspect_dataset(bare, tmp_path / "page.html")
    with pytest.raises(InputError, match="without its text"):
        ctxcap.load_inputs(bare)


def test_with_the_rights_the_whole_folder_goes_and_can_be_taken_back(folder, local_hub, tmp_path, caplog):
    (folder / "notes.txt").write_text("not part of the dataset")
    result = publish_dataset(folder, "lab/set", i_hold_the_rights=True, public=True, endpoint=local_hub.url)
    assert "notes.txt" not in result.files and not local_hub.repos["lab/set"]["private"]
    copy = local_hub.download("lab/set", tmp_path / "copy")
    assert verify_dataset(copy).ok and load(copy) == load(folder)

    publish_dataset(folder, "lab/set", public=True, endpoint=local_hub.url)
    assert set(local_hub.repos["lab/set"]["files"]) == {"README.md", "manifest.json"}
    assert "stays in its history" in caplog.text


def test_nothing_goes_to_a_public_repository_unless_asked(folder, local_hub):
    local_hub.repos["lab/set"] = {"private": False, "files": {}}
    with pytest.raises(InputError, match="is public"):
        publish_dataset(folder, "lab/set", i_hold_the_rights=True, endpoint=local_hub.url)
    assert not local_hub.repos["lab/set"]["files"] and not local_hub.large_files


def test_a_dry_run_a_bad_name_and_a_damaged_folder_send_nothing(folder, local_hub):
    assert "dry run" in str(publish_dataset(folder, "lab/set", dry_run=True, endpoint=local_hub.url))
    for name in ("set", "lab/a set", "a/b/c"):
        with pytest.raises(InputError, match="OWNER/NAME"):
            publish_dataset(folder, name, endpoint=local_hub.url)
    next(folder.glob("data/*/*")).write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        publish_dataset(folder, "lab/set", endpoint=local_hub.url)
    assert not local_hub.received


def test_a_wrong_token_and_a_hub_that_hangs_up_are_explained(folder, local_hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    with pytest.raises(InputError, match=r"401.*hf auth login"):
        publish_dataset(folder, "lab/set", endpoint=local_hub.url)
    monkeypatch.setattr(local_hub, "verify_request", lambda *arguments: False)
    with pytest.raises(InputError, match="could not be reached"):
        publish_dataset(folder, "lab/set", endpoint=local_hub.url)
