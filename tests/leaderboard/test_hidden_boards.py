"""What a board makes public."""

import json
import shutil

import pytest
from ctxcap.benchmark.dataset.manifest import read_manifest
from ctxcap.benchmark.files import value_hash, write_jsonl
from locations import DATA
from quay import CAST, GUESSES, IDS, METRICS, TRUTH, build_quay, enter, public_text

import ctxcap
from ctxcap import InputError, build_leaderboard, check_entries, init_leaderboard, update_leaderboard


def test_the_site_cannot_tell_who_is_in_which_reference(tmp_path):
    """The same references under other ids, even in other groups, give the same site but for hashes and intervals."""
    sites = []
    for shift in (0, 1):
        dataset = build_quay(tmp_path / str(shift), {key: TRUTH[IDS[n - shift]] for n, key in enumerate(IDS)})
        board = init_leaderboard(tmp_path / str(shift) / "board", dataset, metrics="name_f1")
        enter(board, dataset, dict.fromkeys(IDS, " and ".join(CAST[:2])))
        assert len(build_leaderboard(board).standings[0].by_group) == 10, "the keeper still has these"
        sites.append(json.loads((board / "site/leaderboard.json").read_text()))
        assert not any(word in public_text(board / "site") for word in ("clip0", "day3", "Odile", "secretly"))
    for site in sites:
        for key in ("signature", "intervals"):
            site["standings"][0].pop(key)
    assert sites[0]["standings"] == sites[1]["standings"]


@pytest.mark.parametrize("is_open", [False, True])
def test_no_public_file_of_a_custom_board_has_the_hash_of_one_reference(quay, tmp_path, is_open):
    board = init_leaderboard(tmp_path / "board", quay, metrics=METRICS, is_open=is_open)
    enter(board, quay, {IDS[0]: "A guess."})
    build_leaderboard(board)
    hashes = [row.caption for row in read_manifest(quay).rows]
    assert not any(text in public_text(board) for text in [*hashes, value_hash([[IDS[0], hashes[0]]])])
    assert ("secretly" in public_text(board)) == is_open


def test_a_custom_board_still_tells_which_build_an_entry_used(quay, quay_board, tmp_path):
    enter(quay_board, quay, model="same")
    enter(quay_board, build_quay(tmp_path / "a", TRUTH | {IDS[7]: "Tam rests."}), model="edited")
    enter(quay_board, build_quay(tmp_path / "b", dict(list(TRUTH.items())[:1])), model="one-row")
    enter(quay_board, build_quay(tmp_path / "c", dict(list(TRUTH.items())[1:])), model="other-contexts")
    assert {entry.name: entry.made_on for entry in check_entries(quay_board)} == {
        "same": "same inputs",
        "edited": "other references",
        "one-row": "same inputs",
        "other-contexts": "another build",
    }
    build = json.loads((quay_board / "entries/one-row/entry.json").read_text())["build"]
    assert build["references"] is build["all_references"] is None


def test_predictions_of_another_build_are_not_vouched_for(quay, quay_board, tmp_path):
    other = build_quay(tmp_path / "other", dict(reversed(TRUTH.items())))
    ctxcap.predict("lead", other, out=tmp_path / "lead.jsonl")
    enter(quay_board, quay, tmp_path / "lead.jsonl")
    assert check_entries(quay_board)[0].made_on == "another build"


def test_the_papers_datasets_keep_their_hashes_and_are_hidden(tmp_path):
    board = init_leaderboard(tmp_path / "board", DATA / "format-1", metrics="cider")
    pins = json.loads((board / "board.json").read_text())
    assert all(item["caption"] for item in pins["items"]) and not pins["is_open"]


def test_an_entry_that_quotes_the_references_stays_private_until_it_is_replaced(quay, quay_board):
    pasted = {key: f"The script says: {caption.upper()} Then night falls." for key, caption in TRUTH.items()}
    enter(quay_board, quay)
    assert enter(quay_board, quay, pasted, replace=True) == quay_board / "private/entries/mine"
    assert [row.system for row in build_leaderboard(quay_board).standings] == ["mine"]
    assert "secretly" not in public_text(quay_board).lower()
    assert enter(quay_board, quay, replace=True) == quay_board / "entries/mine"
    assert not list((quay_board / "private/entries").iterdir())


