"""An invented custom dataset and its board, for tests of what a board makes public."""

import json
import subprocess

import ctxcap

CAST = ["Odile", "Tam", "Suvi", "Benedek"]
GOODS = ["crates", "nets", "barrels", "ropes", "lanterns"]
METRICS = "cider,name_f1"
IDS = [f"clip{number:02}" for number in range(60)]
TRUTH = {key: f"{CAST[n % 4]} secretly hauls {n + 2} {GOODS[n % 5]} onto the quay." for n, key in enumerate(IDS)}
GUESSES = {key: f"Odile carries {GOODS[n % 3]}." for n, key in enumerate(IDS)}


def build_quay(folder, truth=TRUTH):
    rows = [
        {
            "id": key,
            "caption": caption,
            "names": caption.split()[:1],
            "contexts": [f"The tide table for day {n}."],
            "group": f"day{n // 6}",
            "split": "test",
        }
        for n, (key, caption) in enumerate(truth.items())
    ]
    (folder / "raw").mkdir(parents=True)
    (folder / "raw/captions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return ctxcap.build_custom(folder / "raw", folder / "dataset")


def enter(board, dataset, predictions=GUESSES, model="mine", **options):
    return ctxcap.add_entry(board, predictions, dataset=dataset, model=model, authors="A lab", saw="none", **options)


def git(folder, *arguments):
    identity = ["-c", "user.name=A lab", "-c", "user.email=lab@lab.example"]
    return subprocess.check_output(["git", *identity, *map(str, arguments)], cwd=folder, text=True).strip()


def commit_all(folder):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Change the board")


def public_text(board):
    """All that git would take."""
    files = (path for path in board.rglob("*") if path.is_file())
    return "".join(path.read_text() for path in files if {"private", ".git"}.isdisjoint(path.relative_to(board).parts))
