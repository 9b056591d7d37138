"""The workflow's own commands, run on pull requests in local repositories."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from quay import commit_all, enter, git

pytestmark = pytest.mark.slow

WORKFLOW = ".github/workflows/check-entries.yml"


def link_in_the_site(fork):
    (fork / "site").mkdir()
    (fork / "site/notes.txt").symlink_to("../private/references.jsonl")


@pytest.mark.parametrize(
    ("change", "printed"),
    [
        (lambda fork: None, None),
        (lambda fork: (fork / WORKFLOW).write_text("on: never"), WORKFLOW),
        (lambda fork: (fork / "board.json").rename(fork / "entries/.board.json"), "board.json"),
        (link_in_the_site, "site/notes.txt"),
        (lambda fork: (fork / "entries/mine/entry.json").write_text("{"), "not JSON"),
    ],
)
def test_only_a_sound_entry_passes(quay, quay_board, tmp_path, change, printed):
    commit_all(quay_board)
    fork, runner = tmp_path / "fork", tmp_path / "runner"
    git(tmp_path, "clone", "-q", quay_board, fork)
    enter(fork, quay)
    change(fork)
    commit_all(fork)
    git(fork, "push", "-q", "origin", "HEAD:refs/pull/7/head")
    (quay_board / "README.md").write_text("The keeper went on meanwhile.")
    commit_all(quay_board)

    git(tmp_path, "clone", "-q", quay_board, runner)
    workflow = yaml.safe_load((runner / WORKFLOW).read_text())
    assert workflow[True] == "pull_request_target", "with any other event, GitHub would run the fork's workflow"
    script = "".join(step["run"] for step in workflow["jobs"]["check"]["steps"][-2:])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PULL_REQUEST": "7", "COMMIT": git(fork, "rev-parse", "HEAD"), "PATH": path}
    done = subprocess.run(["bash", "-ec", script], cwd=runner, env=environment, capture_output=True, text=True)
    assert bool(done.returncode) == bool(printed), done.stderr
    assert (printed or "mine") in done.stdout + done.stderr
