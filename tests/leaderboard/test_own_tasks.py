"""Boards for a task and for metrics from outside the package, and their controls."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from ctxcap.benchmark.metrics import registry
from ctxcap.benchmark.metrics.rouge import ROUGE_L
from locations import DATA

import ctxcap
from ctxcap import InputError, Metric, Task, add_controls, add_entry, build_leaderboard, init_leaderboard

TRUTH = {f"clip{number:02}": f"Ada feeds goat number {number} by the barn." for number in range(48)}
SECRET = "Ada keeps a secret diary"
LENGTH = Metric(
    "length",
    "Length",
    "1",
    lambda corpus: [len(caption.split()) for caption in corpus.captions],
    higher_is_better=False,
    factor=1,
)


def build_farm(folder, context=SECRET):
    rows = [
        {
            "id": key,
            "caption": caption,
            "split": "test",
            "group": f"farm{n % 4}",
            "contexts": [f"{context} on day {n}."],
        }
        for n, (key, caption) in enumerate(TRUTH.items())
    ]
    for row in rows[::2]:
        row["caption"] = [row["caption"], "A woman feeds a goat."]
    (folder / "raw").mkdir(parents=True)
    (folder / "raw/captions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return ctxcap.build_custom(folder / "raw", folder / "dataset", task=Task("farm", about="Goats are fed."))


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    return build_farm(tmp_path_factory.mktemp("farm"))


@pytest.fixture
def new_board(farm, tmp_path):
    def make(metrics="rouge_l", **entries):
        board = init_leaderboard(tmp_path / "board", farm, metrics=metrics)
        for name, captions in (entries or {"exact": TRUTH}).items():
            add_entry(board, captions, dataset=farm, model=name, authors="A lab", saw="none")
        return board

    return make


@pytest.mark.slow
def test_a_board_carries_its_task_and_needs_no_dataset(new_board, farm):
    board = new_board(exact=TRUTH, poor=dict.fromkeys(TRUTH, "A goat."))
    built = build_leaderboard(board)
    assert (built.task, built.declared_task.about) == ("farm", "Goats are fed.")
    assert [(row.system, row.ranks) for row in built.tracks["The task's inputs"]] == [("exact", "1"), ("poor", "2")]
    assert built.groups == {f"farm{number}": 12 for number in range(4)}
    alone = ctxcap.score(dict.fromkeys(TRUTH, "A goat."), dataset=farm, metrics="rouge_l")
    assert built.standings[1].by_group == {group: part.scores for group, part in alone.by("group").items()}
    assert built.standings[1].profile == alone.profile
    assert (
        build_leaderboard(board, dataset=farm) == built == build_leaderboard(board, board / "private/references.jsonl")
    )


def test_an_outside_metric_ranks_in_its_own_direction_once_its_code_is_given(new_board):
    board = new_board([LENGTH, "rouge_l"], exact=TRUTH, brief=dict.fromkeys(TRUTH, "A goat."))
    with pytest.raises(InputError, match=r"'length@1', which is not part of this ctxcap"):
        build_leaderboard(board)
    with pytest.raises(InputError, match="and not to length@2"):
        build_leaderboard(board, metrics=replace(LENGTH, version="2"))
    built = build_leaderboard(board, metrics=LENGTH)
    assert [(row.system, row.rank, row.scores["length"]) for row in built.standings] == [
        ("brief", 1, 2),
        ("exact", 2, 8),
    ]
    assert built.declared_metrics["length"] is LENGTH
    assert "lower is better" in built.method
    assert build_leaderboard(board, metrics=[LENGTH, "rouge_l"]) == built
    edited = replace(LENGTH, statistics=lambda corpus: [7] * len(corpus.captions))
    assert build_leaderboard(board, metrics=edited).standings[0].scores["length"] == 7


def test_an_outside_extractor_that_was_edited_gives_no_stale_scores(farm, tmp_path):
    scores = []
    for number, words in enumerate(("text.split()[:1]", "text.split()")):
        source = tmp_path / f"words{number}.py"
        source.write_text(
            "class Words:\n"
            "    version = 'words-1'\n"
            "    def extract(self, texts):\n"
            f"        found = ([{{'text': word, 'type': 'PER'}} for word in {words}] for text in texts)\n"
            "        return [{'entities': entities, 'events': []} for entities in found]\n"
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(tmp_path)
            options = {"extractor": f"{source.stem}:Words"}
            board = init_leaderboard(tmp_path / "board", farm, metrics="entity_f1@exact", **options)
            captions = {key: caption.split()[0] for key, caption in TRUTH.items()}
            add_entry(board, captions, dataset=farm, model="first", authors="A lab", saw="none", replace=True)
            scores += build_leaderboard(board, **options).standings[0].scores.values()
    assert scores[0] == 100 > scores[1]


def test_a_board_s_file_never_imports_code(new_board, tmp_path, monkeypatch):
    board = new_board()
    (tmp_path / "planted.py").write_text("metric = extractor = None")
    monkeypatch.syspath_prepend(tmp_path)
    stated = json.loads((board / "board.json").read_text())
    for fields in (
        {"metrics": ["planted:metric"], "versions": {"planted:metric": "1"}},
        {"signature": "extractor:planted:extractor"},
    ):
        (board / "board.json").write_text(json.dumps(stated | fields))
        with pytest.raises(InputError, match="not part of this ctxcap"):
            build_leaderboard(board)
    assert "planted" not in sys.modules


def test_a_board_keeps_its_versions_when_a_newer_one_becomes_the_default(new_board, monkeypatch):
    second = replace(ROUGE_L, version="2", factor=1)
    monkeypatch.setattr(registry, "BUILT_IN", (second, *registry.BUILT_IN))
    board = new_board("rouge_l,rouge_l@coco-1")
    monkeypatch.setattr(registry, "BUILT_IN", (replace(ROUGE_L, version="3", factor=5), *registry.BUILT_IN))
    assert build_leaderboard(board).standings[0].scores == {"rouge_l": 1, "rouge_l@coco-1": 100}


def test_contexts_that_are_not_the_board_s_are_not_used(new_board, tmp_path, caplog):
    other = build_farm(tmp_path / "other", context="Something else")
    assert build_leaderboard(new_board(), dataset=other).standings[0].profile.copied is None
    assert "are not the board's" in caplog.text
    shutil.rmtree(tmp_path / "board")
    reader = Metric("size", "Size", "1", lambda corpus: list(map(len, corpus.contexts)), needs_contexts=True)
    board = new_board(reader)
    assert build_leaderboard(board, metrics=reader).standings[0].scores == {"size": 100}
    with pytest.raises(InputError, match="its metrics read them"):
        build_leaderboard(board, dataset=other, metrics=reader)


def test_controls_are_shown_apart_and_move_no_rank(new_board, farm, command):
    board = new_board(exact=TRUTH, empty=dict.fromkeys(TRUTH, "Zzz."))
    before = build_leaderboard(board).standings
    command("leaderboard", "controls", board, "--dataset", farm)
    built = build_leaderboard(board)
    controls = {control.model: control for control in built.controls}
    assert controls.keys() == {"constant", "template", "context"}
    assert "repetitive" in controls["constant"].profile.flags
    assert "copied" in controls["context"].profile.flags
    assert [replace(row, not_above_controls=[]) for row in built.standings] == before
    assert [len(row.not_above_controls) for row in built.standings] == [0, 3]
    assert "Controls, which take no rank" in str(built)


def test_no_control_s_words_reach_git_or_the_public_site(new_board, farm):
    board = new_board()
    add_controls(board, farm)
    build_leaderboard(board)
    subprocess.run(["git", "init", "-q"], cwd=board, check=True)
    listed = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=board, text=True)
    assert "site/index.html" in listed
    assert not any("diary" in (board / name).read_text() for name in listed.splitlines())


def test_a_predicted_control_is_known_as_one_on_a_board_and_among_files(new_board, farm, tmp_path):
    board = new_board()
    files = tmp_path / "files"
    ctxcap.predict("lead", farm, out=files / "lead.jsonl")
    ctxcap.predict("lead", farm, out=files / "shuffled.jsonl", shuffle_contexts=True)
    loose = build_leaderboard(files, dataset=farm, metrics="rouge_l")
    assert [[row.system for row in rows] for rows in (loose.standings, loose.controls)] == [["lead"], ["shuffled"]]

    about = {"dataset": farm, "authors": "A lab", "saw": "none"}
    folders = [
        add_entry(board, files / "lead.jsonl", model="lead", **about),
        add_entry(board, files / "shuffled.jsonl", model="shuffled", **about),
        add_entry(board, TRUTH, model="oracle", control="It is the reference.", **about),
    ]
    assert {control.system: control.reasons for control in build_leaderboard(board).controls} == {
        "oracle": ["It is the reference."],
        "shuffled": ["Each row was given another row's contexts."],
    }
    assert {json.loads((folder / "entry.json").read_text())["format_version"] for folder in folders} == {3}


def test_a_board_of_controls_alone_builds(farm, tmp_path):
    board = init_leaderboard(tmp_path / "board", farm, metrics="rouge_l")
    add_controls(board, farm)
    built = build_leaderboard(board)
    assert not built.standings and "control-constant" in str(built)


def test_on_one_film_every_system_ties_and_the_board_says_why(tmp_path):
    nearest = DATA / "board-format-1/entries/nearest/predictions.jsonl"
    ids = [json.loads(line)["id"] for line in nearest.read_text().splitlines()]
    (tmp_path / "empty.json").write_text(json.dumps(dict.fromkeys(ids, "Zzz.")))
    built = build_leaderboard([nearest, tmp_path / "empty.json"], dataset=DATA / "format-1", metrics="rouge_l")
    assert [(row.system, row.ranks) for row in built.standings] == [("predictions", "1 to 2"), ("empty", "1 to 2")]
    assert not built.is_tested and "No test is possible" in built.method