def test_the_references_under_other_ids_stay_private_too(quay, quay_board):
    moved = dict(zip(IDS, reversed(TRUTH.values()), strict=True))
    assert enter(quay_board, quay, moved, control="It has other rows' references.").parent.parent.name == "private"


def test_a_control_that_read_the_titles_stays_private(demo, tmp_path):
    board = init_leaderboard(tmp_path / "board", demo / "news-video", metrics="cider")
    ctxcap.predict("title", demo / "news-video", out=tmp_path / "title.jsonl")
    assert enter(board, demo / "news-video", tmp_path / "title.jsonl").parent == board / "private/entries"


def test_a_keeper_opens_a_board_and_hides_it_again(quay, quay_board, command):
    enter(quay_board, quay)
    before = build_leaderboard(quay_board)
    for option, is_shown in (("--open", True), ("--hidden", False)):
        command("leaderboard", "update", quay_board, option)
        assert build_leaderboard(quay_board) == before
        assert ("secretly" in public_text(quay_board)) == is_shown


def test_the_references_among_the_results_are_neither_ranked_nor_shown(tmp_path):
    for name, captions in (("references", TRUTH), ("copy", TRUTH), ("mine", GUESSES)):
        write_jsonl(tmp_path / f"{name}.jsonl", ({"id": key, "caption": text} for key, text in captions.items()))
    for given in (tmp_path, sorted(tmp_path.glob("*.jsonl"))):
        built = build_leaderboard(given, tmp_path / "references.jsonl", metrics="cider", out=tmp_path / "site")
        assert [[row.system for row in rows] for rows in (built.standings, built.controls)] == [["mine"], ["copy"]]
        assert "secretly" not in public_text(tmp_path / "site")


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("site/leaderboard.csv", "../private/references.jsonl"),
        ("site/extra/notes.txt", "../../private/references.jsonl"),
        ("site", "private"),
        ("entries/mine/notes.txt", "../../private/references.jsonl"),
    ],
)
def test_a_link_that_could_publish_a_private_file_is_refused(quay, quay_board, link, target):
    enter(quay_board, quay)
    kept = (quay_board / "private/references.jsonl").read_bytes()
    (quay_board / link).parent.mkdir(parents=True, exist_ok=True)
    (quay_board / link).symlink_to(target)
    for run in (check_entries, lambda board: build_leaderboard(board, overwrite=True)):
        with pytest.raises(InputError, match="symbolic link"):
            run(quay_board)
    assert (quay_board / "private/references.jsonl").read_bytes() == kept


def test_the_private_site_is_never_written_through_a_link(quay, quay_board):
    enter(quay_board, quay)
    build_leaderboard(quay_board)
    (quay_board / "private/site").symlink_to("../site")
    with pytest.raises(InputError, match="symbolic link"):
        build_leaderboard(quay_board, show_references=True)


@pytest.mark.parametrize(
    "address", ["https://me:token@lab.example/board", "git+https://token@lab.example/x", "${{ x }}"]
)
def test_an_address_with_a_token_or_an_expression_is_refused(quay_board, address):
    for option in ("repository", "install_from"):
        with pytest.raises(InputError, match=r"token|plain address"):
            update_leaderboard(quay_board, **{option: address})


def test_leaks_go_wherever_the_scores_go(quay, tmp_path):
    dataset = shutil.copytree(quay, tmp_path / "dataset")
    manifest = json.loads((dataset / "manifest.json").read_text())
    (dataset / "manifest.json").write_text(json.dumps(manifest | {"leaks": ["Two quays share a video."]}))
    board = init_leaderboard(tmp_path / "board", dataset, metrics="cider")
    file = tmp_path / "lead.jsonl"
    ctxcap.predict("lead", dataset, out=file)
    record = tmp_path / "lead.jsonl.meta.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"leaks": ["It was trained on the quay."]}))
    enter(board, dataset, file)
    for built, site in (
        (build_leaderboard(board), board / "site"),
        (build_leaderboard(file, dataset=dataset, metrics="cider", out=tmp_path / "site"), tmp_path / "site"),
    ):
        assert (built.leaks, built.standings[0].leaks) == (
            ["Two quays share a video."],
            ["It was trained on the quay."],
        )
        assert built.signature.endswith("|leaks:allowed")
        for text in (" ".join(str(built).split()), *(path.read_text() for path in site.glob("[!.]*"))):
            assert "quays share a video" in text and "trained on the quay" in text
