import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from ctxcap.benchmark.scoring.scorer import SetScorer
from invented import load

import ctxcap
from ctxcap import InputError, add_entry, build_leaderboard, check_entries, init_leaderboard

METRICS = ["meteor", "cider"]


@pytest.fixture(scope="module")
def truth(demo):
    return {
        key: row["caption"] for key, row in load(demo / "news-video", "news-video").items() if row["split"] == "test"
    }


@pytest.fixture
def board(demo, tmp_path):
    return init_leaderboard(tmp_path / "board", demo / "news-video", metrics=METRICS)


@pytest.fixture
def add(demo, board):
    def run(model="lead", predictions=demo / "news-predictions/lead.jsonl", **options):
        about = {"dataset": demo / "news-video", "authors": "A lab", "saw": "none"}
        return add_entry(board, predictions, model=model, **about | options)

    return run


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def by_system(board, **options):
    return {row.system: row for row in build_leaderboard(board, **options).standings}


def test_scores_and_intervals_are_those_of_score_and_move_for_nobody(demo, board, add, truth):
    edit(add() / "entry.json", scores={"meteor": 99})
    alone = ctxcap.score(demo / "news-predictions/lead.jsonl", dataset=demo / "news-video", metrics=METRICS)
    for newcomer in ("first", "second"):
        lead = by_system(board)["lead"]
        assert (lead.scores, lead.intervals, lead.signature) == (alone.scores, alone.intervals, alone.signature)
        add(newcomer, dict(list(truth.items())[:9]))


def test_ties_are_those_of_the_paired_test_within_a_track(demo, board, add, truth):
    systems = {"whole": truth, "nearly": truth | {min(truth): "A word."}, "poor": dict.fromkeys(truth, "The town.")}
    for name, captions in systems.items():
        add(name, captions)
    add("seer", truth, saw="Titles, on screen text")
    rows = by_system(board)
    assert {name: (row.track, row.ranks, row.tied_with) for name, row in rows.items()} == {
        "whole": ("paper", "1 to 2", ["nearly"]),
        "nearly": ("paper", "1 to 2", ["whole"]),
        "poor": ("paper", "3", []),
        "seer": ("open", "1", []),
    }
    tests = ctxcap.compare(list(systems.values()), dataset=demo / "news-video", metrics=METRICS)
    assert [test.metrics["meteor"].p_value < 0.05 for test in tests] == [False, True]


@pytest.mark.slow
def test_only_changed_predictions_are_scored_again(board, add, truth, monkeypatch):
    add()
    first, scored, score = by_system(board), [], SetScorer.score
    monkeypatch.setattr(SetScorer, "score", lambda self, captions: scored.append(captions) or score(self, captions))
    assert by_system(board) == first and not scored
    add(predictions=truth | {min(truth): "Never scored before."}, replace=True)
    assert by_system(board)["lead"].scores["meteor"] > 90 and len(scored) == 1


@pytest.mark.slow
def test_an_entry_is_marked_by_the_build_that_it_used(demo, board, add, truth, tmp_path):
    raw, (gone, changed) = shutil.copytree(demo / "news-raw", tmp_path / "raw"), list(truth)[:2]

    def enter(name, **options):
        out = ctxcap.build_news_video(raw, tmp_path / "own", knowledge=None, **options)
        add(name, ctxcap.predict("constant", out), dataset=out)
        return check_entries(board, [name])[0]

    (raw / f"videos/vid.{gone}.info.json").unlink()
    entry = enter("lost-a-video")
    assert (entry.made_on, entry.coverage) == ("same inputs", 35 / 36)
    (raw / f"articles/{changed}.html").unlink()
    assert enter("lost-an-article").made_on == "same references"
    assert enter("searched-by-title", query="tags+title").track == "open"
    edit(raw / f"videos/vid.{changed}.info.json", description="Something else.")
    assert enter("edited").made_on == "other references"
    with pytest.raises(InputError, match="trained on them"):
        enter("other-splits", split_by="date")
    with pytest.raises(InputError, match="lacks the board's"):
        build_leaderboard(board, dataset=tmp_path / "own")


