"""No command of a board loses a file."""

import shutil
import subprocess
import sys

import pytest
from ctxcap.leaderboard import entries
from quay import GUESSES, IDS, METRICS, enter

from ctxcap import InputError, build_leaderboard, check_entries, init_leaderboard, update_leaderboard

WORKFLOW = ".github/workflows/check-entries.yml"


def plant(path, text="Ours."):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.mark.parametrize("name", [WORKFLOW, "private/references.jsonl", "private/.gitignore"])
def test_init_replaces_another_file_only_when_told(quay, tmp_path, name):
    ours = plant(tmp_path / name)
    with pytest.raises(InputError, match="--overwrite"):
        init_leaderboard(tmp_path, quay, metrics=METRICS)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [ours] and ours.read_text() == "Ours."
    init_leaderboard(tmp_path, quay, metrics=METRICS, overwrite=True)
    assert ours.read_text() != "Ours."


def test_init_can_be_repeated_but_changes_no_pin(quay, quay_board):
    shutil.rmtree(quay_board / "private")
    init_leaderboard(quay_board, quay, metrics=METRICS)
    assert (quay_board / "private/references.jsonl").is_file()
    with pytest.raises(InputError, match="a board already"):
        init_leaderboard(quay_board, quay, metrics="bleu_4")


def test_update_replaces_an_edited_workflow_only_when_told(quay_board):
    update_leaderboard(quay_board, install_from="git+https://lab.example/one")
    assert "lab.example/one" in (quay_board / WORKFLOW).read_text()
    plant(quay_board / WORKFLOW)
    update_leaderboard(quay_board, title="Another title")
    with pytest.raises(InputError, match="has been edited"):
        update_leaderboard(quay_board, install_from="git+https://lab.example/two")
    assert (quay_board / WORKFLOW).read_text() == "Ours."


@pytest.mark.parametrize("name", ["index.html", "leaderboard.csv"])
def test_build_replaces_its_own_site_and_nothing_else(quay, quay_board, tmp_path, name):
    enter(quay_board, quay)
    ours = plant(tmp_path / "www" / name)
    with pytest.raises(InputError, match="--overwrite"):
        build_leaderboard(quay_board, out=ours.parent)
    assert list(ours.parent.iterdir()) == [ours] and ours.read_text() == "Ours."
    build_leaderboard(quay_board, out=ours.parent, overwrite=True)
    build_leaderboard(quay_board, out=ours.parent)


def test_build_replaces_the_site_of_a_release_that_kept_no_record(quay, quay_board):
    enter(quay_board, quay)
    build_leaderboard(quay_board)
    (quay_board / "site/.ctxcap-output").unlink()
    build_leaderboard(quay_board)
    (quay_board / "site/.ctxcap-output").unlink()
    plant(quay_board / "site/index.html")
    with pytest.raises(InputError, match="--overwrite"):
        build_leaderboard(quay_board)


def test_files_can_be_ranked_into_their_own_folder_but_never_replaced(quay, tmp_path):
    rows = "id,caption\n" + "".join(f"{key},{caption}\n" for key, caption in GUESSES.items())
    plant(tmp_path / "a/mine.csv", rows)
    for _ in range(2):
        built = build_leaderboard(tmp_path / "a", dataset=quay, metrics="cider", out=tmp_path / "a")
        assert [row.system for row in built.results] == ["mine"]
    named_alike = plant(tmp_path / "b/leaderboard.csv", rows)
    with pytest.raises(InputError, match="never replaces"):
        build_leaderboard(tmp_path / "b", dataset=quay, metrics="cider", out=tmp_path / "b", overwrite=True)
    assert named_alike.read_text() == rows


def test_add_never_replaces_its_input_and_keeps_an_entry_s_other_files(quay, quay_board):
    folder = enter(quay_board, quay)
    notes = plant(folder / "README.md")
    with pytest.raises(InputError, match="never replaces"):
        enter(quay_board, quay, folder / "predictions.jsonl", replace=True)
    enter(quay_board, quay, {IDS[0]: "New."}, replace=True)
    assert notes.read_text() == "Ours." and list(folder.parent.iterdir()) == [folder]


def test_an_add_that_fails_leaves_what_was_there(quay, quay_board, monkeypatch):
    enter(quay_board, quay)

    def fail(*arguments):
        raise OSError("No space left on device")

    monkeypatch.setattr(entries, "write_text", fail)
    for model in ("mine", "new"):
        with pytest.raises(OSError, match="No space"):
            enter(quay_board, quay, {IDS[0]: "New."}, model=model, replace=True)
    assert [(entry.name, entry.captions) for entry in check_entries(quay_board)] == [("mine", GUESSES)]
    assert [path.name for path in (quay_board / "entries").iterdir()] == ["mine"]


KILLED = """
import os, sys, ctxcap
board, dataset, last = sys.argv[1:]
sys.addaudithook(lambda event, names: event == "os.rename" and str(names[1]).endswith(last) and os._exit(9))
ctxcap.add_entry(board, {"clip00": "New."}, dataset=dataset, model="mine", authors="B", saw="none", replace=True)
"""


@pytest.mark.slow
@pytest.mark.parametrize("last", ["entry.json", ".replaced", "entries/mine"])
def test_an_add_that_is_killed_leaves_the_earlier_entry_whole(quay, quay_board, last):
    enter(quay_board, quay)
    assert subprocess.run([sys.executable, "-c", KILLED, quay_board, quay, last], check=False).returncode == 9
    assert [(entry.description.authors, entry.captions) for entry in check_entries(quay_board)] == [("A lab", GUESSES)]
