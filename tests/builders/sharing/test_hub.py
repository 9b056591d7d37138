"""What `publish` says when the Hub fails, at each step of an upload."""

import os
import re
import time

import pytest
from ctxcap.builders.writer import shards
from local_hub import Handler
from published import write_cmd_ad

from ctxcap import InputError, build_cmd_ad, publish_dataset, verify_dataset

STEPS = ["/repos/create", "/api/datasets/", "/validate-yaml", "/preupload/", "/objects/batch", "/storage/", "/commit/"]
GATEWAY_PAGE = b"<html><head><title>502 Bad Gateway</title></head><body>nginx</body></html>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    return build_cmd_ad(write_cmd_ad(folder / "raw"), folder / "out")


@pytest.fixture
def publish(folder, local_hub, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)  # the client's pauses between its retries
    return lambda: publish_dataset(folder, "lab/set", i_hold_the_rights=True, endpoint=local_hub.url)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((502, GATEWAY_PAGE), "502.*again later"),
        ((500, {"error": "Internal error."}), r"HTTP 500 \(Internal error\).*again later"),
        (None, "connection"),
    ],
    ids=["page", "500", "hang-up"],
)
def test_the_hubs_own_trouble_is_not_blamed_on_the_login_and_a_rerun_publishes(
    publish, local_hub, tmp_path, step, fault, message
):
    local_hub.faults[step] = fault
    with pytest.raises(InputError, match=message) as raised:
        publish()
    assert "login" not in str(raised.value)
    assert not any(repo["files"] for repo in local_hub.repos.values())

    local_hub.faults.clear()
    publish()
    assert verify_dataset(local_hub.download("lab/set", tmp_path)).ok


@pytest.mark.parametrize(
    ("step", "fault", "message"),
    [
        ("/commit/", (401, {"error": "Expired."}), r"HTTP 401 \(Expired\)\. Log in"),
        ("/repos/create", (403, {"error": "No rights."}), r"HTTP 403 \(No rights\)\. Check the owner's name"),
        ("/commit/", (429, {}), "limiting your requests"),
        ("/commit/", (413, {"error": "Too large."}), r"\(Too large\)\. Mend what it names"),
        ("/storage/", (403, {}), r"\.parquet.* The storage answered HTTP 403\. Run this again later"),
        (
            "/objects/batch",
            (200, {"objects": [{"oid": "0", "size": 1, "error": {"code": 507, "message": "Full"}}]}),
            "Full",
        ),
        ("/repos/create", (200, b"<h1>Guest network</h1>"), 'the page "Guest network"'),
    ],
)
def test_each_refusal_has_its_own_next_step(publish, local_hub, step, fault, message):
    local_hub.faults[step] = fault
    with pytest.raises(InputError, match=message):
        publish()


@pytest.mark.slow
@pytest.mark.parametrize("step", ["/xet-write-token/", "/xet-storage/"])
def test_a_failed_upload_to_xet_storage_ends_without_a_traceback(cli, folder, local_hub, tmp_path, step):
    storage = f"{local_hub.url}/xet-storage"
    local_hub.faults["/xet-write-token/"] = (200, {"casUrl": storage, "accessToken": "invented", "exp": 2**32})
    local_hub.faults[step] = (502, GATEWAY_PAGE)
    environment = os.environ | {
        "HF_ENDPOINT": local_hub.url,
        "HF_HUB_DISABLE_XET": "0",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_XET_CACHE": str(tmp_path),
        "HF_XET_DATA_DEFAULT_CAS_ENDPOINT": storage,
        "HF_XET_CLIENT_RETRY_MAX_ATTEMPTS": "0",
    }
    done = cli("publish", folder, "lab/set", "--i-hold-the-rights", env=environment, ok=False)
    assert "Publishing lab/set failed" in done.stderr
    assert "502" in done.stderr
    assert "again later" in done.stderr
    assert not local_hub.repos["lab/set"]["files"]


def test_text_is_not_called_removed_when_the_commit_fails(publish, folder, local_hub, caplog):
    publish()
    local_hub.faults["/commit/"] = (500, {})
    with pytest.raises(InputError, match="HTTP 500"):
        publish_dataset(folder, "lab/set", endpoint=local_hub.url)
    assert "is removed" not in caplog.text


def test_an_endpoint_that_is_no_address_is_refused(folder):
    with pytest.raises(InputError, match=r"--endpoint is 'my hub'"):
        publish_dataset(folder, "lab/set", endpoint="my hub")


def test_a_large_folder_goes_in_several_commits_and_is_whole_after_each(tmp_path, local_hub, monkeypatch):
    monkeypatch.setattr(shards, "ROW_GROUP_BYTES", 1)
    monkeypatch.setattr(shards, "SHARD_BYTES", 1)
    sizes = []
    commit = Handler.commit

    def checked(handler, name, repo, body):
        answer = commit(handler, name, repo, body)
        sizes.append(len(body.splitlines()) - 1)
        if "manifest.json" in repo["files"]:
            assert set(re.findall(r"data/\S+parquet", repo["files"]["README.md"].decode())) <= repo["files"].keys()
        return answer

    monkeypatch.setattr(Handler, "commit", checked)
    for word in ("One", "Two"):
        captions = [(f"{word} {n}.", n, n + 1, "storm", "tt01") for n in range(120)]
        folder = build_cmd_ad(write_cmd_ad(tmp_path / "raw", captions), tmp_path / "out")
        publish_dataset(folder, "lab/set", i_hold_the_rights=True)
    assert len(local_hub.repos["lab/set"]["files"]) == 122
    assert sum(sizes) == 122 + 122 + 120
    assert max(sizes) < 100