@pytest.mark.slow
def test_a_clone_has_no_references_and_can_be_checked_as_the_workflow_does(demo, board, add, truth, tmp_path):
    add()
    build_leaderboard(board)
    build_leaderboard(board, show_references=True)
    assert min(truth.values()) in (board / "private/site/index.html").read_text()
    for arguments in (["init", "-q"], ["add", "-A"], ["checkout-index", "-a", f"--prefix={tmp_path}/clone/"]):
        subprocess.run(["git", *arguments], cwd=board, check=True)
    clone = tmp_path / "clone"
    shared = "".join(path.read_text() for path in clone.rglob("*") if path.is_file())
    assert (clone / "site/index.html").exists() and not any(caption[:-1] in shared for caption in truth.values())

    steps = yaml.safe_load((clone / ".github/workflows/check-entries.yml").read_text())["jobs"]["check"]["steps"]
    report = "import atexit, sys; old = set(sys.modules); atexit.register(lambda: print(*set(sys.modules) - old))"
    arguments = [
        sys.executable,
        "-c",
        f"{report}; from ctxcap.cli import main; main()",
        *steps[-1]["run"].splitlines()[-1].split()[1:],
    ]
    *table, modules = subprocess.run(
        arguments, cwd=clone, capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert table[1].split() == ["lead", "paper", "100.0%", "same", "inputs"]
    installed = {"ctxcap", *steps[2]["run"].splitlines()[1].split()}
    installed |= {"markupsafe", "typing_extensions"}  # Jinja2's, and an optional one of msgspec's
    owners = packages_distributions()
    assert {owner.lower() for name in modules.split() for owner in owners.get(name, [])} <= installed

    with pytest.raises(InputError, match="keeper"):
        build_leaderboard(clone)
    assert by_system(clone, dataset=demo / "news-video") == by_system(board)


def test_changed_references_options_or_pins_are_refused(demo, board, add, truth):
    add()
    with pytest.raises(InputError, match="pinned"):
        build_leaderboard(board, metrics=["bleu_4"])
    with pytest.raises(InputError, match="a board already"):
        init_leaderboard(board, demo / "lsmdc-context")
    with pytest.raises(InputError, match=min(truth)):
        build_leaderboard(board, truth | {min(truth): "Another."})
    edit(board / "board.json", signature="meteor:0")
    with pytest.raises(InputError, match="pinned to meteor:0"):
        build_leaderboard(board)


def append(path, text):
    path.write_text(path.read_text() + text)


def link_to_references(entry):
    (entry / "predictions.jsonl").unlink()
    (entry / "predictions.jsonl").symlink_to("../../private/references.jsonl")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda entry: append(entry / "predictions.jsonl", '{"id": "x", "caption": ""}'), "x is no id of the board"),
        (lambda entry: append(file := entry / "predictions.jsonl", file.read_text()), "duplicate ids"),
        (lambda entry: (entry / "predictions.jsonl").write_text(""), "is empty"),
        (lambda entry: (entry / "entry.json").unlink(), "not a folder with"),
        (lambda entry: append(entry / "entry.json", ","), "not JSON"),
        (lambda entry: edit(entry / "entry.json", saw="none"), r"\$\.saw"),
        (lambda entry: edit(entry / "entry.json", saw=["stars"]), "on-screen-text"),
        (lambda entry: edit(entry / "entry.json", link="javascript:alert(1)//https://a"), "https://"),
        (lambda entry: edit(entry / "entry.json", format_version=99), "Upgrade"),
        (link_to_references, "symbolic link"),
    ],
)
def test_check_names_every_faulty_entry(board, add, damage, message):
    damage(add("one"))
    damage(add("two"))
    add("sound")
    for run in (check_entries, build_leaderboard):
        with pytest.raises(InputError, match=message) as caught:
            run(board)
        assert re.findall(r"entries/(\w+)", str(caught.value)) == ["one", "two"]


def test_add_writes_nothing_when_it_refuses(board, add):
    for options in ({"name": "../up"}, {"link": "ftp://lab.example"}, {"saw": "stars"}, {"authors": " "}):
        with pytest.raises(InputError):
            add(**options)
    assert not list((board / "entries").iterdir())
    add()
    with pytest.raises(InputError, match="--replace"):
        add()


def test_a_board_and_entry_of_format_version_1_open(tmp_path):
    data = Path(__file__).parents[1] / "data"
    row = by_system(data / "board-format-1", dataset=data / "format-1", out=tmp_path)["nearest"]
    assert (row.made_on, row.link, round(row.scores["meteor"], 2)) == ("same inputs", "https://lab.example/", 27)
